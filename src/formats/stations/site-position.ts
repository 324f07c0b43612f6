import { note, type Finding } from '../../mt/finding';
import type { Station } from '../../mt/survey/station';
import { FormatError } from '../format-error';
import { quoteShort } from '../text/messages';
import { isBlank, parseScalar } from '../text/numbers';

type Part = 'latitude' | 'longitude' | 'elevation';

export interface SitePosition extends Pick<Station, Part> {
  /** One for each part that could not be read. */
  positionProblems?: Finding[];
  /** Why a position that could be read asks for a review. */
  positionDoubt?: Finding;
}

/** Null for one that is left blank. */
export function parseElevation(text: string, file: string, line: number | null): number | null {
  if (isBlank(text)) return null;
  const elevation = parseScalar(text);
  if (elevation !== undefined) return elevation;
  throw new FormatError(file, line, `${quoteShort(text)} is not an elevation.`, 'Correct it, or leave it empty.');
}

/** Reads a station's position. A part that cannot be read costs that part, and not the sounding. */
export function readSitePosition(readers: Record<Part, () => number | null>): SitePosition {
  const positionProblems: Finding[] = [];
  function read(part: Part): number | null {
    try {
      return readers[part]();
    } catch (error) {
      if (!(error instanceof FormatError)) throw error;
      const place = error.line === null ? '' : `line ${error.line}: `;
      const lost = part === 'elevation' ? 'elevation' : 'position';
      const particulars = { problem: place + error.problem, lost, hint: error.hint, fix: '{hint}' };
      positionProblems.push(note('position_not_read', '{problem} The {lost} is not used.', particulars));
      return null;
    }
  }
  const latitude = read('latitude');
  const longitude = read('longitude');
  const place = positionProblems.length === 0 ? { latitude, longitude } : { latitude: null, longitude: null };
  const elevation = read('elevation');
  return { ...place, elevation, positionProblems };
}
