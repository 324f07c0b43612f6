import { useMutation } from '@tanstack/react-query';
import { Upload, X } from 'lucide-react';
import { useId, useRef } from 'react';
import type { Role } from '../../../plan/assistant/profile';
import type { InputChoice } from '../../server/project/input-files';
import { bodyOf, projectApi } from '../api';
import { IconButton } from '../controls/button';
import { useEditor } from '../editing/use-editor';
import { inputsQuery, queryClient } from '../queries';
import { pathEnd } from '../words';

interface PickerProps {
  role: Role;
  choices: readonly InputChoice[];
  /** In order. There is at most one, unless the role takes several files. */
  paths: readonly string[];
  onChange: (paths: string[]) => void;
}

/** The browser's own chooser, for a file that lies elsewhere. The studio keeps a copy. */
function AddFile({ label, onAdded }: { label: string; onAdded: (path: string) => void }) {
  const { id } = useEditor().project;
  const chooser = useRef<HTMLInputElement>(null);
  const adding = useMutation({
    mutationFn: (file: File) => bodyOf(projectApi.inputs.$post({ param: { id }, form: { file } })),
    async onSuccess({ path }) {
      await queryClient.invalidateQueries(inputsQuery(id));
      onAdded(path);
    },
  });
  function add(input: HTMLInputElement): void {
    const file = input.files?.[0];
    if (file) adding.mutate(file);
    // So that the same file can be chosen again, once it has been edited.
    input.value = '';
  }
  return (
    <>
      <IconButton icon={Upload} label={label} disabled={adding.isPending} onClick={() => chooser.current!.click()} />
      <input ref={chooser} type="file" hidden onChange={(event) => add(event.target)} />
    </>
  );
}

export function RolePicker({ role: { name, description, kind, required }, choices, paths, onChange }: PickerProps) {
  const id = useId();
  const isList = kind === 'files';
  const suited = choices.filter(({ isFolder }) => isFolder === (kind === 'folder')).map(({ path }) => path);
  const offered = isList ? suited.filter((path) => !paths.includes(path)) : [...new Set([...paths, ...suited])];
  const labelOf = (path: string) => choices.find((choice) => choice.path === path)?.label ?? pathEnd(path);
  const pick = (path: string) => onChange([...(isList ? paths : []), path].filter(Boolean));
  const blank = required && paths.length === 0 ? 'Choose…' : 'None';
  return (
    <div className="role">
      <label htmlFor={id}>{name}</label>
      <div className="row">
        <select
          id={id}
          className="grow"
          value={isList ? '' : (paths[0] ?? '')}
          onChange={(event) => pick(event.target.value)}
        >
          <option value="">{isList ? 'Add the next…' : blank}</option>
          {offered.map((path) => (
            <option key={path} value={path}>
              {labelOf(path)}
            </option>
          ))}
        </select>
        {kind !== 'folder' && <AddFile label={`Add a file for ${name}`} onAdded={pick} />}
      </div>
      <span className="muted small">{description}</span>
      {isList && (
        <ol aria-label={`The files of ${name}`}>
          {paths.map((path) => (
            <li key={path}>
              {labelOf(path)}
              <IconButton
                icon={X}
                label={`Remove ${labelOf(path)}`}
                onClick={() => onChange(paths.filter((one) => one !== path))}
              />
            </li>
          ))}
        </ol>
      )}
    </div>
  );
}
