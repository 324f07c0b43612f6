import { progressWords } from '../../../plan/protocol/messages';
import { Bot } from 'lucide-react';
import type { Timeline, TimelineStep } from '../../../client/observe/timeline';
import { lookText } from '../../../plan/assistant/rules';
import type { DatedDecision } from '../../../plan/resume/history';
import { Warnings } from '../controls/states';
import { inPageWords } from '../page-words';
import { addressOf } from '../shell/place';
import { costText, elapsedText, valueText } from '../words';
import { StateMark } from './state-mark';

function Step({ step }: { step: TimelineStep }) {
  const { name, child, progress, reused, reason, elapsedSeconds, costEstimateUsd, error } = step;
  return (
    <li>
      <StateMark state={step.cancelled ? 'cancelled' : step.state} />
      <div className="grow">
        <p className="row">
          <b>{child ? <a href={addressOf(child)}>{name}</a> : name}</b>
          {reused && <span className="badge reuse">reused</span>}
          {step.replacedBy && <span className="badge">replaced by {step.replacedBy}</span>}
          <span className="grow muted small">{reason}</span>
          {!reused && Boolean(costEstimateUsd) && <span className="muted small">{costText(costEstimateUsd!)}</span>}
          {!reused && elapsedSeconds !== undefined && (
            <span className="muted small">{elapsedText(elapsedSeconds)}</span>
          )}
        </p>
        <p>{inPageWords(error ?? (progress ? progressWords(progress) : step.summary) ?? '')}</p>
        {error && <p className="muted">{inPageWords(step.errorFixHint ?? '')}</p>}
        {progress?.total !== undefined && (
          <progress aria-label={`Progress of ${name}`} value={progress.done} max={progress.total} />
        )}
        {step.llmInterpretation && <blockquote>{step.llmInterpretation}</blockquote>}
        <Warnings warnings={step.warnings ?? []} />
      </div>
    </li>
  );
}

function choiceText({ choice }: DatedDecision): string {
  if (choice.kind === 'question') return `asks: ${choice.question}`;
  if (choice.kind === 'look') return `looks at ${lookText(choice)}`;
  if (choice.kind !== 'tool') return { finish: 'finishes', blocked: 'cannot go on', error: 'has failed' }[choice.kind];
  const hasOptions = Object.keys(choice.options).length > 0;
  return `chooses ${choice.tool}${hasOptions ? ` with ${valueText(choice.options)}` : ''}`;
}

function Decision({ decision }: { decision: DatedDecision }) {
  const { by, reason, warnings, costEstimateUsd } = decision;
  return (
    <li className="decision">
      <Bot />
      <div className="grow">
        <p className="row spread">
          <span>
            {by === 'model' ? 'The model' : 'The assistant'} {choiceText(decision)}
          </span>
          {by === 'model' && <span className="small">{costText(costEstimateUsd)}</span>}
        </p>
        <p className="small">{reason}</p>
        <Warnings warnings={warnings} />
      </div>
    </li>
  );
}

/** The steps in their order, each after the decisions that were made before it ended. */
export function Steps({ run: { steps, decisions } }: { run: Timeline }) {
  const stepAfter = ({ madeAt }: DatedDecision) =>
    steps.find(({ finishedAt, state }) =>
      finishedAt ? finishedAt >= madeAt : state === 'running' || state === 'waiting',
    );
  const decisionsBefore = (step: TimelineStep | undefined) =>
    decisions.flatMap((decision, i) => (stepAfter(decision) === step ? <Decision key={i} decision={decision} /> : []));
  return (
    <ol className="timeline" aria-label="Timeline">
      {steps.flatMap((step) => [...decisionsBefore(step), <Step key={`step ${step.name}`} step={step} />])}
      {decisionsBefore(undefined)}
    </ol>
  );
}
