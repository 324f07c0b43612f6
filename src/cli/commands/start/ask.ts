import { readFileSync, writeFileSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { stringify } from 'yaml';
import { readBuiltIns } from '../../../client/installation';
import { prepareAssist, type AssistSpec } from '../../../client/prepare/assist';
import { prepareBatch } from '../../../client/prepare/batch';
import { prepareRun } from '../../../client/prepare/run';
import { decodeText } from '../../../formats/text/text';
import { resolveLlm } from '../../../llm/settings';
import { readRequest } from '../../../plan/assistant/request';
import { presetConfigOf, surveysOf, type RequestConfig } from '../../../plan/assistant/request-config';
import { notUnderstoodError } from '../../../plan/assistant/routing';
import { resolvePlan } from '../../../plan/definition/catalogue';
import { PlanError } from '../../../plan/plan-error';
import type { Preview } from '../../../plan/results/preview';
import { formatCost, type RunResult } from '../../../plan/results/result';
import { EXIT } from '../../exit';
import { launchAndShow } from '../../follow-run';
import { printPreview } from '../../output/results';
import { printNotice } from '../../output/terminal';
import { settingsText } from '../../output/waiting';
import { isForPreset } from '../../plain-request';
import { canPrompt, isYes, prompt } from '../../prompt';
import { specOf, type RunFlags } from '../../run-flags';
import { previewOf } from './run';

interface AskFlags extends RunFlags {
  yes?: boolean;
  savePlan?: string;
  agent?: boolean;
  profile?: string;
  skill?: string[];
  maxCalls?: number;
  maxRecoveries?: number;
  changes?: AssistSpec['changes'];
}

interface Reading {
  understood: RequestConfig;
  notUnderstood: string[];
  spentUsd: number;
}

/** Says what it does not understand. */
function readByPatterns(request: string): Reading {
  const { config, unread } = readRequest(request);
  for (const part of unread) printNotice(`Not understood: "${part}".`);
  return { understood: config, notUnderstood: unread, spentUsd: 0 };
}

/** In a one-step run of its own, so that the call is budgeted and recorded like any other. */
async function readByModel(request: string, budgetUsd: number | undefined): Promise<Reading> {
  const { launchAndWait } = await import('../../../client/api/run-plan');
  const plan = { name: 'ask', steps: [{ name: 'parse', agent: 'ContextInputAgent', input: {}, options: { request } }] };
  const outputDir = await mkdtemp(path.join(tmpdir(), 'mtflow-ask-'));
  let result: RunResult;
  try {
    const prepared = await prepareRun({ plan, outputDir, budgetUsd });
    result = (await launchAndWait(prepared.request, { onNotice: printNotice })) as RunResult;
  } finally {
    await rm(outputDir, { recursive: true });
  }
  if (result.error) throw new PlanError(result.error, result.errorFixHint ?? '');
  for (const warning of result.warnings) printNotice(warning);
  const { parsedBy, config, notUnderstood } = result.data.parse!.data;
  printNotice(`Read by ${String(parsedBy)} (${formatCost(result.costEstimateUsd)}).`);
  return {
    understood: config as RequestConfig,
    notUnderstood: notUnderstood as string[],
    spentUsd: result.costEstimateUsd ?? 0,
  };
}

function savePlan(file: string, preset: string, config: Record<string, unknown>): void {
  const plan = resolvePlan(preset, readBuiltIns().presets);
  writeFileSync(file, stringify({ ...plan, config: { ...plan.config, ...config } }), { flag: 'wx' });
  printNotice(`Saved the plan as ${file}.`);
}

async function isConfirmed(flags: AskFlags): Promise<boolean> {
  if (flags.yes) return true;
  if (canPrompt()) return prompt('Run it? [y/N] ', isYes);
  throw new PlanError(
    'There is no terminal on which to confirm the plan.',
    'Add --yes to run it, or --dry-run only to see it.',
  );
}

/** The request chooses a preset and its settings, which are shown before they run. */
async function askForPreset(words: string, flags: AskFlags): Promise<number> {
  const reading = resolveLlm().apiKey ? await readByModel(words, flags.budget) : readByPatterns(words);
  const { understood, notUnderstood, spentUsd } = reading;
  if (notUnderstood.length > 0 && flags.yes && !flags.dryRun) {
    throw notUnderstoodError(notUnderstood, 'Say it in other words, or leave out --yes to see the plan and decide.');
  }
  const given = specOf(flags);
  const config = { ...presetConfigOf(understood, words), ...given.config };
  if (config.path === undefined) {
    throw new PlanError(
      'The request names no data.',
      'Give a path, in quotes if it has spaces: mtflow ask "QC the files in ./edi".',
    );
  }
  const spec = {
    ...given,
    plan: understood.workflow,
    config,
    outputDir: flags.out ?? understood.outputDir ?? undefined,
    budgetUsd: flags.budget === undefined ? undefined : Math.max(0, flags.budget - spentUsd),
  };
  const surveys = surveysOf(understood);
  const isBatch = surveys.length > 1;
  const prepared = await (isBatch ? prepareBatch({ ...spec, surveys }, printNotice) : prepareRun(spec, printNotice));
  const { request } = prepared;

  const settings = { ...config, path: isBatch ? surveys : config.path, outputDir: request.outputDir };
  printNotice(`Understood: ${understood.workflow}, with ${settingsText(settings)}`);
  if (flags.savePlan) savePlan(flags.savePlan, understood.workflow, config);
  const preview = previewOf(prepared, flags);
  if (flags.dryRun) return printPreview(preview, flags);
  printNotice(preview.data.plan);
  return (await isConfirmed(flags)) ? launchAndShow(request, flags) : EXIT.ok;
}

/** Its worker reads the request and sorts the survey's folder, so the route comes from a dry run. */
async function showRoute(spec: AssistSpec, { taskQueue }: AskFlags): Promise<void> {
  const { launchAndWait } = await import('../../../client/api/run-plan');
  const outcome = await launchAndWait(await prepareAssist({ ...spec, dryRun: true }), { taskQueue });
  if (outcome.error) throw new PlanError(outcome.error, outcome.errorFixHint ?? '');
  printNotice(`${(outcome as Preview).data.plan}\nCorrect an input with --set ROLE=PATH, or --set ROLE=null for none.`);
}

/** The assistant chooses one step at a time. */
async function askAssistant(words: string, flags: AskFlags): Promise<number> {
  if (flags.savePlan) {
    throw new PlanError(
      'The assistant has no plan until it has run.',
      'Leave out --save-plan: it saves what it did as OUT/assistant/plan.json.',
    );
  }
  const skills = (flags.skill ?? []).map((file) => decodeText(readFileSync(file)));
  const { profile, maxCalls: maxToolCalls, maxRecoveries, changes = flags.yes ? 'allow' : undefined } = flags;
  const spec = { ...specOf(flags), request: words, profile, skills, maxToolCalls, maxRecoveries, changes };
  const request = await prepareAssist(spec, printNotice);
  if (flags.dryRun) return launchAndShow(request, flags);
  await showRoute(spec, flags);
  // Whoever names the assistant in a script has nobody to confirm it.
  const isScripted = namesAssistant(flags) && !canPrompt();
  return isScripted || (await isConfirmed(flags)) ? launchAndShow(request, flags) : EXIT.ok;
}

const namesAssistant = ({ agent, profile }: AskFlags): boolean => Boolean(agent ?? profile);

export default async function ask(words: string, flags: AskFlags): Promise<number> {
  const isPlain = !namesAssistant(flags) && (await isForPreset(words, flags));
  return isPlain ? askForPreset(words, flags) : askAssistant(words, flags);
}
