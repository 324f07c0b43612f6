import { doubt, type Finding } from '../../../mt/finding';
import type { Geographic } from '../../../mt/geometry/projection';
import { chordM, EARTH_RADIUS_M, onSphere } from '../../../mt/geometry/sphere';
import { DEG } from '../../../mt/numerics/angles';
import { isPresent } from '../../../mt/numerics/arrays';
import { parseCoordinate, type Axis } from '../../text/angles';
import { NO_VALUE } from '../../text/numbers';
import { plainDecimal } from '../../text/output';
import { elevationInMetres } from '../../units';
import { hasRealPosition } from '../placeholders';
import { readSitePosition, type SitePosition } from '../site-position';
import { parseNumericOption, type Option, type Options } from './options';

const LATITUDE_KEYS = ['LAT', 'LATITUDE'];
const LONGITUDE_KEYS = ['LONG', 'LON', 'LONGITUDE'];
const ELEVATION_KEYS = ['ELEV', 'ELEVATION'];

/** Two positions this near may both be within one site's dipoles. A judgement. */
const SITE_SIZE_M = 100;

const firstOf = (options: Options, prefix: string, keys: readonly string[]): Option | undefined =>
  keys.map((key) => options.get(prefix + key)).find(isPresent);

/** An elevation may carry its own unit. Otherwise it is in `usualUnit`. */
function elevationFrom(option: Option | undefined, usualUnit: string, file: string): number | null {
  if (!option) return null;
  const [, number = '', unit = usualUnit] = /^(.*?) ?(m|ft|feet)?$/i.exec(option.value)!;
  const elevation = parseNumericOption({ ...option, value: number }, 'ELEV', file);
  if (elevation === null || Math.abs(elevation) >= NO_VALUE) return null;
  return elevationInMetres(elevation, /^f/i.test(unit));
}

/** The position in one block's options, whose keys start with `prefix`. */
function positionIn(options: Options, prefix: '' | 'REF', headUnit: string, file: string): SitePosition {
  function coordinate(option: Option | undefined, axis: Axis): number | null {
    return option ? parseCoordinate(option.value, axis, file, option.line) : null;
  }
  return readSitePosition({
    latitude: () => coordinate(firstOf(options, prefix, LATITUDE_KEYS), 'latitude'),
    longitude: () => coordinate(firstOf(options, prefix, LONGITUDE_KEYS), 'longitude'),
    elevation: () =>
      elevationFrom(firstOf(options, prefix, ELEVATION_KEYS), options.get('UNITS')?.value ?? headUnit, file),
  });
}

/** The step of a coordinate's last digit, whether it is written in degrees, D:M or D:M:S. */
function lastDigitDeg(option: Option | undefined): number {
  const parts = option?.value.match(/\d+(?:[.,]\d*)?/g) ?? ['0'];
  const decimals = parts.at(-1)!.split(/[.,]/)[1]?.length ?? 0;
  return 10 ** -decimals / 60 ** (parts.length - 1);
}

/** How far apart rounding alone can put the two positions. */
function roundingM(head: Options, definitions: Options): number {
  const stepsDeg = [LATITUDE_KEYS, LONGITUDE_KEYS].flatMap((keys) => [
    lastDigitDeg(firstOf(head, '', keys)),
    lastDigitDeg(firstOf(definitions, 'REF', keys)),
  ]);
  return Math.max(...stepsDeg) * DEG * EARTH_RADIUS_M;
}

function disagreement(own: Geographic, reference: Geographic, allowedM: number): Finding | undefined {
  const apartM = chordM(onSphere(own), onSphere(reference));
  if (apartM <= allowedM) return undefined;
  const written = ({ latitude, longitude }: Geographic) =>
    `${plainDecimal(latitude, 5)}, ${plainDecimal(longitude, 5)}`;
  return doubt('positions_disagree', 'LAT and LONG ({position}) disagree with REFLAT and REFLONG ({reference}).', {
    position: written(own),
    reference: written(reference),
    detail: 'The first are used.',
    fix: 'Correct the wrong pair, or give the position with the coordinates option.',
  });
}

/**
 * The position in >HEAD, or else the reference point of >=DEFINEMEAS, from which the sensors lie `sensorOffsetM` away.
 * The elevation may come from either.
 */
export function ediPosition(head: Options, definitions: Options, sensorOffsetM: number, file: string): SitePosition {
  const headUnit = head.get('UNITS')?.value ?? 'M';
  const own = positionIn(head, '', headUnit, file);
  const reference = positionIn(definitions, 'REF', headUnit, file);
  if (!hasRealPosition(own)) {
    const positionProblems = [...(own.positionProblems ?? []), ...(reference.positionProblems ?? [])];
    return { ...reference, elevation: reference.elevation ?? own.elevation, positionProblems };
  }
  const position = { ...own, elevation: own.elevation ?? reference.elevation };
  if (!hasRealPosition(reference)) return position;
  const allowedM = SITE_SIZE_M + sensorOffsetM + roundingM(head, definitions);
  return { ...position, positionDoubt: disagreement(own, reference, allowedM) };
}
