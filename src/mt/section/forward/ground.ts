import { differences } from '../../numerics/cells';
import { skinDepthM } from '../../tensor/impedance';
import { depthsOf, modelShapeOf } from '../mesh/section-mesh';
import type { Elements } from './elements';

/** Below this many skin depths the ground is taken as a half-space. What it really is changes the fields by under e⁻⁷. */
export const SKIN_DEPTHS_SOLVED = 3.5;

const MIN_LAYERS_SOLVED = 2;

/** A model, as the equations need it. */
export interface Ground {
  /** Of every cell of the mesh, in S/m. */
  conductivities: Float64Array;
  /** How many layers a frequency needs. */
  nLayersAt(frequency: number): number;
}

export function groundOf(elements: Elements, log10Rho: ArrayLike<number>): Ground {
  const { mesh, nCellRows, groundRow } = elements;
  const { nLayers } = modelShapeOf(mesh);
  const thicknessesM = differences(depthsOf(mesh));
  const conductivities = elements.conductivities.slice();
  // The least that any column has between the ground and the base of each layer.
  const skinDepthsAt1Hz = thicknessesM.map(() => Infinity);
  for (const [column, modelColumn] of mesh.modelColumns.entries()) {
    const ownThicknessesM = mesh.movedZM ? differences(mesh.movedZM[column]!.slice(groundRow)) : thicknessesM;
    let skinDepths = 0;
    for (let layer = 0; layer < nLayers; layer++) {
      const resistivity = 10 ** log10Rho[modelColumn * nLayers + layer]!;
      conductivities[column * nCellRows + groundRow + layer] = 1 / resistivity;
      skinDepths += ownThicknessesM[layer]! / skinDepthM(resistivity, 1);
      skinDepthsAt1Hz[layer] = Math.min(skinDepthsAt1Hz[layer]!, skinDepths);
    }
  }

  function nLayersAt(frequency: number): number {
    const last = skinDepthsAt1Hz.findIndex((skinDepths) => skinDepths * Math.sqrt(frequency) > SKIN_DEPTHS_SOLVED);
    return last < 0 ? nLayers : Math.max(MIN_LAYERS_SOLVED, last + 1);
  }
  return { conductivities, nLayersAt };
}
