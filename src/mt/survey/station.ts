import { isPresent } from '../numerics/arrays';
import type { Complex } from '../numerics/complex';

export const IMPEDANCE = ['xx', 'xy', 'yx', 'yy'] as const;
export const TIPPER = ['tx', 'ty'] as const;
export const COMPONENTS = [...IMPEDANCE, ...TIPPER] as const;

/** The principal, off-diagonal elements of the impedance. */
export const MODES = ['xy', 'yx'] as const;
export const DIAGONALS = ['xx', 'yy'] as const;

export type Component = (typeof COMPONENTS)[number];
export type Mode = (typeof MODES)[number];

/** One array a component, one entry a frequency; `null` is a missing value. */
export type Curves<T> = Record<Component, (T | null)[]>;

/** One coefficient for each of `CORRELATED_PAIRS`: that of the real parts, and equally of the imaginary parts. */
export type Correlations = readonly number[];

/** The ends of a grounded wire, from the station that records it. */
export type Wire = Record<'from' | 'to', { northM: number; eastM: number }>;

/**
 * One sounding. Impedance is in mV/km/nT with time dependence e^{+iωt}; x lies `rotation` degrees east of north,
 * y 90° further, z down. An error is the standard deviation of the real part, and equally of the imaginary part.
 */
export interface Station {
  /** Unique in its survey. */
  name: string;
  /** The file's own identifier. */
  id: string;
  file: string;
  latitude: number | null;
  longitude: number | null;
  elevation: number | null;
  /** A map position whose projection is not known. It gives the survey's shape when there is no latitude. */
  grid?: { eastingM: number; northingM: number };
  /** For meshes, where its own elevation was a blank or mistyped: that of the ground between its neighbours. */
  estimatedElevation?: number;
  /** Its position looks mistyped, so maps and meshes treat it as having none. */
  isMisplaced?: boolean;
  /** Hz, falling. */
  frequencies: number[];
  rotation: number[];
  /** The declination that `rotation` includes, where the file counted its angles from magnetic north. */
  declinationDeg?: number;
  values: Curves<Complex>;
  errors: Curves<number>;
  /** By frequency, where the file has covariances. Other errors count as independent. */
  correlations?: (Correlations | null)[];
  /** Whether the file says that a transmitter was used. */
  controlledSource?: boolean;
  /** Where it is known. The values are then those of this source, near field and all, and no plane wave's. */
  transmitter?: Wire & { isEstimated?: boolean };
  /** The highest frequency of the transition zone and the near field that QC found, and kept. */
  nearFieldHz?: number;
  /** The strike in whose axes static shift was removed. Absent if none was, or if it was in the measured axes. */
  shiftStrikeDeg?: number;
  /** Regional curves are TE and TM only in the axes that they were found in. Absent if twist and shear are still there. */
  regionalAxesDeg?: number;
  /** The axes that a regional station was in before. */
  measuredAxesDeg?: number;
  /** Bands of [lowest, highest] Hz with values that QC suspects, and that nobody has decided on. */
  suspectBands?: [number, number][];
  /** What an EDI file said about itself, kept for export. */
  header?: { options: [string, string][]; notes: string[]; measurements: string[] };
  /** What has been done to the data since they were read. */
  history: string[];
}

export type Survey = readonly Station[];

export const isTipper = (component: Component): boolean => component === 'tx' || component === 'ty';
export const isOffDiagonal = (component: Component): boolean => component === 'xy' || component === 'yx';

export function curvesOf<T>(curve: (component: Component) => (T | null)[]): Curves<T> {
  return { xx: curve('xx'), xy: curve('xy'), yx: curve('yx'), yy: curve('yy'), tx: curve('tx'), ty: curve('ty') };
}

export function emptyCurves<T>(count: number): Curves<T> {
  return curvesOf<T>(() => new Array<T | null>(count).fill(null));
}

export function hasComponent(station: Station, component: Component): boolean {
  return station.values[component].some(isPresent);
}

export function hasImpedance(station: Station): boolean {
  return IMPEDANCE.some((component) => hasComponent(station, component));
}

export function hasTipper(station: Station): boolean {
  return TIPPER.some((component) => hasComponent(station, component));
}

export const hasData = (station: Station): boolean => hasImpedance(station) || hasTipper(station);
export const hasPosition = (station: Station): boolean => station.latitude !== null && station.longitude !== null;

/** The height at which a mesh takes the station to stand. */
export const meshElevationM = (station: Station): number | null =>
  station.elevation ?? station.estimatedElevation ?? null;

/** Whether all four elements are present at some frequency. Without them the tensor cannot be rotated. */
export function hasFullTensor(station: Station): boolean {
  return station.frequencies.some((_, index) => IMPEDANCE.every((component) => station.values[component][index]));
}

/** Whether only one of the two modes was measured, as in scalar CSAMT. */
export const isScalar = (station: Station): boolean => hasComponent(station, 'xy') !== hasComponent(station, 'yx');

/** CSAMT transmitters go no lower. */
const MIN_TRANSMITTED_HZ = 0.1;

export const isInTransmittedBand = ({ frequencies }: Station): boolean =>
  frequencies.every((frequency) => frequency >= MIN_TRANSMITTED_HZ);

/** Where the file does not say, a station with one mode and no long periods is taken for CSAMT. */
export function usedTransmitter(station: Station): boolean {
  return station.controlledSource ?? (isScalar(station) && isInTransmittedBand(station));
}

/** Whether any component has a value at a frequency. */
export function measuredAt(station: Station, index: number): boolean {
  return COMPONENTS.some((component) => station.values[component][index]);
}

/** The further error of a suspect value. Of the impedance, and for the tipper as it stands: 30 % in resistivity and 8.6° in phase. A judgement. */
export const SUSPECT_ERROR = 0.15;

export const isSuspectAt = ({ suspectBands = [] }: Station, frequency: number): boolean =>
  suspectBands.some(([lowestHz, highestHz]) => frequency >= lowestHz && frequency <= highestHz);

export const namesOf = (stations: readonly { name: string }[]): string[] => stations.map(({ name }) => name);

/** A copy whose curves may be edited, with `note` added to its history. */
export function editableCopy(station: Station, note?: string): Station {
  return {
    ...station,
    values: curvesOf((component) => [...station.values[component]]),
    errors: curvesOf((component) => [...station.errors[component]]),
    ...(station.correlations && { correlations: [...station.correlations] }),
    history: note ? [...station.history, note] : station.history,
  };
}

/** The station with only the frequencies at `indices`, in that order. */
export function keepFrequencies(station: Station, indices: readonly number[]): Station {
  const { correlations } = station;
  return {
    ...station,
    frequencies: indices.map((i) => station.frequencies[i]!),
    rotation: indices.map((i) => station.rotation[i]!),
    values: curvesOf((component) => indices.map((i) => station.values[component][i] ?? null)),
    errors: curvesOf((component) => indices.map((i) => station.errors[component][i] ?? null)),
    ...(correlations && { correlations: indices.map((i) => correlations[i] ?? null) }),
  };
}

/** Undefined for a survey that has not been decomposed. */
export const regionalAxesOf = (survey: Survey): number | undefined =>
  survey.map(({ regionalAxesDeg }) => regionalAxesDeg).find(isPresent);
