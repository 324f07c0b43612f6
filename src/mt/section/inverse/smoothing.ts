/** Which cells of a section are drawn together, and how hard. The constants are judgements; docs/benchmarks.md says which. */
import type { Link, Smoothing } from '../../inversion/regulariser';
import { differences, midpoints } from '../../numerics/cells';
import { depthsOf, modelEdgesM, modelShapeOf, type SectionMesh } from '../mesh/section-mesh';

export interface SmoothingOptions {
  horizontalWeight: number;
  boundaries: Smoothing['boundaries'];
  priorWeight: number;
  /** A further pull to the reference, which undoes a departure over 1/√pull of its depth where the data do not hold it. */
  pullAtDepth?: number;
}

/** Smoothing has to bridge the wide gaps too, which the usual spacing leaves out. */
function meanGapM({ yM, stationColumns }: SectionMesh): number {
  return (yM[stationColumns.at(-1)!]! - yM[stationColumns[0]!]!) / (stationColumns.length - 1);
}

/**
 * The weights make the sum ∫|∇m|² dA, whatever the cells' shapes, with two changes. Sideways distances shrink near the
 * surface, where the data cannot tell places within a station spacing apart. And depth counts for more, as detail fades.
 */
function linksOf(mesh: SectionMesh, horizontalWeight: number): Link[] {
  const { nColumns, nLayers } = modelShapeOf(mesh);
  const spacingM = meanGapM(mesh);
  const widthsM = differences(modelEdgesM(mesh));
  const thicknessesM = differences(depthsOf(mesh));
  const links: Link[] = [];
  for (const [layer, middleM] of midpoints(depthsOf(mesh)).entries()) {
    const depthM = middleM + thicknessesM[0]!;
    const byDepth = Math.sqrt(1 + depthM / spacingM);
    const stretch = Math.sqrt(horizontalWeight) * (1 + spacingM / depthM);
    for (const [column, widthM] of widthsM.entries()) {
      const first = column * nLayers + layer;
      if (layer + 1 < nLayers) {
        const distanceM = (thicknessesM[layer]! + thicknessesM[layer + 1]!) / 2;
        links.push({ first, second: first + 1, weight: (byDepth * widthM) / distanceM, perDepth: depthM / distanceM });
      }
      if (column + 1 < nColumns) {
        const distanceM = (widthM + widthsM[column + 1]!) / 2;
        const weight = (byDepth * stretch ** 2 * thicknessesM[layer]!) / distanceM;
        links.push({ first, second: first + nLayers, weight, perDepth: (stretch * depthM) / distanceM });
      }
    }
  }
  return links;
}

/**
 * Each cell's weight on its departure from the reference. The pull at depth is ∫ m² / depth² dA, with depth counting as
 * it does in the links, so a finer mesh does not strengthen it. The wide cells of the padding count as square ones.
 */
function pullsOf(mesh: SectionMesh, { priorWeight, pullAtDepth = 0 }: SmoothingOptions): number[] {
  const spacingM = meanGapM(mesh);
  const thicknessesM = differences(depthsOf(mesh));
  const scalesM = midpoints(depthsOf(mesh)).map((depthM) => depthM + spacingM);
  return differences(modelEdgesM(mesh)).flatMap((widthM) =>
    scalesM.map((scaleM, layer) => {
      const relativeArea = (Math.min(widthM, scaleM) * thicknessesM[layer]!) / scaleM ** 2;
      return priorWeight + pullAtDepth * Math.sqrt(scaleM / spacingM) * relativeArea;
    }),
  );
}

export function sectionSmoothing(mesh: SectionMesh, options: SmoothingOptions): Smoothing {
  const { horizontalWeight, boundaries } = options;
  return { links: linksOf(mesh, horizontalWeight), pulls: pullsOf(mesh, options), boundaries };
}
