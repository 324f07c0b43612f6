import { extent } from '../../numerics/statistics';

export interface Sea {
  levelZM: number;
  resistivity: number;
}

/** A cell that a contact divides from corner to corner. It has no meaning in TE. */
export interface SplitCell {
  /** Whether the contact runs down to the right. */
  falls: boolean;
  /** Each triangle's resistivity over the cell's. */
  upper: number;
  lower: number;
}

/**
 * Quadrilaterals between upright lines, in rows that follow the ground near it and level out away from it. y runs across
 * strike and z down.
 */
export interface SectionMesh {
  /** Of each column of nodes. */
  yM: number[];
  groundZM: number[];
  /** The rows of nodes from the top, by their depth below ground of middling height. Those in air or sea are negative. */
  levelsM: number[];
  /** The column of nodes under each station. Its neighbours are equally far from it. */
  stationColumns: number[];
  /** For each column of cells, the column of the model that gives its resistivities. */
  modelColumns: number[];
  sea?: Sea;
  /** The z of each column's nodes, where they have left their rows to lie on contacts. */
  movedZM?: number[][];
  /** By the model's cell. */
  splitCells?: Map<number, SplitCell>;
}

/** Rows are level beyond this many times the relief, so that none is squeezed or stretched by over a third. */
const LEVELLING_RELIEFS = 1.5;

export const groundRowOf = ({ levelsM }: SectionMesh): number => levelsM.indexOf(0);

/** The tops of the layers of cells in the ground, and the base of the last. */
export const depthsOf = (mesh: SectionMesh): number[] => mesh.levelsM.slice(groundRowOf(mesh));

/** A model has a log10 resistivity for each layer of each column, and goes down one column after another. */
export function modelShapeOf(mesh: SectionMesh): { nColumns: number; nLayers: number; nCells: number } {
  const nColumns = mesh.modelColumns.at(-1)! + 1;
  const nLayers = depthsOf(mesh).length - 1;
  return { nColumns, nLayers, nCells: nColumns * nLayers };
}

/** The left edge of each column of the model, and the right edge of the last. */
export function modelEdgesM({ yM, modelColumns }: SectionMesh): number[] {
  return yM.filter((_, column) => modelColumns[column] !== modelColumns[column - 1]);
}

export function middlingGroundZM(groundZM: readonly number[]): number {
  const [highestZM, lowestZM] = extent(groundZM);
  return (highestZM + lowestZM) / 2;
}

/** Gives the z of each row of nodes at a place where the ground is at some z. */
export function rowPlacer(mesh: SectionMesh): (groundZM: number) => number[] {
  const [highestZM, lowestZM] = extent(mesh.groundZM);
  const middlingZM = middlingGroundZM(mesh.groundZM);
  const levellingM = LEVELLING_RELIEFS * (lowestZM - highestZM);
  const followed = mesh.levelsM.map((levelM) =>
    Math.abs(levelM) < levellingM ? 1 - Math.abs(levelM) / levellingM : 0,
  );
  return (groundZM) =>
    mesh.levelsM.map((levelM, row) => middlingZM + levelM + followed[row]! * (groundZM - middlingZM));
}

/** The z of each column's nodes. */
export const nodesZM = (mesh: SectionMesh): number[][] => mesh.movedZM ?? mesh.groundZM.map(rowPlacer(mesh));
