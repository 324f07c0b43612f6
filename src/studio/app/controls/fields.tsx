import { useId, useState, type ComponentProps, type SyntheticEvent } from 'react';
import { PlanError } from '../../../plan/plan-error';
import { Button } from './button';
import { forgetRefusal, refuse, useRefusal, type FieldId, type Typed } from './refusals';

interface FieldProps<Value> extends Omit<ComponentProps<'input'>, 'value'> {
  field: FieldId;
  value: Value;
  /** It refuses the value by throwing. An edit that is given `typed` does so once the server has judged it. */
  onCommit: (value: Value, typed: Typed) => void;
}

/** It tells of new text on Enter or on leaving, and not at every key. Escape brings back the value in force. */
export function TextField({ field, value, onCommit, ...rest }: FieldProps<string>) {
  const [draft, setDraft] = useState<string | null>(null);
  const refusal = useRefusal(field);
  const messageId = useId();

  function giveUp(): void {
    setDraft(null);
    forgetRefusal(field);
  }

  function commit(): void {
    if (draft === null) return;
    giveUp();
    const typed = { ...field, text: draft.trim() };
    try {
      if (typed.text !== value) onCommit(typed.text, typed);
    } catch (error) {
      refuse(typed, error);
    }
  }

  return (
    <>
      <input
        type="text"
        spellCheck={false}
        value={draft ?? refusal?.text ?? value}
        aria-invalid={refusal !== undefined}
        aria-errormessage={refusal && messageId}
        onChange={(event) => setDraft(event.target.value)}
        onBlur={commit}
        onKeyDown={({ key }) => {
          if (key === 'Enter') commit();
          if (key === 'Escape') giveUp();
        }}
        {...rest}
      />
      {refusal && (
        <span id={messageId} className="refusal" role="alert">
          {refusal.message}
        </span>
      )}
    </>
  );
}

/** Its value is null while it is empty. */
interface NumberProps extends FieldProps<number | null> {
  isPositive?: boolean;
}

export function NumberField({ value, onCommit, isPositive, ...rest }: NumberProps) {
  function commit(text: string, typed: Typed): void {
    const number = Number(text);
    if (text === '') onCommit(null, typed);
    else if (Number.isFinite(number) && (number > 0 || !isPositive)) onCommit(number, typed);
    else
      throw new PlanError(
        `'${text}' is not a number${isPositive ? ' above zero' : ''}.`,
        'Write it as in 2.5, with no unit.',
      );
  }
  return <TextField className="number" inputMode="decimal" value={String(value ?? '')} onCommit={commit} {...rest} />;
}

interface SendProps {
  label: string;
  action: string;
  /** It reports its own failure. The text then stays, to be sent again. */
  send: (text: string) => Promise<unknown>;
}

export function SendField({ label, action, send }: SendProps) {
  const [text, setText] = useState('');

  function submit(event: SyntheticEvent): void {
    event.preventDefault();
    send(text).then(
      () => setText(''),
      () => null,
    );
  }

  return (
    <form className="row" onSubmit={submit}>
      <input
        className="grow"
        aria-label={label}
        placeholder={label}
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      <Button type="submit" disabled={text.trim() === ''}>
        {action}
      </Button>
    </form>
  );
}
