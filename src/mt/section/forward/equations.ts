/**
 * −∇·(a ∇u) + i b u = 0 for one mode and frequency. In TE u is E along strike, a = 1 and b = ωμσ; in TM u is H, a = ρ and
 * b = ωμ. No flux crosses the sides, and the base sees a half-space. At the top H is uniform.
 */
import type { Arena } from '../../../kernels/arena';
import { CORNERS, STENCIL, STENCIL_SIZE, type CellLoads, type GridSystem } from '../../../kernels/kernels';
import { add, mul, scale, type Complex } from '../../numerics/complex';
import { MU0 } from '../../tensor/impedance';
import { ELEMENT_SIZE, type Elements } from './elements';
import type { Ground } from './ground';

export type SectionMode = 'te' | 'tm';

/** A node and its weight in a sum over nodes. */
export type Term = [column: number, row: number, weight: Complex];

/** Each pair of a cell's corners, and which entry of the first's stencil that is. */
const CORNER_PAIRS = [
  [0, 0, STENCIL.self],
  [0, 1, STENCIL.down],
  [0, 2, STENCIL.right],
  [0, 3, STENCIL.rightDown],
  [1, 1, STENCIL.self],
  [1, 2, STENCIL.rightUp],
  [1, 3, STENCIL.right],
  [2, 2, STENCIL.self],
  [2, 3, STENCIL.down],
  [3, 3, STENCIL.self],
] as const;

/** Where each is in a cell's matrix. */
const PAIR_ENTRIES = CORNER_PAIRS.map(([i, j]) => i * CORNERS + j);

export const complexAt = (values: Float64Array, index: number): Complex => [values[2 * index]!, values[2 * index + 1]!];

export function addAt(values: Float64Array, index: number, [re, im]: Complex): void {
  values[2 * index]! += re;
  values[2 * index + 1]! += im;
}

export class Equations {
  readonly nColumns: number;
  readonly nRows: number;
  /** Among the rows that are solved for. */
  readonly groundRow: number;
  /** In TM the top row of nodes is given, and no source moves it. */
  readonly hasFixedTop: boolean;
  readonly omegaMu: number;
  private readonly nSkippedRows: number;

  constructor(
    readonly elements: Elements,
    private readonly ground: Ground,
    readonly mode: SectionMode,
    frequency: number,
  ) {
    this.hasFixedTop = mode === 'tm';
    this.nSkippedRows = mode === 'tm' && !elements.mesh.sea ? elements.groundRow : 0;
    this.groundRow = elements.groundRow - this.nSkippedRows;
    this.nColumns = elements.mesh.yM.length;
    this.nRows = this.groundRow + ground.nLayersAt(frequency) + 1;
    this.omegaMu = 2 * Math.PI * frequency * MU0;
  }

  /** The matrix, not yet factored, and the sources of the plane wave. */
  assemble(arena: Arena): { system: GridSystem; sources: Float64Array } {
    const { nColumns, nRows } = this;
    const stencils = arena.complex(nColumns * nRows * STENCIL_SIZE);
    const sources = arena.complex(nColumns * nRows);
    for (let column = 0; column < nColumns - 1; column++) {
      this.addCells(stencils, column);
      this.addBase(stencils, column);
    }
    if (this.hasFixedTop) this.fixTop(stencils, sources);
    else this.driveTop(sources);
    return { system: { nColumns, nRows, stencils, inverses: arena.complex(nColumns * nRows * nRows) }, sources };
  }

  /**
   * The ground's part of the equation of a node on it. Summed over a field, that is the flux a ∂u/∂n up through the
   * node's share of the surface, to a higher order than any difference (Carey 1982, CMAME 35, 1).
   */
  surfaceFluxTerms(column: number): Term[] {
    const { stiffness, mass } = this.elements;
    const terms: Term[] = [];
    for (const [cellColumn, ownCorner] of [
      [column - 1, 2],
      [column, 0],
    ] as const) {
      const cell = this.cellAt(cellColumn, this.groundRow);
      for (let corner = 0; corner < CORNERS; corner++) {
        const entry = cell * ELEMENT_SIZE + ownCorner * CORNERS + corner;
        const weight: Complex = [this.a(cell) * stiffness[entry]!, this.b(cell) * mass[entry]!];
        terms.push([cellColumn + Math.floor(corner / 2), this.groundRow + (corner % 2), weight]);
      }
    }
    return terms;
  }

  /** For each cell in the ground, the derivative of its matrix by its log10 ρ, times the field. */
  loadsOf(field: Float64Array, arena: Arena): CellLoads {
    const { nColumns, nRows, groundRow } = this;
    const nLayers = nRows - 1 - groundRow;
    const values = arena.complex((nColumns - 1) * nLayers * CORNERS);
    for (let column = 0; column < nColumns - 1; column++) {
      for (let layer = 0; layer < nLayers; layer++) {
        this.setCellLoads(values, (column * nLayers + layer) * CORNERS, field, column, groundRow + layer);
      }
      this.addBaseLoads(values, ((column + 1) * nLayers - 1) * CORNERS, field, column);
    }
    return { values, nRows, firstRow: groundRow };
  }

  private cellAt(column: number, row: number): number {
    return column * this.elements.nCellRows + this.nSkippedRows + row;
  }

  private a(cell: number): number {
    return this.mode === 'te' ? 1 : 1 / this.ground.conductivities[cell]!;
  }

  private b(cell: number): number {
    return this.mode === 'te' ? this.omegaMu * this.ground.conductivities[cell]! : this.omegaMu;
  }

  private widthM(column: number): number {
    const { yM } = this.elements.mesh;
    return yM[column + 1]! - yM[column]!;
  }

  private entryAt(column: number, row: number, kind: number): number {
    return (column * this.nRows + row) * STENCIL_SIZE + kind;
  }

  private addCells(stencils: Float64Array, column: number): void {
    const { stiffness, mass } = this.elements;
    const places = CORNER_PAIRS.map(([i, , kind]) => 2 * this.entryAt(column + Math.floor(i / 2), i % 2, kind));
    for (let row = 0; row < this.nRows - 1; row++) {
      const cell = this.cellAt(column, row);
      const a = this.a(cell);
      const b = this.b(cell);
      for (let pair = 0; pair < places.length; pair++) {
        const entry = cell * ELEMENT_SIZE + PAIR_ENTRIES[pair]!;
        const at = places[pair]! + 2 * row * STENCIL_SIZE;
        stencils[at]! += a * stiffness[entry]!;
        stencils[at + 1]! += b * mass[entry]!;
      }
    }
  }

  /** Below the base a ∂u/∂z = −√(i a b) u. This is that root times ∫ φᵢ φⱼ along a cell's base, for i ≠ j. */
  private baseEntry(column: number): Complex {
    const cell = this.cellAt(column, this.nRows - 2);
    const part = (Math.sqrt((this.a(cell) * this.b(cell)) / 2) * this.widthM(column)) / 6;
    return [part, part];
  }

  private addBase(stencils: Float64Array, column: number): void {
    const row = this.nRows - 1;
    const entry = this.baseEntry(column);
    addAt(stencils, this.entryAt(column, row, STENCIL.right), entry);
    addAt(stencils, this.entryAt(column, row, STENCIL.self), scale(entry, 2));
    addAt(stencils, this.entryAt(column + 1, row, STENCIL.self), scale(entry, 2));
  }

  private driveTop(sources: Float64Array): void {
    for (let column = 0; column < this.nColumns - 1; column++) {
      const share: Complex = [this.widthM(column) / 2, 0];
      addAt(sources, column * this.nRows, share);
      addAt(sources, (column + 1) * this.nRows, share);
    }
  }

  /** The top nodes are 1, so their entries for the row below become its sources. */
  private fixTop(stencils: Float64Array, sources: Float64Array): void {
    const moveToSource = (entry: number, column: number) => {
      addAt(sources, column * this.nRows + 1, scale(complexAt(stencils, entry), -1));
      stencils.set([0, 0], 2 * entry);
    };
    for (let column = 0; column < this.nColumns; column++) {
      moveToSource(this.entryAt(column, 0, STENCIL.down), column);
      moveToSource(this.entryAt(column, 1, STENCIL.rightUp), column);
      if (column + 1 < this.nColumns) moveToSource(this.entryAt(column, 0, STENCIL.rightDown), column + 1);
      stencils.set([0, 0], 2 * this.entryAt(column, 0, STENCIL.right));
      stencils.set([1, 0], 2 * this.entryAt(column, 0, STENCIL.self));
      addAt(sources, column * this.nRows, [1, 0]);
    }
  }

  /** The derivative is a times the stiffness in TM, and −i b times the mass in TE. */
  private setCellLoads(loads: Float64Array, first: number, field: Float64Array, column: number, row: number): void {
    const isTe = this.mode === 'te';
    const cell = this.cellAt(column, row);
    const matrix = isTe ? this.elements.mass : this.elements.stiffness;
    const factor = Math.LN10 * (isTe ? this.b(cell) : this.a(cell));
    const left = 2 * (column * this.nRows + row);
    const right = left + 2 * this.nRows;
    for (let corner = 0; corner < CORNERS; corner++) {
      const entry = cell * ELEMENT_SIZE + corner * CORNERS;
      const w0 = factor * matrix[entry]!;
      const w1 = factor * matrix[entry + 1]!;
      const w2 = factor * matrix[entry + 2]!;
      const w3 = factor * matrix[entry + 3]!;
      const re = w0 * field[left]! + w1 * field[left + 2]! + w2 * field[right]! + w3 * field[right + 2]!;
      const im = w0 * field[left + 1]! + w1 * field[left + 3]! + w2 * field[right + 1]! + w3 * field[right + 3]!;
      loads[2 * (first + corner)] = isTe ? im : re;
      loads[2 * (first + corner) + 1] = isTe ? -re : im;
    }
  }

  /** The base's entry goes as the root of σ in TE, and of ρ in TM. */
  private addBaseLoads(loads: Float64Array, first: number, field: Float64Array, column: number): void {
    const power = this.mode === 'te' ? -0.5 : 0.5;
    const derivative = scale(this.baseEntry(column), power * Math.LN10);
    const left = complexAt(field, (column + 1) * this.nRows - 1);
    const right = complexAt(field, (column + 2) * this.nRows - 1);
    addAt(loads, first + 1, mul(derivative, add(scale(left, 2), right)));
    addAt(loads, first + 3, mul(derivative, add(left, scale(right, 2))));
  }
}
