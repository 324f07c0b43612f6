/** The curves of one station, as each step shows them. */
import type { Site } from '../../mt/merging/survey';
import { rmsOf } from '../../mt/model/fit';
import { fitCurves } from '../../mt/model/fit-curves';
import type { FitRow } from '../../mt/model/inversion';
import { DIAGONALS, hasImpedance, MODES, type IMPEDANCE, type Mode, type Station } from '../../mt/survey/station';
import { soundingCurve, type SoundingPoint } from '../../mt/tensor/impedance';
import { shortened } from '../drawing/svg';
import { flagStrips, type FlaggedStation } from './flag-strips';
import { soundingCurves, type SoundingCurves } from './sounding-curves';
import { tipperCurves, type TipperCurves } from './tipper-curves';

type Element = (typeof IMPEDANCE)[number];

/** An element as resistivity and phase. A diagonal element has no usual quadrant, so its phase is left as it is. */
function elementCurve(station: Station, element: Element): SoundingPoint[] {
  if (element === 'xy' || element === 'yx') return soundingCurve(station, element);
  const values = { ...station.values, xy: station.values[element] };
  const errors = { ...station.errors, xy: station.errors[element] };
  return soundingCurve({ ...station, values, errors }, 'xy');
}

function checkedElements(name: string, title: string, station: FlaggedStation, elements: readonly Element[]) {
  const { raw, clean } = station;
  const series = elements.map((element) => ({
    name: element,
    values: elementCurve(clean, element),
    masked: elementCurve(raw, element).filter(({ index }) => !clean.values[element][index]),
  }));
  const figure = soundingCurves(
    name,
    `${title}. Crosses were rejected, and the strips below say why.`,
    raw.name,
    series,
  );
  return { ...figure, data: { ...figure.data, strips: flagStrips(station, elements) } };
}

/** The two modes, with what QC masked and why. A station with no impedance shows its tipper. */
export function checkedCurves(name: string, station: FlaggedStation): SoundingCurves | TipperCurves {
  if (!hasImpedance(station.raw)) return tipperCurves(name, station);
  return checkedElements(name, `Apparent resistivity and phase at ${station.raw.name}`, station, MODES);
}

export function diagonalCurves(name: string, station: FlaggedStation): SoundingCurves {
  return checkedElements(name, `Diagonal elements of ${station.raw.name}`, station, DIAGONALS);
}

/** A station's curves as marks, over what they were before a correction as lines. */
export function correctedCurves(name: string, before: Station, after: Station): SoundingCurves {
  const series = MODES.map((mode) => ({
    name: mode,
    values: soundingCurve(after, mode),
    model: soundingCurve(before, mode),
  }));
  return soundingCurves(
    name,
    `Station ${after.name} before (lines) and after (marks) the correction.`,
    after.name,
    series,
  );
}

/** A key has room for names of this length. */
const MAX_PART_CHARACTERS = 10;

/** One mode of a site's soundings as marks, each at its own level, and of the merged station as a line. */
export function mergedCurves(name: string, { station, parts, isMerged }: Site, mode: Mode): SoundingCurves {
  const series = parts.map((part) => ({
    name: shortened(part.station.name, MAX_PART_CHARACTERS),
    values: soundingCurve(part.station, mode),
  }));
  const result = isMerged ? [{ name: 'merged', values: [], model: soundingCurve(station, mode) }] : [];
  const outcome = isMerged ? 'The line is the merged station.' : 'They were not merged.';
  const caption = `The soundings of site ${station.name} in common axes, each at its own level (${mode}). ${outcome}`;
  return soundingCurves(name, caption, mode, [...series, ...result]);
}

/** Leaves room in the title for the misfit. */
const MAX_NAME_CHARACTERS = 18;

const SERIES_NAMES: Record<string, string> = { te: 'TE', tm: 'TM', det: 'determinant' };

export function fittedCurves(name: string, station: string, rows: readonly FitRow[]): SoundingCurves {
  const series = [...fitCurves(rows)].map(([mode, points]) => {
    const values = points.map(({ frequency, observed, relativeError }) => ({ frequency, ...observed, relativeError }));
    const model = points.map(({ frequency, predicted }) => ({ frequency, ...predicted }));
    return { name: SERIES_NAMES[mode] ?? mode, values, model: model.toSorted((a, b) => a.frequency - b.frequency) };
  });
  const title = `${shortened(station, MAX_NAME_CHARACTERS)}, RMS ${rmsOf(rows).toFixed(2)}`;
  return soundingCurves(
    name,
    `Station ${station}: observed (marks) and predicted by the model (lines).`,
    title,
    series,
  );
}
