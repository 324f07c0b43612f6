import { useId } from 'react';
import { shortened } from '../../../figures/drawing/svg';
import { typeText } from '../../../plan/definition/schema-text';
import { parseValue } from '../../../plan/definition/settings';
import { needsText } from '../../../plan/definition/typed-texts';
import { TextField } from '../controls/fields';
import type { Typed } from '../controls/refusals';
import { useEditor, useEditorState } from '../editing/use-editor';
import { valueText } from '../words';
import type { Field } from './plan-fields';

const MAX_TYPE_CHARACTERS = 70;

/** One row of a form. Text is read as `--set` reads it, and an empty field leaves the default. */
export function Setting({ field: { key, name, schema, usual } }: { field: Field }) {
  const editor = useEditor();
  const id = useId();
  const text = valueText(useEditorState(({ edits }) => edits.settings[key]));
  const type = typeText(schema);
  const choices = schema.enum ?? (schema.type === 'boolean' ? [true, false] : null);

  function set(given: string, typed?: Typed): void {
    const value = given === '' ? null : parseValue(given);
    editor.edit({ settings: { [key]: value !== null && needsText(schema, value) ? given : value } }, typed);
  }

  const shared = { id, name: key, value: text, 'aria-describedby': `${id}-help` };
  return (
    <div className={`setting ${text ? 'changed' : ''}`}>
      <label htmlFor={id}>{name}</label>
      {choices ? (
        <select {...shared} onChange={(event) => set(event.target.value)}>
          <option value="">{usual === undefined ? 'default' : `${valueText(usual)} (default)`}</option>
          {choices.map(valueText).map((choice) => (
            <option key={choice}>{choice}</option>
          ))}
        </select>
      ) : (
        <TextField {...shared} field={editor.field(key)} placeholder={valueText(usual)} onCommit={set} />
      )}
      <p id={`${id}-help`} className="muted small">
        {schema.description} {!choices && <i title={type}>{shortened(type, MAX_TYPE_CHARACTERS)}</i>}
      </p>
    </div>
  );
}
