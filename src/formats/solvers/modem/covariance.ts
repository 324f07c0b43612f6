/** The covariance file: how a model is smoothed, and which of its cells are air or sea, and so fixed. */
import { gridShape, type Edges } from '../../../mt/model/grid';
import type { Model } from '../../../mt/model/model';
import { range, repeated } from '../../../mt/numerics/arrays';
import type { Mesh3D } from '../../../mt/volume/mesh3d';
import type { Material } from '../../../mt/volume/terrain/terrain';
import { joinLines } from '../../text/output';
import type { TextFile } from '../../text/text';
import { LineReader } from '../line-reader';

/** The program skips this many lines at the top. */
const HEADER_LINES = 16;
const HEADER = new RegExp(`^(?:[^\\n]*\\n){${HEADER_LINES}}`);

const MASKS: Record<Material, number> = { air: 0, ground: 1, sea: 9 };

/** Counts cells from the south-west top corner. */
export type MaterialAt = (ix: number, iy: number, iz: number) => Material;

/** Each block is its first and last layer, then rows from north to south. Layers that are alike share one. */
function maskBlocks({ xWidthsM, yWidthsM, heightsM }: Mesh3D, materialAt: MaterialAt): string[] {
  const blocks: { first: number; last: number; rows: string }[] = [];
  for (const iz of heightsM.keys()) {
    const southToNorth = xWidthsM.map((_, ix) => yWidthsM.map((_, iy) => MASKS[materialAt(ix, iy, iz)]).join(' '));
    const rows = southToNorth.reverse().join('\n');
    const previous = blocks.at(-1);
    if (previous?.rows === rows) previous.last++;
    else blocks.push({ first: iz + 1, last: iz + 1, rows });
  }
  return blocks.flatMap(({ first, last, rows }) => [`${first} ${last}`, rows]);
}

export function writeCovariance(mesh: Mesh3D, smoothing: number, materialAt: MaterialAt): string {
  const { xWidthsM, yWidthsM, heightsM } = mesh;
  const comments = [
    `| mtflow model covariance. ModEM skips these ${HEADER_LINES} lines.`,
    '| Below: cell counts; smoothing in x and y by layer, and in z; passes; exceptions; the mask.',
  ];
  const smoothingByLayer = repeated(smoothing, heightsM.length).join(' ');
  return joinLines([
    ...comments,
    ...repeated('|', HEADER_LINES - comments.length),
    `${xWidthsM.length} ${yWidthsM.length} ${heightsM.length}`,
    smoothingByLayer, // In x.
    smoothingByLayer, // In y.
    `${smoothing}`, // In z.
    '1', // Passes of the smoother.
    '0', // Exceptions to it.
    ...maskBlocks(mesh, materialAt),
  ]);
}

/** The header's line ends stay, so that an error names the right line. */
const readerOf = ({ name, text }: TextFile) =>
  new LineReader({ name, text: text.replace(HEADER, '\n'.repeat(HEADER_LINES)) });

export function isCovarianceOf(source: TextFile, mesh: Edges): boolean {
  const { nx, ny, nz } = gridShape(mesh);
  return readerOf(source).numbers(3, 'the cell counts').join() === [nx, ny, nz].join();
}

/** The mask of each of a model's cells, in the model's order. The file must be for that model. */
export function readMasks(source: TextFile, mesh: Edges): number[] {
  const reader = readerOf(source);
  const { nx, ny, nz } = gridShape(mesh);
  reader.numbers(3, 'the cell counts');
  for (const count of [nz, nz, 1, 1]) reader.numbers(count, 'the smoothing');
  const [nExceptions] = reader.numbers(1, 'the number of exceptions');
  for (let i = 0; i < nExceptions!; i++) reader.numbers(3, 'the exceptions');

  const masks = repeated(MASKS.ground, nx * ny * nz);
  while (!reader.atEnd()) {
    const [first = 0, last = 0] = reader.numbers(2, "a mask's layers");
    if (first < 1 || last > nz) throw reader.error(`a mask is for layers ${first} to ${last}, of ${nz}.`);
    for (const ix of range(nx).reverse()) {
      const row = reader.numbers(ny, 'a mask');
      for (let iz = first - 1; iz < last; iz++) masks.splice((iz * nx + ix) * ny, ny, ...row);
    }
  }
  return masks;
}

export const hasSameAir = (model: Model, masks: readonly number[]): boolean =>
  model.log10Rho.every((value, index) => Number.isNaN(value) === (masks[index] === MASKS.air));

/** Sea water has about 0.3 ohm·m, and hardly any ground under 0.4. */
const SEA_WATER_LOG10_RHO = Math.log10(0.4);

/** Whether the first layer under the air is as conductive as sea water anywhere. */
export function mayHaveSea({ mesh, log10Rho }: Model): boolean {
  const { nx, ny } = gridShape(mesh);
  const isAtSurface = (index: number) => index < nx * ny || Number.isNaN(log10Rho[index - nx * ny]);
  return log10Rho.some((value, index) => value < SEA_WATER_LOG10_RHO && isAtSurface(index));
}

/** The mask for sea is also used to fix rock of known resistivity. Sea water is under this, and lies on top. */
const MAX_SEA_LOG10_RHO = 1;

/** The model with no value in its air and sea, and with the sea's level if it has one. */
export function withoutAirAndSea(model: Model, masks: readonly number[]): Model {
  const { nx, ny } = gridShape(model.mesh);
  const log10Rho = model.log10Rho.slice();
  let seaLevelZM: number | undefined;
  for (const [index, value] of log10Rho.entries()) {
    const isOpenAbove = index < nx * ny || Number.isNaN(log10Rho[index - nx * ny]);
    if (Number.isNaN(value) || !isOpenAbove) continue;
    const isSea = masks[index] === MASKS.sea && value < MAX_SEA_LOG10_RHO;
    if (isSea) seaLevelZM ??= model.mesh.zEdgesM[Math.floor(index / (nx * ny))]!;
    if (isSea || masks[index] === MASKS.air) log10Rho[index] = NaN;
  }
  return { ...model, log10Rho, seaLevelZM };
}
