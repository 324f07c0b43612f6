/** A sweep's child runs. Each starts once the runs whose steps it takes have ended. */
import type { Sweep } from '../src/plan/protocol/messages';
import { noteOn, type ChildResult } from '../src/plan/results/child-result';
import { AgentResult } from '../src/plan/results/result';
import { requestFor, reuseFor, type SweepRun } from '../src/plan/sweep/layout';
import { runChild, showEnd } from './run/children';
import type { Execution } from './run/execution';
import { runConcurrently } from './run/schedule';

/** By the run's name. */
export type Results = ReadonlyMap<string, ChildResult>;

/** What becomes of a run whose shared steps were cancelled or refused, and so left nothing to go on from. */
function neverStarted(source: string, { error, errorFixHint, errorCode }: ChildResult): ChildResult {
  return { ...AgentResult.failed(`It needs the run '${source}'. ${error}`, { hint: errorFixHint }), errorCode };
}

export async function runVariants(sweep: Sweep, execution: Execution): Promise<Results> {
  const { layout, child, concurrency } = sweep;
  const results = new Map<string, ChildResult>();

  async function resultOf(run: SweepRun): Promise<ChildResult> {
    const { name, after } = run;
    const lost = after.find((source) => !results.get(source)!.stepRecords);
    if (lost !== undefined) {
      const result = neverStarted(lost, results.get(lost)!);
      showEnd({ name }, result, execution);
      return result;
    }
    const shared = after.map((source) => results.get(source)!.stepRecords!);
    const request = { ...requestFor(run, child), shared, ...reuseFor(run, sweep) };
    const sharedLine = (result: ChildResult) => (result.status === 'failed' ? noteOn(result) : run.steps.join(', '));
    const lineFor = layout.variants.includes(run) ? noteOn : sharedLine;
    return runChild({ name, type: 'coordinate', request, lineFor }, execution);
  }

  const isReady = ({ after }: SweepRun) => after.every((source) => results.has(source));
  await runConcurrently([...layout.shared, ...layout.variants], { concurrency, isReady }, async (run) => {
    results.set(run.name, await resultOf(run));
    return 'continue';
  });
  return results;
}
