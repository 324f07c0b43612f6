import { splitStepKey } from '../../../plan/definition/configure';
import type { Plan } from '../../../plan/definition/schema';
import type { Catalogue } from '../../server/routes/projects';
import { isAboutTheData } from '../../shared/steps';
import { Select } from '../controls/choices';
import { useRefusalsOf } from '../controls/refusals';
import { useEditor, useEditorState } from '../editing/use-editor';
import { useDraft } from './draft';
import { generalFields, stepFields, type Field } from './plan-fields';
import { Setting } from './setting';

function takesKey({ steps, config }: Plan, key: string, agents: Catalogue['agents']): boolean {
  if (!splitStepKey(key)) return key in config;
  return steps.flatMap((step) => stepFields(step, agents)).some((field) => field.key === key);
}

const isOfTheSurvey = (key: string): boolean => !splitStepKey(key) || isAboutTheData(key) || key.startsWith('report.');

function Settings({ fields }: { fields: readonly Field[] }) {
  if (fields.length === 0) return <p className="muted">It has no options.</p>;
  return fields.map((field) => <Setting key={field.key} field={field} />);
}

export function PlanForm({ catalogue: { agents, presets } }: { catalogue: Catalogue }) {
  const editor = useEditor();
  const { preset, settings } = useEditorState(({ edits }) => edits);
  const { steps, generalKeys } = useEditorState(({ saved }) => saved);
  const [{ settingsAside }, changeDraft] = useDraft();
  const refusals = useRefusalsOf(editor.project.id);
  // The plan file may be the user's own.
  const names = [...new Set([...presets.map(({ name }) => name), preset])];

  /** What is said of the survey goes along if the new plan takes it. The rest is each preset's own. */
  function choosePreset(name: string): void {
    const takenBy = (planName: string, key: string) =>
      presets.some((plan) => plan.name === planName && takesKey(plan, key, agents));
    const goesAlong = (key: string) => isOfTheSurvey(key) && takenBy(preset, key) && takenBy(name, key);
    const leaving = Object.entries(settings).filter(([key]) => !(isOfTheSurvey(key) && takenBy(name, key)));
    const returning = Object.entries(settingsAside[name] ?? {}).filter(([key]) => !goesAlong(key));
    changeDraft({ settingsAside: { ...settingsAside, [preset]: Object.fromEntries(leaving) } });
    editor.edit({
      preset: name,
      settings: Object.fromEntries([...leaving.map(([key]) => [key, null] as const), ...returning]),
    });
  }

  return (
    <>
      <div className="row">
        <h2>Plan</h2>
        <Select
          label="Preset"
          options={names.map((name) => ({ value: name, label: name }))}
          value={preset}
          onChange={choosePreset}
        />
        <span className="muted">{presets.find(({ name }) => name === preset)?.description}</span>
      </div>
      <section className="card" aria-label="Settings of every step">
        <Settings fields={generalFields(generalKeys, steps, agents)} />
      </section>
      {steps.map((step) => {
        const fields = stepFields(step, agents);
        const nSet = fields.filter(({ key }) => key in settings).length;
        const isRefused = refusals.some(({ name }) => fields.some(({ key }) => key === name));
        return (
          <details key={step.name} className="card step-form">
            <summary>
              <b>{step.name}</b> <span className="muted">{step.description}</span>
              {nSet > 0 && <span className="badge">{nSet} set</span>}
              {isRefused && <span className="badge bad">refused</span>}
            </summary>
            <Settings fields={fields} />
          </details>
        );
      })}
    </>
  );
}
