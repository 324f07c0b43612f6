import { Hand } from 'lucide-react';
import { useState } from 'react';
import type { Waiting } from '../../../plan/protocol/messages';
import type { RunPointer } from '../../../plan/protocol/requests';
import { Button } from '../controls/button';
import { valueText } from '../words';
import { useSteering } from './use-steering';

interface PromptProps<Kind> {
  run: RunPointer;
  waiting: Waiting & { kind: Kind };
}

function Approval({ run, waiting: { step, fingerprint, options, problem, change, why } }: PromptProps<'approval'>) {
  const steering = useSteering(run);
  const [reason, setReason] = useState('');
  const reply = (approved: boolean) =>
    steering.mutate({ action: 'approve', step, fingerprint, approved, reason: reason || undefined });
  return (
    <>
      <strong>{change ? `May the assistant ${change}?` : `May ${step} run?`}</strong>
      {why && <p>{why}</p>}
      {problem && <p>{problem}</p>}
      <p className="options small">
        {Object.entries(options).map(([key, value]) => (
          <span key={key}>
            <span className="muted">{key}</span> {valueText(value)}
          </span>
        ))}
      </p>
      <div className="row">
        <Button kind="primary" disabled={steering.isPending} onClick={() => reply(true)}>
          Approve
        </Button>
        <Button disabled={steering.isPending} onClick={() => reply(false)}>
          Refuse
        </Button>
        <input
          className="grow"
          aria-label="Reason"
          placeholder="Why (optional)"
          value={reason}
          onChange={(event) => setReason(event.target.value)}
        />
      </div>
    </>
  );
}

function Question({ run, waiting: { step, question, options, why } }: PromptProps<'question'>) {
  const steering = useSteering(run);
  return (
    <>
      <strong>{question}</strong>
      {why && <p>{why}</p>}
      <div className="row wrapping">
        {options.map((answer) => (
          <Button
            key={answer}
            disabled={steering.isPending}
            onClick={() => steering.mutate({ action: 'answer', step, answer })}
          >
            {answer}
          </Button>
        ))}
      </div>
    </>
  );
}

/** What a run, or one of its children, waits for. */
export function Prompt({ run, waiting }: PromptProps<Waiting['kind']>) {
  const { child } = waiting;
  const asker = child ?? run;
  return (
    <div className="notice asking" role="alert">
      <Hand />
      <div className="stack">
        {child && <span className="muted">{child.name}</span>}
        {waiting.kind === 'approval' ? (
          <Approval run={asker} waiting={waiting} />
        ) : (
          <Question run={asker} waiting={waiting} />
        )}
      </div>
    </div>
  );
}
