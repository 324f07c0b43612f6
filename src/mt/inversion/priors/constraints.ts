/** How what the user knows enters an inversion: a log as further data on single cells, and a horizon as a break in the smoothing. */
import type { Datum } from '../data';
import { DataMisfit } from '../data-misfit';
import type { Parameters } from '../parameters';
import type { Smoothing } from '../regulariser';
import { bothProducts, type Simulation } from '../simulation';

export interface LoggedCell {
  cell: number;
  log10Rho: number;
  error: number;
}

export interface Constraints {
  logged: readonly LoggedCell[];
  /** For each horizon, by cell: −1 above it, 1 below it, and 0 where it is not known. */
  sides: readonly Int8Array[];
}

const LOGGED = 'logged';

export const isLogged = ({ component }: Datum): boolean => component === LOGGED;

/** Its data are the simulation's, and then the logged cells. */
function withLogs(simulation: Simulation, logged: readonly LoggedCell[]): Simulation {
  let lastModel: Float64Array;
  function followedByCells(values: Float64Array, model: Float64Array): Float64Array {
    const all = new Float64Array(values.length + logged.length);
    all.set(values);
    for (const [i, { cell }] of logged.entries()) all[values.length + i] = model[cell]!;
    return all;
  }
  const soundedOf = (values: Float64Array) => values.subarray(0, values.length - logged.length);
  function withCellsBack(back: Float64Array, values: Float64Array): Float64Array {
    for (const [i, { cell }] of logged.entries()) back[cell]! += values[values.length - logged.length + i]!;
    return back;
  }
  return {
    get plainPrediction() {
      return simulation.plainPrediction && followedByCells(simulation.plainPrediction, lastModel);
    },
    async predict(model) {
      lastModel = model;
      return followedByCells(await simulation.predict(model), model);
    },
    times: async (change) => followedByCells(await simulation.times(change), change),
    transposeTimes: async (values) => withCellsBack(await simulation.transposeTimes(soundedOf(values)), values),
    async inOnePass({ change, gains, offsets }) {
      const sounded = await bothProducts(simulation, { change, gains: soundedOf(gains), offsets: soundedOf(offsets) });
      const values = followedByCells(sounded.values, change);
      for (let i = sounded.values.length; i < values.length; i++) values[i] = offsets[i]! + gains[i]! * values[i]!;
      return { values, back: withCellsBack(sounded.back, values) };
    },
  };
}

export function constrainedMisfit(
  simulation: Simulation,
  { data, parameters, constraints }: { data: readonly Datum[]; parameters: Parameters; constraints?: Constraints },
): DataMisfit {
  const logged = constraints?.logged ?? [];
  if (logged.length === 0) return new DataMisfit(simulation, data, parameters);
  const logs = logged.map(({ log10Rho, error }) => ({
    station: '',
    frequency: 0,
    component: LOGGED,
    observed: log10Rho,
    error,
  }));
  return new DataMisfit(withLogs(simulation, logged), [...data, ...logs], parameters);
}

/** A little smoothing is left across a horizon, so that ground below one that the data do not see is not left adrift. */
const SHARE_ACROSS_HORIZON = 0.01;

/** What the weight of the link between two cells is multiplied by. */
export function linkShare(constraints: Constraints | undefined, first: number, second: number): number {
  const isBroken = constraints?.sides.some((sides) => sides[first]! * sides[second]! < 0);
  return isBroken ? SHARE_ACROSS_HORIZON : 1;
}

/** A jump at a horizon is no gradient, and so does not loosen the links around it. */
export function withBreaks(smoothing: Smoothing, constraints: Constraints | undefined): Smoothing {
  const links = smoothing.links.map((link) => {
    const share = linkShare(constraints, link.first, link.second);
    return { ...link, weight: share * link.weight, perDepth: share * link.perDepth };
  });
  return { ...smoothing, links };
}
