/** An array's data as real numbers, and what they say of its skin depths. */
import type { Datum } from '../../inversion/data';
import { NOMINAL_RESISTIVITY } from '../../inversion/mesh-sizing';
import type { ApparentResistivity } from '../../inversion/mesh-suitability';
import { FIT_MODES } from '../../model/fit';
import { groupBy } from '../../numerics/arrays';
import { abs } from '../../numerics/complex';
import { clamp, significant } from '../../numerics/rounding';
import { mean, quantile } from '../../numerics/statistics';
import { COMPONENTS, isOffDiagonal, isSuspectAt, isTipper, SUSPECT_ERROR, type Survey } from '../../survey/station';
import { apparentResistivity, skinDepthM } from '../../tensor/impedance';
import type { ArrayData, TensorDatum } from '../array-data';
import type { SkinDepths } from './sensitivities/tasks';

/** In the order of a reading's values. */
export const FIT_COMPONENTS = COMPONENTS.flatMap((component) => [
  `${FIT_MODES[component]}_re`,
  `${FIT_MODES[component]}_im`,
]);

/** The real part, and the imaginary. */
export function partsOf({ component, observed, ...rest }: TensorDatum): Datum[] {
  const first = 2 * COMPONENTS.indexOf(component);
  return observed.map((part, i) => ({ ...rest, component: FIT_COMPONENTS[first + i]!, observed: part }));
}

/** Values that QC suspects get an allowance. `survey` is what the array was built from. */
export function withSuspicion(data: readonly TensorDatum[], survey: Survey): TensorDatum[] {
  const byName = new Map(survey.map((station) => [station.name, station]));
  const impedances = groupBy(
    data.filter(({ component }) => !isTipper(component)),
    ({ station }) => station,
    ({ frequency }) => frequency,
  );
  function sizeAt({ station, frequency }: TensorDatum): number {
    const elements = impedances.get(station)!.get(frequency)!;
    const modes = elements.filter(({ component }) => isOffDiagonal(component));
    return Math.exp(mean((modes.length > 0 ? modes : elements).map(({ observed }) => Math.log(abs(observed)))));
  }
  return data.map((datum) => {
    if (!isSuspectAt(byName.get(datum.station)!, datum.frequency)) return datum;
    return { ...datum, allowance: SUSPECT_ERROR * (isTipper(datum.component) ? 1 : sizeAt(datum)) };
  });
}

/** Of both modes. A tipper alone gives none, and then `otherwise` stands in. */
export function resistivitiesOf({ data }: ArrayData, otherwise = NOMINAL_RESISTIVITY): ApparentResistivity[] {
  const measured = data
    .filter(({ component }) => isOffDiagonal(component))
    .map(({ observed, frequency }) => ({ frequency, resistivity: apparentResistivity(observed, frequency) }))
    .filter(({ resistivity }) => resistivity > 0);
  return measured.length > 0 ? measured : data.map(({ frequency }) => ({ frequency, resistivity: otherwise }));
}

/** So many of the lowest and of the highest values count as if they lay at that quantile. */
const WILD_SHARE = 0.1;

/** A geometric mean. Where static shifts are large, a median would jump by decades with a station more or less. */
export function usualResistivity(points: readonly ApparentResistivity[]): number {
  const levels = points.map(({ resistivity }) => Math.log10(resistivity));
  const [low, high] = [quantile(levels, WILD_SHARE), quantile(levels, 1 - WILD_SHARE)];
  return significant(10 ** mean(levels.map((level) => clamp(level, low, high))), 3);
}

/** Static shifts scatter the curves, so quantiles stand for the least and the greatest. */
const SKIN_QUANTILES = { least: 0.1, greatest: 0.9 };

/** A frequency with no impedance takes the resistivities of all. */
export function skinDepthsOf(points: readonly ApparentResistivity[]): (frequency: number) => SkinDepths {
  const byFrequency = groupBy(points, ({ frequency }) => frequency);
  return (frequency) => {
    const resistivities = (byFrequency.get(frequency) ?? points).map(({ resistivity }) => resistivity);
    const at = (fraction: number) => skinDepthM(quantile(resistivities, fraction), frequency);
    return { leastM: at(SKIN_QUANTILES.least), greatestM: at(SKIN_QUANTILES.greatest) };
  };
}
