/** What a person should know of a run before using it: that it failed, what to review, and what has been edited since. */
import { useQuery } from '@tanstack/react-query';
import { CircleAlert, History } from 'lucide-react';
import { use, useSyncExternalStore } from 'react';
import type { Timeline, TimelineStep } from '../../../client/observe/timeline';
import { asWarning } from '../../../mt/finding';
import { pointerTo } from '../../../plan/protocol/requests';
import { api, bodyOf } from '../api';
import { Problem } from '../controls/states';
import { EditorContext } from '../editing/use-editor';
import { inPageWords } from '../page-words';
import { addressOf } from '../shell/place';

function Failure({ run: { steps, ending } }: { run: Timeline }) {
  const step = steps.find(({ state, error }) => state === 'failed' && error && ending?.error?.includes(error));
  const { error, errorFixHint: hint } = step ?? ending ?? {};
  return <Problem error={{ message: `${step ? `The step ${step.name}` : 'The run'} failed. ${error}`, hint }} />;
}

/** A step that asks for a review and gives no doubt has its warnings, or else its summary, as the reason. */
function reasonsOf({ state, doubts = [], warnings = [], error, summary = '', cancelled }: TimelineStep): string[] {
  if (state === 'failed') return [cancelled ? 'It was cancelled.' : `It failed. ${error ?? summary}`];
  if (state !== 'needs_review') return [];
  return [doubts.map(asWarning), warnings].find((reasons) => reasons.length > 0) ?? [summary];
}

function ToReview({ run, isOpen }: { run: Timeline; isOpen: boolean }) {
  const steps = run.steps.filter((step) => !step.replacedBy && reasonsOf(step).length > 0);
  return (
    <details className="notice review" open={isOpen}>
      <summary>
        <CircleAlert /> <strong>To review:</strong> {steps.map(({ name }) => name).join(', ') || run.ending?.summary}
      </summary>
      <ul>
        {steps.flatMap((step) =>
          reasonsOf(step).map((reason, i) => (
            <li key={`${step.name} ${i}`}>
              <b>{step.child ? <a href={addressOf(step.child)}>{step.name}</a> : step.name}</b> {inPageWords(reason)}
            </li>
          )),
        )}
        {steps.length === 0 && run.ending?.warnings.map((warning, i) => <li key={i}>{inPageWords(warning)}</li>)}
      </ul>
    </details>
  );
}

const NO_STORE = { subscribe: () => () => undefined, getState: () => null };

function Outdated({ run }: { run: Timeline }) {
  const store = use(EditorContext)?.store ?? NO_STORE;
  const revision = useSyncExternalStore(store.subscribe, () => store.getState()?.saved.revision);
  const { data: changes = [] } = useQuery({
    queryKey: ['changes', run.runId, run.isOpen, revision],
    queryFn: () => bodyOf(api.runs.changes.$get({ query: pointerTo(run) })),
    staleTime: 0,
  });
  if (changes.length === 0) return null;
  return (
    <p className="notice review" role="status" aria-label="Outdated">
      <History />
      <span>
        <strong>Outdated.</strong> Since this run you have changed {changes.join(', ')}.{' '}
        <a href={addressOf({ screen: 'plan' })}>Run the plan</a> to see what that does.
      </span>
    </p>
  );
}

/** With `isBrief`, what to review is folded away. */
export function Verdict({ run, isBrief = false }: { run: Timeline; isBrief?: boolean }) {
  return (
    <div className="verdict">
      {run.state === 'failed' && <Failure run={run} />}
      {run.state === 'needs_review' && <ToReview run={run} isOpen={!isBrief} />}
      <Outdated run={run} />
    </div>
  );
}
