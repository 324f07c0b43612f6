import { useQuery, useSuspenseQuery } from '@tanstack/react-query';
import { Send } from 'lucide-react';
import { rolesOf, type Role } from '../../../plan/assistant/profile';
import { isSideFile, withPathsReplaced } from '../../../plan/assistant/request';
import { sortIntoRoles } from '../../../plan/assistant/roles';
import { routeByWords } from '../../../plan/assistant/routing';
import { pathsIn } from '../../../plan/definition/description';
import { STUDIO_ROLES } from '../../shared/steps';
import { bodyOf, projectApi } from '../api';
import { Button } from '../controls/button';
import { Check } from '../controls/choices';
import { NumberField } from '../controls/fields';
import { Problem } from '../controls/states';
import { useEditor, useEditorState } from '../editing/use-editor';
import { inputsQuery, sessionQuery } from '../queries';
import { AssistantList, WHICHEVER_FITS, type Assistant } from './assistant-list';
import { useDraft } from './draft';
import { RolePicker } from './role-picker';
import { Obstacles, useStart } from './start';

/** Here the files come from the pickers. */
const withoutPaths = (example: string): string =>
  withPathsReplaced(example, ({ path }) => (isSideFile(path) ? 'the file' : 'this survey'));

/** Those of the chosen assistant, or else of the ones that the words are plainly for. */
function rolesFor(request: string, chosen: Assistant | undefined, assistants: readonly Assistant[]): Role[] {
  const { tasks } = routeByWords(request, assistants);
  const meant = chosen ? [chosen] : assistants.filter(({ name }) => tasks.some((task) => task.assistant === name));
  return meant.flatMap(rolesOf).filter(({ name }) => !STUDIO_ROLES.includes(name));
}

function valueOf({ kind }: Role, paths: string[]): string | string[] | null {
  if (paths.length === 0) return null;
  return kind === 'files' ? paths : paths[0]!;
}

export function AskBox({ assistants }: { assistants: readonly Assistant[] }) {
  const { hasModel } = useSuspenseQuery(sessionQuery).data;
  const editor = useEditor();
  const { settings } = useEditorState(({ edits }) => edits);
  const [{ assistant, request, picked, approveActions: approve, budgetUsd }, changeDraft] = useDraft();
  const choices = useQuery(inputsQuery(editor.project.id));

  const chosen = assistants.find(({ name, whyNotReady }) => name === assistant && whyNotReady === null);
  const roles = rolesFor(request, chosen, assistants);
  const sorted = sortIntoRoles(choices.data ?? [], roles).values;
  const pathsOf = ({ name }: Role) => picked[name] ?? pathsIn(settings[name] ?? sorted[name]);
  const pick = ({ name }: Role, paths: string[]) => changeDraft({ picked: { ...picked, [name]: paths } });
  const missing = roles.find((role) => role.required && pathsOf(role).length === 0);

  const start = useStart((param) => {
    const inputs = Object.fromEntries(roles.map((role) => [role.name, valueOf(role, pathsOf(role))]));
    const json = { request, profile: chosen?.name, inputs, approve, budgetUsd: budgetUsd ?? undefined };
    return bodyOf(projectApi.ask.$post({ param, json }));
  });
  const canSend = request.trim() !== '' && !missing && choices.isSuccess && !start.isPending;

  return (
    <section className="card stack">
      <h2>Or ask an assistant</h2>
      <AssistantList
        assistants={assistants}
        chosen={chosen?.name ?? WHICHEVER_FITS}
        onChoose={(name) => changeDraft({ assistant: name })}
      />
      <textarea
        rows={2}
        aria-label="Request"
        placeholder="Check the data and write an Occam2D deck"
        value={request}
        onChange={(event) => changeDraft({ request: event.target.value })}
      />
      {chosen?.examples.map(withoutPaths).map((example) => (
        <button key={example} type="button" className="example" onClick={() => changeDraft({ request: example })}>
          {example}
        </button>
      ))}
      {choices.error && <Problem error={choices.error} />}
      {roles.map((role) => (
        <RolePicker
          key={role.name}
          role={role}
          choices={choices.data ?? []}
          paths={pathsOf(role)}
          onChange={(paths) => pick(role, paths)}
        />
      ))}
      <div className="row spread">
        <Check checked={approve} onChange={(approveActions) => changeDraft({ approveActions })}>
          Ask before each action
        </Check>
        {hasModel && (
          <label className="row">
            Budget in $
            <NumberField
              isPositive
              field={editor.field('the budget')}
              value={budgetUsd}
              onCommit={(usd) => changeDraft({ budgetUsd: usd })}
            />
          </label>
        )}
        <Button icon={Send} disabled={!canSend} aria-disabled={start.isBlocked} onClick={() => start.mutate()}>
          Send
        </Button>
      </div>
      <Obstacles />
      <p className="muted small">
        {missing && `Choose ${missing.name} first. `}
        It uses your masks, shifts, strike and profile.
        {!hasModel && ' With no ANTHROPIC_API_KEY it goes by the words that it knows.'}
      </p>
    </section>
  );
}
