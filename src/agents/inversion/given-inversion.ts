/** The finished inversion that an agent is given: an earlier step's, or a run's that was made elsewhere. */
import * as z from 'zod';
import type { Files } from '../../formats/solvers/files';
import type { SourceFile } from '../../formats/source-file';
import { decodeText } from '../../formats/text/text';
import type { Inversion } from '../../mt/model/inversion';
import { PlanError } from '../../plan/plan-error';
import type { ArtifactRef } from '../../plan/results/artifact';
import { mapBounded } from '../../store/concurrency';
import type { AgentContext } from '../framework/context';
import { readAnyRun } from './solvers/list';

export const runFolder = z
  .string()
  .min(1)
  .optional()
  .describe('The folder of an Occam2D or ModEM run made elsewhere, in place of a reference.');

/** Files that lie in a run's folder and that no reader needs. Some are large, or not text. */
const UNNEEDED_FILE = /\.(svg|png|csv|vtk|gz|zip|esoln|res|prm)$/i;

async function textsOf(folder: readonly SourceFile[]): Promise<Files> {
  const needed = folder.filter(({ name }) => !UNNEEDED_FILE.test(name));
  const texts = await mapBounded(needed, async (file) => decodeText(await file.read()));
  return Object.fromEntries(needed.map(({ name }, i) => [name, texts[i]!]));
}

/** The inversion behind a reference, or in the folder that the input `folderKey` names. */
export async function inversionFrom(
  context: AgentContext,
  ref: ArtifactRef | undefined,
  folderKey: string,
): Promise<Inversion> {
  const folder = context.inputFiles(folderKey);
  const hasRef = ref !== undefined;
  const hasFolder = folder.length > 0;
  if (hasRef === hasFolder) {
    throw new PlanError(
      `Give either an earlier step's inversion or ${folderKey}, and not both.`,
      'mtflow agents lists the inputs.',
    );
  }
  if (ref) return context.read<Inversion>(ref);

  const inversion = readAnyRun(await textsOf(folder));
  if (inversion) return inversion;
  throw new PlanError(
    `The folder given as ${folderKey} holds no finished iteration.`,
    'Name the folder with the inputs and the ITERnn.iter and RESPnn.resp files, or the _NLCG_nnn.rho and .dat files.',
  );
}
