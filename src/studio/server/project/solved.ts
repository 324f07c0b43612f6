/** The static shifts, or the distortion, that the plan's last run solved for. */
import { lastRecordsIn } from '../../../client/prepare/finished-run';
import type { ShiftFactors } from '../../../mt/distortion/static-shift';
import type { Inversion } from '../../../mt/model/inversion';
import type { Matrix } from '../../../mt/numerics/matrix';
import type { Products } from '../../../client/delivery/products';
import type { Records } from '../../../plan/resume/records';
import type { StepRecord } from '../../../plan/resume/reuse';
import { HAND_SHIFT_STEP } from '../../shared/steps';

export interface Solved {
  finishedAt: string;
  /** The axes of a section's two modes. Null in 3-D, where x is north. */
  strikeDeg: number | null;
  /** By station, the matrix C in Z → C Z. */
  matrices: [name: string, matrix: Matrix][];
  /** The user's shifts that the run was given. The matrices are on top of those. */
  given: ShiftFactors[];
}

function matricesOf({ shifts = [], distortions = [] }: Inversion): Solved['matrices'] {
  return [
    ...shifts.map(({ station, te, tm }): [string, Matrix] => [station, [Math.sqrt(te ?? 1), 0, 0, Math.sqrt(tm ?? 1)]]),
    ...distortions.map(({ station, matrix }): [string, Matrix] => [station, matrix]),
  ];
}

/** Every run starts by loading, and dates each step anew, also one that it reuses. */
function ofLastRun(records: Records): StepRecord[] {
  const startedAt = records.load?.finishedAt ?? '';
  return Object.values(records).filter(({ finishedAt }) => finishedAt >= startedAt);
}

/** Null if the folder holds no such result. */
export async function solvedIn(outputDir: string, open: () => Promise<Products>): Promise<Solved | null> {
  const records = ofLastRun(await lastRecordsIn(outputDir));
  for (const record of records) {
    if (record.result.status === 'failed' || !('inversion' in record.result.data)) continue;
    const products = await open();
    const [made] = await products.modelsIn(record);
    const inversion = made && (await products.read<Inversion>(made.model));
    const matrices = inversion ? matricesOf(inversion) : [];
    const isInStrikeAxes = inversion?.model.kind === 'section' && inversion.strikeDeg !== undefined;
    if (matrices.length === 0 || !(isInStrikeAxes || inversion?.distortions)) continue;
    const shifting = records.find(({ step }) => step === HAND_SHIFT_STEP);
    const given = shifting ? await products.outputOf<ShiftFactors[]>(shifting, 'shiftFactors') : [];
    return { finishedAt: record.finishedAt, strikeDeg: isInStrikeAxes ? inversion.strikeDeg! : null, matrices, given };
  }
  return null;
}
