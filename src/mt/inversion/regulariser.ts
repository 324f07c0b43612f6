/**
 * What makes one model less likely than another: differences between neighbouring cells, departures from the reference,
 * and static shifts. The unknowns are those departures, cell by cell, and then the shifts. The constants are judgements,
 * made on seeded earths; docs/invert2d.md says which.
 */
import { BandMatrix } from '../numerics/banded';
import { differences, midpoints } from '../numerics/cells';
import { dot } from '../numerics/matrix';
import { robustDeviation, sum } from '../numerics/statistics';
import type { Shifts } from '../section/inverse/shifts';
import { depthsOf, modelEdgesM, modelShapeOf, type SectionMesh } from '../section/mesh/section-mesh';
import type { Parameters } from './data-misfit';

export interface Smoothing {
  horizontalWeight: number;
  boundaries: 'smooth' | 'sharp';
  priorWeight: number;
  /** A further pull to the reference, which undoes a departure over 1/√pull of its depth where the data do not hold it. */
  pullAtDepth?: number;
}

/** Sharp boundaries: a change of log10 ρ by more than this, over a distance like its depth, costs its size and not its square. */
const SHARP_GRADIENT = 0.2;

/**
 * The weight of a squared log10 shift. It falls beyond a size (Cauchy), so that one wild curve does not bend the model.
 * Where all shifts are large none is wild, and the size grows with their spread, or they would soak up the geology.
 */
const SHIFT = { weight: 3, leastSize: 0.5, sizePerSpread: 5 };

/** The data hardly tell a shift of all stations from a change of scale, so unless some are measured their mean is held this many times harder. */
const MEAN_SHIFT_STIFFNESS = 30;

/** Two neighbouring cells. */
interface Link {
  first: number;
  second: number;
  weight: number;
  /** Turns their difference into a change over a distance like their depth. */
  perDepth: number;
}

/** The penalty is xᵀ L Lᵀ x. */
export interface Penalty {
  of(unknowns: Float64Array): number;
  solveLower(vector: Float64Array): Float64Array;
  solveUpper(vector: Float64Array): Float64Array;
}

function stationSpacingM({ yM, stationColumns }: SectionMesh): number {
  return (yM[stationColumns.at(-1)!]! - yM[stationColumns[0]!]!) / (stationColumns.length - 1);
}

/**
 * The weights make the sum ∫|∇m|² dA, whatever the cells' shapes, with two changes. Sideways distances shrink near the
 * surface, where the data cannot tell places within a station spacing apart. And depth counts for more, as detail fades.
 */
function linksOf(mesh: SectionMesh, horizontalWeight: number): Link[] {
  const { nColumns, nLayers } = modelShapeOf(mesh);
  const spacingM = stationSpacingM(mesh);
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
function pullsOf(mesh: SectionMesh, { priorWeight, pullAtDepth = 0 }: Smoothing): number[] {
  const spacingM = stationSpacingM(mesh);
  const thicknessesM = differences(depthsOf(mesh));
  const scalesM = midpoints(depthsOf(mesh)).map((depthM) => depthM + spacingM);
  return differences(modelEdgesM(mesh)).flatMap((widthM) =>
    scalesM.map((scaleM, layer) => {
      const relativeArea = (Math.min(widthM, scaleM) * thicknessesM[layer]!) / scaleM ** 2;
      return priorWeight + pullAtDepth * Math.sqrt(scaleM / spacingM) * relativeArea;
    }),
  );
}

function sumOfSquares(links: readonly Link[], unknowns: Float64Array): number {
  let total = 0;
  for (const { first, second, weight } of links) total += weight * (unknowns[first]! - unknowns[second]!) ** 2;
  return total;
}

/** Scales the part of a vector that lies along a unit vector. */
function scaleAlong(vector: Float64Array, unit: Float64Array, factor: number): Float64Array {
  const change = (factor - 1) * dot(unit, vector);
  for (let i = 0; i < vector.length; i++) vector[i]! += change * unit[i]!;
  return vector;
}

export class Regularisation {
  private readonly links: Link[];
  private readonly pulls: number[];
  private readonly nCells: number;
  private readonly nLayers: number;
  private readonly shifts: Shifts;

  /** Nothing is smoothed across the edge of a cell that is fixed. */
  constructor(
    mesh: SectionMesh,
    private readonly smoothing: Smoothing,
    { fixed, shifts }: Pick<Parameters, 'fixed' | 'shifts'>,
  ) {
    ({ nCells: this.nCells, nLayers: this.nLayers } = modelShapeOf(mesh));
    this.shifts = shifts;
    this.pulls = pullsOf(mesh, smoothing);
    const links = linksOf(mesh, smoothing.horizontalWeight);
    this.links = links.filter(({ first, second }) => !fixed.has(first) && !fixed.has(second));
  }

  /** The same measure for smooth and for sharp boundaries. */
  roughness(unknowns: Float64Array): number {
    return sumOfSquares(this.links, unknowns);
  }

  /** The quadratic penalty that stands for the true one near these unknowns (iteratively reweighted least squares). */
  penaltyAround(unknowns: Float64Array): Penalty {
    const links = this.smoothing.boundaries === 'sharp' ? this.sharpenedLinks(unknowns) : this.links;
    const { solved, measured } = this.shifts;
    const spread = robustDeviation([...solved].map((index) => unknowns[this.nCells + index]!)) || 0;
    const wildShift = Math.max(SHIFT.leastSize, SHIFT.sizePerSpread * spread);
    const diagonal = unknowns.map((value, i) =>
      i < this.nCells ? this.pulls[i]! : SHIFT.weight / (1 + (value / wildShift) ** 2),
    );
    const matrix = new BandMatrix(unknowns.length, this.nLayers);
    for (const [i, weight] of diagonal.entries()) matrix.add(i, i, weight);
    for (const { first, second, weight } of links) {
      matrix.add(first, first, weight);
      matrix.add(second, second, weight);
      matrix.add(second, first, -weight);
    }
    matrix.factor();

    const isInMean = (unknown: number) => measured.size === 0 && solved.has(unknown - this.nCells);
    const meanWeights = diagonal.map((weight, i) => (isInMean(i) ? weight : 0));
    const totalWeight = sum(meanWeights) || 1;
    const meanDirection = meanWeights.map((weight) => Math.sqrt(weight / totalWeight));
    const stiffened = (vector: Float64Array) =>
      scaleAlong(vector, meanDirection, 1 / Math.sqrt(1 + MEAN_SHIFT_STIFFNESS));
    const ofMeanShift = (at: Float64Array) => (MEAN_SHIFT_STIFFNESS * dot(meanWeights, at) ** 2) / totalWeight;
    return {
      of: (at) => sumOfSquares(links, at) + sum(diagonal, (weight, i) => weight * at[i]! ** 2) + ofMeanShift(at),
      solveLower: (vector) => stiffened(matrix.solveLower(vector)),
      solveUpper: (vector) => matrix.solveUpper(stiffened(vector.slice())),
    };
  }

  /** Total variation. It takes the whole gradient at a cell, so that a dipping boundary costs no more than a level one. */
  private sharpenedLinks(unknowns: Float64Array): Link[] {
    const squaredGradients = new Float64Array(this.nCells);
    for (const { first, second, perDepth } of this.links) {
      const half = (perDepth * (unknowns[first]! - unknowns[second]!)) ** 2 / 2;
      squaredGradients[first]! += half;
      squaredGradients[second]! += half;
    }
    return this.links.map((link) => {
      const squaredGradient = (squaredGradients[link.first]! + squaredGradients[link.second]!) / 2;
      return { ...link, weight: link.weight / Math.sqrt(1 + squaredGradient / SHARP_GRADIENT ** 2) };
    });
  }
}
