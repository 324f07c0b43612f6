/** A built-in 3-D inversion's model and response, as ModEM's files. */
import { writeModemResult } from '../../../formats/solvers/modem/writer';
import { groundAtM } from '../../../mt/model/grid';
import type { Inversion } from '../../../mt/model/inversion';
import { gridOf } from '../../../mt/model/model';
import type { Complex } from '../../../mt/numerics/complex';
import type { VolumeProblem } from '../../../mt/volume/inverse/problem';
import { VALUES_PER_ROW } from '../../../mt/volume/inverse/sensitivities/tasks';
import type { AgentContext } from '../../framework/context';

/** `values` are the simulation's of that model, which have no distortion. Gives the files' paths. */
export function saveModemFiles(
  context: AgentContext,
  problem: VolumeProblem,
  inversion: Inversion,
  values: Float64Array,
): string[] {
  const { array, places, water, sea } = problem;
  const grid = gridOf(inversion.model);
  const stations = array.stations.map((station) => ({ ...station, zM: groundAtM(grid, station.xM, station.yM) }));
  const data = array.data.map((datum, i) => {
    const { firstValue, row, part } = places[2 * i]!;
    const at = firstValue + VALUES_PER_ROW * row + part;
    return { ...datum, observed: [values[at]!, values[at + 1]!] as Complex };
  });
  const files = writeModemResult({
    model: inversion.model,
    placement: inversion.meshPlacement!,
    response: { origin: array.origin, stations, data },
    seaResistivityAt: (column) => (water[column]!.nLayers > 0 ? water[column]!.resistivity : sea?.resistivity),
  });
  return Object.entries(files).map(([name, text]) => context.writeFile(name, text));
}
