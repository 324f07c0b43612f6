import type { Mesh3D } from './mesh3d';

/** ModEM adds this many layers of air above the mesh. */
const AIR_LAYERS = 10;

/** A field has three components at each node, each a complex number in double precision. */
const BYTES_PER_NODE = 3 * 16;

/** About how many fields the iterative solver works with. */
const SOLVER_FIELDS = 30;

/** Three copies of both polarisations' solutions. */
const FIELDS_PER_PERIOD = 6;

/** An allowance for everything that does not grow with the mesh. */
const BASE_BYTES = 10e6;

/** An estimate of what serial ModEM holds during an NLCG inversion. */
export function modemMemoryBytes({ xWidthsM, yWidthsM, heightsM }: Mesh3D, nPeriods: number): number {
  const nNodes = (xWidthsM.length + 1) * (yWidthsM.length + 1) * (heightsM.length + AIR_LAYERS + 1);
  const nFields = SOLVER_FIELDS + FIELDS_PER_PERIOD * nPeriods;
  return BASE_BYTES + BYTES_PER_NODE * nNodes * nFields;
}
