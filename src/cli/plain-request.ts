/** Whether `ask` can turn a request into a preset, or must hand it to an assistant. */
import { customRegistry, readBuiltIns } from '../client/installation';
import { surveyContentsOf } from '../formats/contents';
import { resolveLlm } from '../llm/settings';
import { isSideFile, readRequest } from '../plan/assistant/request';
import { isWorkflow, surveysOf } from '../plan/assistant/request-config';
import { notUnderstoodError, routeByWords } from '../plan/assistant/routing';
import { listFolder } from '../store/input/list-folder';
import { usersOwnRoots } from '../store/input/roots';
import { printNotice } from './output/terminal';
import { pluginsOf } from './run-flags';

/** Whether a folder holds more than a preset would take from it by itself. */
async function needsSorting(survey: string): Promise<boolean> {
  const [folder, ...subfolders] = (await listFolder(survey, usersOwnRoots())) ?? [];
  const found = folder ? await surveyContentsOf(folder, subfolders) : [];
  return found.some(
    ({ holds, isFolder, path }) => holds !== null && (holds !== 'soundings' || (isFolder && path !== survey)),
  );
}

/** A preset does one built-in job, on surveys alone. Throws if there is no model, and the words name no one job. */
export async function isForPreset(words: string, flags: { plugin?: string[]; savePlan?: string }): Promise<boolean> {
  const { profiles } =
    (await customRegistry({ plugins: pluginsOf(flags.plugin) }, printNotice))?.listing ?? readBuiltIns();
  const { tasks, notUnderstood } = routeByWords(words, profiles);
  if (tasks.length > 1 || tasks.some(({ assistant }) => !isWorkflow(assistant))) return false;
  const { config, namesWorkflow } = readRequest(words);
  const paths = surveysOf(config);
  if (notUnderstood.length > 0) {
    const hasKey = resolveLlm().apiKey !== null;
    const isOneJob = namesWorkflow && paths.length <= 1;
    if (!isOneJob && !hasKey)
      throw notUnderstoodError(notUnderstood, 'Say it in other words, or name one with --profile.');
    if (!isOneJob || (hasKey && !profiles.every(({ name }) => isWorkflow(name)))) return false;
  }
  const hasSideFiles = paths.length > 1 && paths.some(isSideFile);
  const needSorting = hasSideFiles || (await Promise.all(paths.map(needsSorting))).includes(true);
  if (needSorting && flags.savePlan) {
    printNotice('A saved plan takes only the soundings. Give any tables with --set, as in --set qc.masks=FILE.');
  }
  return !needSorting || flags.savePlan !== undefined;
}
