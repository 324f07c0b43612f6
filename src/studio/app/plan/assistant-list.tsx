import type { Catalogue } from '../../server/routes/projects';

export type Assistant = Catalogue['assistants'][number];

/** In place of an assistant's name. */
export const WHICHEVER_FITS = '';

interface ListProps {
  assistants: readonly Assistant[];
  chosen: string;
  onChoose: (name: string) => void;
}

/** One that is not ready is greyed out, with the reason. */
export function AssistantList({ assistants, chosen, onChoose }: ListProps) {
  const radio = (name: string) => ({
    type: 'radio',
    name: 'assistant',
    checked: name === chosen,
    onChange: () => onChoose(name),
  });
  return (
    <div className="assistants" role="radiogroup" aria-label="Assistant">
      <label>
        <input {...radio(WHICHEVER_FITS)} />
        <b>Any</b>
        <span className="muted">The one whose description fits your words.</span>
      </label>
      {assistants.map(({ name, description, status, whyNotReady }) => (
        <label key={name} aria-disabled={whyNotReady !== null}>
          <input {...radio(name)} disabled={whyNotReady !== null} />
          <b>{name}</b>
          <span className="muted">
            {whyNotReady ?? description} {status === 'experimental' && <span className="badge">experimental</span>}
          </span>
        </label>
      ))}
    </div>
  );
}
