import { DataError } from '../../data-error';
import type { Geographic } from '../../geometry/projection';
import type { ErrorFloors } from '../../model/inversion';
import type { Placement, SectionLine } from '../../model/placement';
import { groupBy, isPresent } from '../../numerics/arrays';
import { isResistivity, type Datum } from '../../inversion/data';
import { NOMINAL_RESISTIVITY } from '../../inversion/mesh-sizing';
import { differences } from '../../numerics/cells';
import { extent, mean, median, quantile } from '../../numerics/statistics';
import { skinDepthM } from '../../tensor/impedance';

export const LINE_MODES = ['te', 'tm', 'tipper'] as const;
export type LineMode = (typeof LINE_MODES)[number];

/** Resistivities are log10, and both phases are degrees, 45 over a uniform earth. The tipper is Hz / Hy with z down. */
export type DataType = 'te_rho' | 'te_phase' | 'tm_rho' | 'tm_phase' | 'tipper_re' | 'tipper_im';

export type LineDatum = Datum<DataType>;

export interface LineStation {
  name: string;
  /** Across strike, towards strike + 90°. */
  offsetM: number;
  elevationM: number | null;
}

/** A survey as a 2-D solver sees it. */
export interface LineData {
  strikeDeg: number;
  origin: Geographic | null;
  line: SectionLine;
  stations: LineStation[];
  frequencies: number[];
  data: LineDatum[];
  /** Absent for a line that was read from a solver's files. */
  errorFloors?: ErrorFloors;
}

/** Gives where a datum's station and frequency are in the line's lists. */
export function indexerOf({ stations, frequencies }: LineData) {
  const byName = new Map(stations.map(({ name }, i) => [name, i]));
  const byFrequency = new Map(frequencies.map((frequency, i) => [frequency, i]));
  return (datum: Datum) => ({ station: byName.get(datum.station)!, frequency: byFrequency.get(datum.frequency)! });
}

/** Between neighbours on a line. Where stations come in clusters the median gap is that within one, so it has a floor. */
export function usualSpacingM(offsetsM: readonly number[]): number {
  const lengthM = offsetsM.at(-1)! - offsetsM[0]!;
  return Math.max(median(differences(offsetsM)), lengthM / offsetsM.length / 2);
}

/** The line's apparent resistivities, for sizing a mesh. */
export function resistivitiesOf({ data, frequencies }: LineData): { resistivity: number; frequency: number }[] {
  const measured = data.filter(isResistivity);
  if (measured.length === 0) return frequencies.map((frequency) => ({ resistivity: NOMINAL_RESISTIVITY, frequency }));
  return measured.map(({ observed, frequency }) => ({ resistivity: 10 ** observed, frequency }));
}

/** The skin depth of a frequency is that of its more resistive stations. */
const RESISTIVE_QUANTILE = 0.75;

export function skinDepthsByFrequency(lineData: LineData): number[] {
  const points = resistivitiesOf(lineData);
  const byFrequency = groupBy(points, ({ frequency }) => frequency);
  return lineData.frequencies.map((frequency) => {
    const resistivities = (byFrequency.get(frequency) ?? points).map(({ resistivity }) => resistivity);
    return skinDepthM(quantile(resistivities, RESISTIVE_QUANTILE), frequency);
  });
}

/** A flat mesh lies at the stations' mean elevation, and one that follows them starts at the highest. */
export function deckPlacement({ line, stations }: LineData, hasTopography: boolean): Placement {
  const elevationsM = stations.map(({ elevationM }) => elevationM);
  if (!elevationsM.every(isPresent)) return { line, topElevationM: null };
  return { line, topElevationM: hasTopography ? extent(elevationsM)[1] : mean(elevationsM) };
}

/** The ground's elevation between stations by linear interpolation, and level beyond them. */
export function groundElevationM(stations: readonly LineStation[], offsetM: number): number {
  const missing = stations.find(({ elevationM }) => elevationM === null);
  if (missing) {
    throw new DataError(
      `Topography needs every station's elevation, and ${missing.name} has none.`,
      'Give elevations with load.coordinates, or turn topography off.',
    );
  }
  const next = stations.findIndex((station) => station.offsetM >= offsetM);
  if (next === 0) return stations[0]!.elevationM!;
  if (next < 0) return stations.at(-1)!.elevationM!;
  const left = stations[next - 1]!;
  const right = stations[next]!;
  const riseM = right.elevationM! - left.elevationM!;
  return left.elevationM! + (riseM * (offsetM - left.offsetM)) / (right.offsetM - left.offsetM);
}
