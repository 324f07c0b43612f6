/** What a plane wave would have given, for the methods that know of no transmitter. */
import { layeredImpedance } from '../layered/impedance';
import { indicesWhere } from '../numerics/arrays';
import { differences } from '../numerics/cells';
import { abs, argDeg, div, mul, type Complex } from '../numerics/complex';
import { DEG } from '../numerics/angles';
import { median } from '../numerics/statistics';
import { FREQUENCY_TOLERANCE } from '../survey/frequencies';
import { COMPONENTS, emptyCurves, keepFrequencies, type Component, type Station, type Survey } from '../survey/station';
import { impedanceOf, soundingCurve } from '../tensor/impedance';
import type { LineSounding } from './line';
import { impedanceAt } from './source-curve';

const isNear = ({ nearFieldHz = 0 }: Station, frequency: number): boolean =>
  frequency <= nearFieldHz * (1 + FREQUENCY_TOLERANCE);

/** Without the transition zone and the near field that QC kept. */
export function farFieldOf(survey: Survey): Survey {
  return survey.map((station) => {
    if (!station.nearFieldHz) return station;
    return keepFrequencies(
      station,
      indicesWhere(station.frequencies, (frequency) => !isNear(station, frequency)),
    );
  });
}

export interface Correction {
  frequency: number;
  /** What the apparent resistivity is multiplied by, and what is added to the phase. */
  factor: number;
  phaseDeg: number;
  /** As a fraction of |Z|. */
  addedError: number;
  isCut: boolean;
}

/**
 * The size of a correction is |ln| of what it multiplies Z by. A share of it is added to the error, for ground that is not
 * layered. So is what the layers miss the value by, up to some times that size.
 */
const ADDED_ERROR = { share: 0.3, missUpTo: 3 };

/** Past this size a corrected value would be more the model's than the measurement's. It is about 4 times in resistivity. */
const MAX_SIZE = 0.7;

/** Where the layers miss the near field by more than this size, they are no guide, and only small corrections are made. */
const MAX_MISS = 0.15;
const SMALL_SIZE = 0.1;

const sizeOf = (ratio: Complex): number => Math.hypot(Math.log(abs(ratio)), argDeg(ratio) * DEG);

/** Of all components but the one that is modelled, whose curve is left empty. */
function farPartOf<Value>(station: Station, curves: Record<Component, readonly (Value | null)[]>, modelled: Component) {
  const far = emptyCurves<Value>(station.frequencies.length);
  for (const component of COMPONENTS.filter((one) => one !== modelled)) {
    far[component] = station.frequencies.map((frequency, i) =>
      isNear(station, frequency) ? null : curves[component][i]!,
    );
  }
  return far;
}

/** Each value is multiplied by the ratio of the two sources' responses over the station's layers. Once one is cut, so are all below it. */
export function asPlaneWave({ station, mode, log10Rho, shift }: LineSounding, topsM: readonly number[]) {
  const earth = { resistivities: log10Rho.map((value) => 10 ** value), thicknessesM: differences(topsM) };
  const ofWire = impedanceAt(station, mode);
  const points = soundingCurve(station, mode).map((point) => {
    const { frequency, resistivity, phaseDeg } = point;
    const predicted = ofWire(earth, frequency);
    const miss = sizeOf(div(impedanceOf(resistivity / shift, phaseDeg, frequency), predicted));
    return { ...point, miss, ratio: div(layeredImpedance(earth, frequency), predicted) };
  });
  const usualMiss = median(points.filter(({ frequency }) => isNear(station, frequency)).map(({ miss }) => miss));
  const maxSize = usualMiss > MAX_MISS ? SMALL_SIZE : MAX_SIZE;
  const firstCut = points.find(({ ratio }) => sizeOf(ratio) > maxSize)?.index ?? Infinity;

  const values = farPartOf(station, station.values, mode);
  const errors = farPartOf(station, station.errors, mode);
  const corrections = points.map(({ index, frequency, relativeError, ratio, miss }): Correction => {
    const size = sizeOf(ratio);
    const addedError = Math.hypot(ADDED_ERROR.share * size, Math.min(miss, ADDED_ERROR.missUpTo * size));
    const isCut = index >= firstCut;
    if (!isCut) {
      const value = mul(station.values[mode][index]!, ratio);
      values[mode][index] = value;
      errors[mode][index] = abs(value) * Math.hypot(relativeError ?? 0, addedError);
    }
    return { frequency, factor: abs(ratio) ** 2, phaseDeg: argDeg(ratio), addedError, isCut };
  });
  const history = [...station.history, "Corrected from the transmitter's field to a plane wave."];
  return {
    station: { ...station, values, errors, history, transmitter: undefined, nearFieldHz: undefined },
    corrections,
  };
}
