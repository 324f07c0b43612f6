import { pairs } from 'd3-array';
import { cellAt } from '../../numerics/cells';
import { columnAt, groundZM, type Earth } from './earth';
import { groundRowOf, modelEdgesM, modelShapeOf, rowPlacer, type SectionMesh } from './section-mesh';

/** Where a column is sampled, as fractions of its width. */
const SAMPLED_AT = [1 / 8, 3 / 8, 5 / 8, 7 / 8];

function betweenColumns(columnsM: readonly number[], nodesZM: readonly number[][], yM: number): number[] {
  const column = cellAt(columnsM, yM);
  const fraction = (yM - columnsM[column]!) / (columnsM[column + 1]! - columnsM[column]!);
  return nodesZM[column]!.map((leftZM, row) => leftZM + fraction * (nodesZM[column + 1]![row]! - leftZM));
}

/** Gives the z of the top of each layer, and of the base of the last, at any y. */
export function layerPlacer(mesh: SectionMesh): (yM: number) => number[] {
  const { movedZM } = mesh;
  if (movedZM) return (yM) => betweenColumns(mesh.yM, movedZM, yM).slice(groundRowOf(mesh));
  const ground = mesh.yM.map((yM, column) => [yM, mesh.groundZM[column]!] as const);
  const rowsAt = rowPlacer(mesh);
  return (yM) => rowsAt(groundZM({ ground }, yM)).slice(groundRowOf(mesh));
}

/** How the resistivities within a cell are averaged: as `of` each, and the mean is turned back into log10 ρ. */
const AVERAGES = {
  /** Current along strike passes the parts of a cell side by side, so their conductivities add. */
  conductivity: { of: (resistivity: number) => 1 / resistivity, toLog10: (mean: number) => -Math.log10(mean) },
  /** Current across strike meets them both side by side and in turn. This favours neither. */
  logarithm: { of: Math.log10, toLog10: (mean: number) => mean },
};

export function modelOfEarth(mesh: SectionMesh, earth: Earth, average: keyof typeof AVERAGES): Float64Array {
  const { of, toLog10 } = AVERAGES[average];
  const { nLayers, nCells } = modelShapeOf(mesh);
  const layerEdgesAt = layerPlacer(mesh);
  const means = new Float64Array(nCells);
  for (const [column, [leftM, rightM]] of pairs(modelEdgesM(mesh)).entries()) {
    for (const fraction of SAMPLED_AT) {
      const yM = leftM + fraction * (rightM - leftM);
      const { meanBetween } = columnAt(earth, yM);
      for (const [layer, [topZM, baseZM]] of pairs(layerEdgesAt(yM)).entries()) {
        means[column * nLayers + layer]! += meanBetween(topZM, baseZM, of) / SAMPLED_AT.length;
      }
    }
  }
  return means.map(toLog10);
}
