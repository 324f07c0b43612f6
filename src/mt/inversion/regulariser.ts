/**
 * What makes one model less likely than another: differences between neighbouring cells, departures from the reference,
 * and distortion. The constants are judgements, made on seeded earths; docs/invert2d.md says which.
 */
import { max } from 'd3-array';
import { BandMatrix } from '../numerics/banded';
import { dot } from '../numerics/matrix';
import { robustDeviation, sum } from '../numerics/statistics';
import type { Parameters } from './parameters';

/** What a mesh gives the regulariser. */
export interface Smoothing {
  links: readonly Link[];
  /** Each cell's weight on its squared departure from the reference. */
  pulls: readonly number[];
  boundaries: 'smooth' | 'sharp';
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

/** Two neighbouring cells, the first before the second. */
export interface Link {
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

export class Regulariser {
  private readonly links: Link[];
  private readonly nCells: number;

  /** Nothing is smoothed across the edge of a cell that is fixed. */
  constructor(
    private readonly smoothing: Smoothing,
    private readonly parameters: Parameters,
  ) {
    const { reference, fixed } = parameters;
    this.nCells = reference.length;
    this.links = smoothing.links.filter(({ first, second }) => !fixed.has(first) && !fixed.has(second));
  }

  /** The same measure for smooth and for sharp boundaries. */
  roughness(unknowns: Float64Array): number {
    return sumOfSquares(this.links, unknowns);
  }

  /** The quadratic penalty that stands for the true one near these unknowns (iteratively reweighted least squares). */
  penaltyAround(unknowns: Float64Array): Penalty {
    const links = this.smoothing.boundaries === 'sharp' ? this.sharpenedLinks(unknowns) : this.links;
    const { solved, measured } = this.parameters.distortion;
    const spread = robustDeviation([...solved].map((index) => unknowns[this.nCells + index]!)) || 0;
    const wildShift = Math.max(SHIFT.leastSize, SHIFT.sizePerSpread * spread);
    const diagonal = unknowns.map((value, i) =>
      i < this.nCells ? this.smoothing.pulls[i]! : SHIFT.weight / (1 + (value / wildShift) ** 2),
    );
    const bandwidth = max(links, ({ first, second }) => second - first) ?? 0;
    const matrix = new BandMatrix(unknowns.length, bandwidth);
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
