/** The response of a known earth, as tasks for the simulator and as curves. */
import { range } from 'd3-array';
import { skinDepthM } from '../../tensor/impedance';
import type { Earth } from '../mesh/earth';
import type { SectionMode } from './equations';
import type { Reading } from './readings';
import type { TaskGroup, Task } from './tasks';

/** One station's curves, with a value for each frequency. Both phases are 45° over a half-space. */
export interface StationResponse {
  offset_m: number;
  rho_te: number[];
  phase_te: number[];
  rho_tm: number[];
  phase_tm: number[];
  tipper_re: number[];
  tipper_im: number[];
}

export const RESPONSE_CURVES = ['rho_te', 'phase_te', 'rho_tm', 'phase_tm', 'tipper_re', 'tipper_im'] as const;

export function emptyResponse(offsetM: number): StationResponse {
  return { offset_m: offsetM, rho_te: [], phase_te: [], rho_tm: [], phase_tm: [], tipper_re: [], tipper_im: [] };
}

export function tasksOfMode(
  mode: SectionMode,
  earth: Earth,
  nStations: number,
  frequencies: readonly number[],
): Task[] {
  const quantities: Reading['quantity'][] = mode === 'te' ? ['impedance', 'tipper'] : ['impedance'];
  const readings = range(nStations).flatMap((station) => quantities.map((quantity) => ({ station, quantity })));
  const { resistivity } = earth.layers[0]!;
  return frequencies.map((frequency) => ({
    mode,
    frequency,
    readings,
    skinDepthM: skinDepthM(resistivity, frequency),
  }));
}

/** Puts the simulator's values into the stations' curves. */
export function fillResponses(
  responses: readonly StationResponse[],
  frequencies: readonly number[],
  groups: readonly TaskGroup[],
  values: Float64Array,
): void {
  const read = groups.flat().flatMap((task) => task.readings.map((reading) => ({ ...task, ...reading })));
  for (const [i, { mode, frequency, station, quantity }] of read.entries()) {
    const response = responses[station]!;
    const index = frequencies.indexOf(frequency);
    if (quantity === 'tipper') {
      response.tipper_re[index] = values[2 * i]!;
      response.tipper_im[index] = values[2 * i + 1]!;
    } else {
      response[`rho_${mode}`][index] = 10 ** values[2 * i]!;
      response[`phase_${mode}`][index] = values[2 * i + 1]!;
    }
  }
}
