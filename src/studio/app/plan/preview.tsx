import type { PreviewStep } from '../../../plan/results/preview';
import type { PreviewData } from '../../server/runs/run-link';

type Row = Pick<PreviewStep, 'name' | 'action' | 'reason' | 'isTentative'> & { detail: string };

/** Where an earlier step must run first, what will happen is not yet known. */
const actionOf = ({ action = 'run', isTentative }: Row): string => (isTentative ? 'depends' : action);

function rowsOf({ steps, shared = [], variants }: PreviewData): Row[] {
  if (variants) return [...shared, ...variants].map((run) => ({ ...run, detail: run.steps.join(', ') }));
  return steps.map((step) => ({ ...step, detail: step.description }));
}

export function Preview({ preview }: { preview: PreviewData }) {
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
