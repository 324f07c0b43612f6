/** Bilinear finite elements. Each cell has two real 4 × 4 matrices that do not depend on its resistivity. */
import { CORNERS } from '../../../kernels/kernels';
import { groundRowOf, nodesZM, type SectionMesh, type SplitCell } from '../mesh/section-mesh';

export const ELEMENT_SIZE = CORNERS * CORNERS;

/** Air conducts too little to matter, and enough to keep the TM equations solvable where it borders the sea. */
const AIR_CONDUCTIVITY = 1e-8;

/** Two-point Gauss quadrature on [0, 1]. */
const GAUSS_POINTS = [0.5 - 0.5 / Math.sqrt(3), 0.5 + 0.5 / Math.sqrt(3)];

/** Cells go down one column after another, from the top of the mesh. */
export interface Elements {
  mesh: SectionMesh;
  nCellRows: number;
  groundRow: number;
  /** ∫ ∇φᵢ·∇φⱼ. */
  stiffness: Float64Array;
  /** ∫ φᵢ φⱼ. */
  mass: Float64Array;
  /** In S/m. Only the cells above the ground have theirs. */
  conductivities: Float64Array;
}

/** `z` is of the corners. The cell's own coordinates, `across` and `down`, run from 0 to 1. */
function integrate(stiffness: Float64Array, mass: Float64Array, widthM: number, z: readonly number[]): void {
  for (const across of GAUSS_POINTS) {
    for (const down of GAUSS_POINTS) {
      const shapes = [(1 - across) * (1 - down), (1 - across) * down, across * (1 - down), across * down];
      const byAcross = [down - 1, -down, 1 - down, down];
      const byDown = [across - 1, 1 - across, -across, across];
      const heightM = (1 - across) * (z[1]! - z[0]!) + across * (z[3]! - z[2]!);
      const dropM = (1 - down) * (z[2]! - z[0]!) + down * (z[3]! - z[1]!);
      const byZ = byDown.map((slope) => slope / heightM);
      const byY = byAcross.map((slope, i) => (slope - dropM * byZ[i]!) / widthM);
      const areaM2 = (widthM * heightM) / GAUSS_POINTS.length ** 2;
      for (let i = 0; i < CORNERS; i++) {
        for (let j = 0; j < CORNERS; j++) {
          stiffness[i * CORNERS + j]! += areaM2 * (byY[i]! * byY[j]! + byZ[i]! * byZ[j]!);
          mass[i * CORNERS + j]! += areaM2 * shapes[i]! * shapes[j]!;
        }
      }
    }
  }
}

/** The corners of a split cell's triangles. They are numbered down the left side, and then down the right. */
const TRIANGLES = {
  falling: { upper: [0, 2, 3], lower: [0, 3, 1] },
  rising: { upper: [0, 2, 1], lower: [1, 2, 3] },
} as const;

/** The stiffness of two linear triangles, each times its own factor. */
function splitStiffness(split: SplitCell, widthM: number, z: readonly number[]): Float64Array {
  const y = [0, 0, widthM, widthM];
  const stiffness = new Float64Array(ELEMENT_SIZE);
  for (const half of ['upper', 'lower'] as const) {
    const corners = TRIANGLES[split.falls ? 'falling' : 'rising'][half];
    const opposite = (values: readonly number[]) =>
      corners.map((_, i) => values[corners[(i + 2) % 3]!]! - values[corners[(i + 1) % 3]!]!);
    const [runsM, dropsM] = [opposite(y), opposite(z)];
    const areaM2 = Math.abs(runsM[0]! * dropsM[1]! - runsM[1]! * dropsM[0]!) / 2;
    for (const [i, from] of corners.entries()) {
      for (const [j, to] of corners.entries()) {
        const product = runsM[i]! * runsM[j]! + dropsM[i]! * dropsM[j]!;
        stiffness[from * CORNERS + to]! += (split[half] * product) / (4 * areaM2);
      }
    }
  }
  return stiffness;
}

/** A cell that the sea's surface cuts has the conductance of its water. */
function conductivityAboveGround({ sea }: SectionMesh, z: readonly number[]): number {
  if (!sea) return AIR_CONDUCTIVITY;
  const topZM = (z[0]! + z[2]!) / 2;
  const baseZM = (z[1]! + z[3]!) / 2;
  const wetShare = Math.min(1, (baseZM - sea.levelZM) / (baseZM - topZM));
  return Math.max(AIR_CONDUCTIVITY, wetShare / sea.resistivity);
}

export function elementsOf(mesh: SectionMesh): Elements {
  const nCellRows = mesh.levelsM.length - 1;
  const nCells = (mesh.yM.length - 1) * nCellRows;
  const groundRow = groundRowOf(mesh);
  const stiffness = new Float64Array(nCells * ELEMENT_SIZE);
  const mass = new Float64Array(nCells * ELEMENT_SIZE);
  const conductivities = new Float64Array(nCells);
  const nodeZM = nodesZM(mesh);
  for (let column = 0; column < mesh.yM.length - 1; column++) {
    const left = nodeZM[column]!;
    const right = nodeZM[column + 1]!;
    const widthM = mesh.yM[column + 1]! - mesh.yM[column]!;
    for (let row = 0; row < nCellRows; row++) {
      const cell = column * nCellRows + row;
      const z = [left[row]!, left[row + 1]!, right[row]!, right[row + 1]!];
      integrate(stiffness.subarray(cell * ELEMENT_SIZE), mass.subarray(cell * ELEMENT_SIZE), widthM, z);
      if (row < groundRow) {
        conductivities[cell] = conductivityAboveGround(mesh, z);
        continue;
      }
      const split = mesh.splitCells?.get(mesh.modelColumns[column]! * (nCellRows - groundRow) + row - groundRow);
      if (split) stiffness.set(splitStiffness(split, widthM, z), cell * ELEMENT_SIZE);
    }
  }
  return { mesh, nCellRows, groundRow, stiffness, mass, conductivities };
}
