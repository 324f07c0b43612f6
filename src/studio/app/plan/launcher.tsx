import { useQuery } from '@tanstack/react-query';
import { Play } from 'lucide-react';
import { parseVariations } from '../../../plan/definition/settings';
import { PlanError } from '../../../plan/plan-error';
import type { PreviewStep } from '../../../plan/results/preview';
import type { Launch } from '../../server/routes/schemas';
import type { PreviewData } from '../../server/runs/run-link';
import { bodyOf, projectApi } from '../api';
import { Button } from '../controls/button';
import { Check } from '../controls/choices';
import { CopyBox } from '../controls/copy-box';
import { NumberField, TextField } from '../controls/fields';
import { Loaded } from '../controls/states';
import { useEditor, useEditorState } from '../editing/use-editor';
import { draftOf, useDraft, type Draft } from './draft';
import { Obstacles, useStart } from './start';

const MIN_MEMBERS = 2;

function varyIn(text: string): Launch['vary'] {
  const written = text.split(';').map((one) => one.trim());
  return parseVariations(written.filter(Boolean)).vary;
}

function launchOf({ resume, approve, variations, ensemble }: Draft): Launch {
  return { resume, approve, vary: varyIn(variations), ensemble: ensemble ?? undefined };
}

/** How the plan is run, what that would do, and the command that does the same. */
export function Launcher() {
  const editor = useEditor();
  const param = { id: editor.project.id };
  const revision = useEditorState(({ saved }) => saved.revision);
  const [draft, change] = useDraft();
  const launch = launchOf(draft);
  const asked = [param.id, revision, launch];

  const command = useQuery({
    queryKey: ['command', ...asked],
    queryFn: () => bodyOf(projectApi.command.$post({ param, json: launch })),
  });
  const preview = useQuery({
    queryKey: ['preview', ...asked],
    queryFn: () => bodyOf(projectApi.preview.$post({ param, json: launch })),
    // Any run changes what can be reused.
    gcTime: 0,
  });
  const start = useStart(() => bodyOf(projectApi.runs.$post({ param, json: launchOf(draftOf(param.id)) })));

  function vary(variations: string): void {
    varyIn(variations);
    change({ variations });
  }

  function setEnsemble(ensemble: number | null): void {
    if (ensemble === null || (Number.isInteger(ensemble) && ensemble >= MIN_MEMBERS)) return change({ ensemble });
    throw new PlanError(`An ensemble cannot have ${ensemble} members.`, `Give a whole number from ${MIN_MEMBERS} up.`);
  }

  return (
    <section className="card stack">
      <div className="row spread wrapping">
        <h2>Run</h2>
        <Check checked={launch.resume} onChange={(resume) => change({ resume })}>
          Reuse unchanged steps
        </Check>
        <Check checked={launch.approve} onChange={(approve) => change({ approve })}>
          Ask before each step
        </Check>
        <Button
          kind="primary"
          icon={Play}
          disabled={start.isPending}
          aria-disabled={start.isBlocked}
          onClick={() => start.mutate()}
        >
          {start.isPending ? 'Starting…' : 'Run'}
        </Button>
      </div>
      <div className="row">
        <label className="row grow" title="A variant for each value. Put ; between keys.">
          Vary
          <TextField
            className="grow"
            field={editor.field('Vary')}
            placeholder="strike=20,30,40"
            value={draft.variations}
            onCommit={vary}
          />
        </label>
        <label className="row" title="How many inversions, to see their spread">
          Ensemble of
          <NumberField field={editor.field('Ensemble')} value={draft.ensemble} onCommit={setEnsemble} />
        </label>
      </div>
      <Obstacles />
      <Loaded query={preview} waiting="Working out what will run…">
        {(data) => <Preview preview={data} />}
      </Loaded>
      {command.data && <CopyBox text={command.data.command} />}
    </section>
  );
}

type Row = Pick<PreviewStep, 'name' | 'action' | 'reason' | 'isTentative'> & { detail: string };

/** Where an earlier step must run first, what will happen is not yet known. */
const actionOf = ({ action = 'run', isTentative }: Row): string => (isTentative ? 'depends' : action);

function rowsOf({ steps, shared = [], variants }: PreviewData): Row[] {
  if (variants) return [...shared, ...variants].map((run) => ({ ...run, detail: run.steps.join(', ') }));
  return steps.map((step) => ({ ...step, detail: step.description }));
}

function Preview({ preview }: { preview: PreviewData }) {
  return (
    <table className="preview" aria-label="What will run">
      <tbody>
        {rowsOf(preview).map((row) => (
          <tr key={row.name}>
            <th scope="row">{row.name}</th>
            <td>
              <span className={`badge ${actionOf(row)}`}>{actionOf(row)}</span>
            </td>
            <td className="muted">{row.reason ?? row.detail}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
