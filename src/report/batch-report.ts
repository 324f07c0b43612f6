import type { SurveyOutcome } from '../plan/protocol/messages';
import { statusInWords, type Status } from '../plan/results/result';
import { paragraph, type Document, type Table } from './document';

const WORST_FIRST: Status[] = ['failed', 'needs_review', 'success'];

function rowOf({
  survey,
  hasReport,
  status,
  stepsRun,
  stepsReused,
  note,
  cancelled,
}: SurveyOutcome): Table['rows'][number] {
  const name = hasReport ? { text: survey, href: `../${survey}/report/report.html` } : survey;
  return [name, statusInWords(cancelled ? 'cancelled' : status), stepsRun, stepsReused, note];
}

/** One page for a batch, which leads to each survey's own report, and to the files of the joint one. */
export function batchReport(
  title: string,
  summary: string,
  surveys: readonly SurveyOutcome[],
  jointFiles: readonly string[] = [],
): Document {
  const ordered = surveys.toSorted((a, b) => WORST_FIRST.indexOf(a.status) - WORST_FIRST.indexOf(b.status));
  const table: Table = {
    kind: 'table',
    caption: ['Those that need attention come first.'],
    columns: ['Survey', 'Status', 'Steps run', 'Reused', 'Note'],
    rows: ordered.map(rowOf),
  };
  const links = jointFiles.flatMap((file) => [' ', { text: file, href: file }]);
  const joint = links.length > 0 ? [paragraph('One report has all the sections, on the same scales:', ...links)] : [];
  return { title, blocks: [paragraph(summary), ...joint, table] };
}
