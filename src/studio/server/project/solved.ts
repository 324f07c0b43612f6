/** The static shifts, or the distortion, that the plan's last run solved for. */
import { lastRecordsIn } from '../../../client/prepare/finished-run';
import type { Inversion } from '../../../mt/model/inversion';
import type { Matrix } from '../../../mt/numerics/matrix';
import type { Products } from '../../../client/delivery/products';

export interface Solved {
  finishedAt: string;
  /** The axes of a section's two modes. Null in 3-D, where x is north. */
  strikeDeg: number | null;
  /** By station, the matrix C in Z → C Z. */
  matrices: [name: string, matrix: Matrix][];
}

function matricesOf({ shifts = [], distortions = [] }: Inversion): Solved['matrices'] {
  return [
    ...shifts.map(({ station, te, tm }): [string, Matrix] => [station, [Math.sqrt(te ?? 1), 0, 0, Math.sqrt(tm ?? 1)]]),
    ...distortions.map(({ station, matrix }): [string, Matrix] => [station, matrix]),
  ];
}

/** Null if the folder holds no such result. */
export async function solvedIn(outputDir: string, open: () => Promise<Products>): Promise<Solved | null> {
  for (const record of Object.values(await lastRecordsIn(outputDir))) {
    if (record.result.status === 'failed' || !('inversion' in record.result.data)) continue;
    const products = await open();
    const [made] = await products.modelsIn(record);
    const inversion = made && (await products.read<Inversion>(made.model));
    const matrices = inversion ? matricesOf(inversion) : [];
    const isInStrikeAxes = inversion?.model.kind === 'section' && inversion.strikeDeg !== undefined;
    if (matrices.length === 0 || !(isInStrikeAxes || inversion?.distortions)) continue;
    return { finishedAt: record.finishedAt, strikeDeg: isInStrikeAxes ? inversion.strikeDeg! : null, matrices };
  }
  return null;
}
