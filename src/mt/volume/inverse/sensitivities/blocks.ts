/** Means of a mesh's columns over the blocks of every footprint. Each distinct block is summed once, in an atlas. */
import { pairs, range } from 'd3-array';
import type { Columns, Mapping, VolumeKernels } from '../../../../kernels/volume';
import { packEntries, type Entry } from '../../forward/mapping';
import type { Lines, VolumeMesh } from '../../mesh/volume-mesh';

/** The distinct blocks of one axis. */
export function atlasAxis(edgesM: readonly number[], footprints: readonly (readonly number[])[]) {
  const indices = new Map<string, number>();
  const means: Entry[] = [];
  function indexOf(first: number, last: number): number {
    const key = `${first} ${last}`;
    if (indices.has(key)) return indices.get(key)!;
    const coarse = indices.size;
    indices.set(key, coarse);
    for (const fine of range(first, last)) {
      means.push({ fine, coarse, weight: (edgesM[fine + 1]! - edgesM[fine]!) / (edgesM[last]! - edgesM[first]!) });
    }
    return coarse;
  }
  const picks = footprints.map((lines) => pairs(lines, indexOf).map((fine, coarse) => ({ fine, coarse, weight: 1 })));
  return { means, picks, nBlocks: indices.size };
}

const identity = (n: number): Entry[] => range(n).map((i) => ({ fine: i, coarse: i, weight: 1 }));

/** For columns of one length. */
export class Blocks {
  /** On the mesh itself. */
  readonly fine: Float32Array;
  private readonly whole: Columns;
  private readonly strips: Columns;
  private readonly atlas: Columns;
  private readonly alongX: Mapping;
  private readonly alongY: Mapping;
  private readonly picks: { mapping: Mapping; ny: number }[];

  constructor(
    private readonly kernels: VolumeKernels,
    { xEdgesM, yEdgesM }: VolumeMesh,
    footprints: readonly Lines[],
    private readonly length: number,
  ) {
    const { arena } = kernels;
    const x = atlasAxis(
      xEdgesM,
      footprints.map(({ xs }) => xs),
    );
    const y = atlasAxis(
      yEdgesM,
      footprints.map(({ ys }) => ys),
    );
    const columns = (nx: number, ny: number) => this.columnsIn(arena.take(Float32Array, nx * ny * length), ny);
    const mapping = (xs: Entry[], ys: Entry[]) => ({ xs: packEntries(arena, xs), ys: packEntries(arena, ys), length });
    const ny = yEdgesM.length - 1;
    this.whole = columns(xEdgesM.length - 1, ny);
    this.strips = columns(x.nBlocks, ny);
    this.atlas = columns(x.nBlocks, y.nBlocks);
    this.fine = this.whole.values;
    this.alongX = mapping(x.means, identity(ny));
    this.alongY = mapping(identity(x.nBlocks), y.means);
    this.picks = x.picks.map((xs, i) => ({ mapping: mapping(xs, y.picks[i]!), ny: y.picks[i]!.length }));
  }

  /** After `fine` is set, and before any `read`. */
  average(): void {
    this.clear();
    this.kernels.gather(this.strips, this.whole, this.alongX);
    this.kernels.gather(this.atlas, this.strips, this.alongY);
  }

  /** Adds a footprint's means to `values`. */
  read(footprint: number, values: Float32Array): void {
    const { mapping, ny } = this.picks[footprint]!;
    this.kernels.gather(this.columnsIn(values, ny), this.atlas, mapping);
  }

  /** The transpose is `clear`, then `add` for each footprint, and then `shareOut`, which sets `fine`. */
  clear(): void {
    this.strips.values.fill(0);
    this.atlas.values.fill(0);
  }

  add(footprint: number, values: Float32Array): void {
    const { mapping, ny } = this.picks[footprint]!;
    this.kernels.spread(this.atlas, this.columnsIn(values, ny), mapping);
  }

  shareOut(): void {
    this.fine.fill(0);
    this.kernels.spread(this.strips, this.atlas, this.alongY);
    this.kernels.spread(this.whole, this.strips, this.alongX);
  }

  private columnsIn(values: Float32Array, ny: number): Columns {
    return { values, stepX: ny * this.length, stepY: this.length };
  }
}
