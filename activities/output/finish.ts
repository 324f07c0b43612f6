import type { EndingReply, RunEnding } from '../../src/plan/protocol/messages';
import { latestRecords, type FinishedStep } from '../../src/plan/resume/records';
import { priorRecords } from '../begin/earlier-runs';
import type { Environment } from '../environment';
import { missingProducts } from './acceptance';
import { restoreChildFolders } from './child-folders';
import { openOutput } from './run-output';

/** How the result changes if a product that was asked for is missing. */
async function checkAcceptance(ending: RunEnding, { store }: Environment): Promise<Partial<EndingReply>> {
  if (ending.result.status === 'failed') return {};
  const missing = await missingProducts(ending.acceptance, ending.records, store);
  if (missing.length === 0) return {};
  const error = `The run did not produce ${missing.join(', ')}.`;
  const errorFixHint = "See the steps' warnings, or correct the acceptance list.";
  return { status: 'failed', summary: error, error, errorFixHint };
}

function finishedStepsOf({ records, decisions = {} }: RunEnding): FinishedStep[] {
  return records.map((record) => {
    const decision = decisions[record.step];
    return { record, reused: decision?.action === 'reuse', reason: decision?.reason };
  });
}

/** Checks the products that were asked for, writes workflow_state.json, and lets go of the output folder. */
export async function finish(ending: RunEnding, env: Environment): Promise<EndingReply> {
  const { settings, stepNames, records } = ending;
  const changes = await checkAcceptance(ending, env);
  const reply: EndingReply = { ...changes, warnings: [] };
  if (ending.isChild) {
    // An assistant's plan lacks the steps that it replaced.
    const standing = records.filter(({ step }) => stepNames.includes(step));
    const results = Object.fromEntries(standing.map(({ step, result }) => [step, result]));
    reply.stepResults = await env.store.putJson(results, 'json');
    reply.stepRecords = await env.store.putJson(latestRecords(standing), 'records');
  }

  const output = await openOutput(settings, env);
  if (!output) return reply;
  reply.warnings = await output.publisher.publishEnd({
    name: settings.name,
    result: { ...ending.result, ...changes },
    stepNames,
    isPartial: settings.isPartial,
    finished: finishedStepsOf(ending),
    children: ending.children,
    earlierRecords: Object.values(await priorRecords(settings, env.store)),
  });
  reply.warnings.push(...(await restoreChildFolders(ending, env)));
  await output.release();
  return reply;
}
