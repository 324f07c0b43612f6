/** What Occam2D's files and program fix, for the reader and the writer alike. */
import { sum } from '../../../mt/numerics/statistics';
import type { DataType } from '../../../mt/section/data/line-data';
import type { Mesh2D } from '../../../mt/section/decks/mesh2d';

export const OCCAM_TYPE_CODES: Record<DataType, number> = {
  te_rho: 1,
  te_phase: 2,
  tipper_re: 3,
  tipper_im: 4,
  tm_rho: 5,
  tm_phase: 6,
};

/** The program reads mesh rows of 1,000 characters, and writes its parameter count with four digits. */
export const OCCAM_LIMITS = { columns: 1000, parameters: 9999, nameLength: 50 } as const;

/** Each cell of the mesh is four triangles, and each of those has a row of its own in the mesh file. */
export const TRIANGLES_PER_CELL = 4;

/** How the mesh file marks a triangle whose resistivity is free. */
export const FREE_TRIANGLE = '?';

/** A model's BINDING OFFSET is the right edge of its first brick. This is how far that lies from the mesh's left edge. */
export function firstBrickWidthM({ widthsM, layers }: Pick<Mesh2D, 'widthsM' | 'layers'>): number {
  const nColumns = layers[0]!.bricks[0];
  return sum(widthsM.slice(0, nColumns));
}
