/** The station curves, the long tables, and how the results were made. */
import { heading, list, note, paragraph, type Block, type Table } from '../document';
import type { Links } from './links';
import { inputFileRows, type ReportedProvenance, type ReportedStep } from './reported-step';
import { picturesOf, statusLabel } from './step-section';
import { isLongTable, MAX_TABLE_ROWS, tablesOf } from './tables';
import { titleOf } from './topics';

export interface Origin {
  workflowId: string | null;
  mtflowVersion: string;
}

const MAX_OPTION_CHARACTERS = 200;

/** A part for each step that has any blocks, or nothing if none has. */
function appendix(
  title: string,
  anchor: string,
  steps: readonly ReportedStep[],
  blocksOf: (step: ReportedStep) => Block[],
): Block[] {
  const parts = steps.flatMap((step, i) => {
    const blocks = blocksOf(step);
    return blocks.length > 0 ? [heading(titleOf(step, steps), `${anchor}-of-step-${i + 1}`, 3), ...blocks] : [];
  });
  return parts.length > 0 ? [heading(title, anchor), ...parts] : [];
}

function curvesOf(step: ReportedStep, links: Links): Block[] {
  const nStations = links.countStationsDrawn(step);
  if (nStations === 0) return [];
  const pictures = picturesOf(step, (file) => file.station !== undefined, links);
  const thinning = note(`${pictures.length} of ${nStations} stations are shown. The run's output folder has them all.`);
  return [...(pictures.length < nStations ? [thinning] : []), { kind: 'pictures', pictures }];
}

function optionsText(options: Record<string, unknown>): string {
  return Object.entries(options)
    .map(([key, value]) => `${key} = ${JSON.stringify(value).slice(0, MAX_OPTION_CHARACTERS)}`)
    .join('; ');
}

/** Only a custom agent raises its version. A built-in one's is mtflow's. */
const FIRST_VERSION = '1';

const agentLabel = ({ agent, version }: ReportedProvenance): string =>
  version === FIRST_VERSION ? agent : `${agent}, version ${version}`;

function stepsTable(steps: readonly ReportedStep[], links: Links): Table {
  const rows = steps.map((step) => {
    const { result, provenance } = step;
    const agent = provenance && agentLabel(provenance);
    return [links.toStep(step), statusLabel(result), agent, provenance && optionsText(provenance.options)];
  });
  const columns = ['Step', 'Outcome', 'Agent', 'Options'];
  return { kind: 'table', caption: ['The steps in the order of the plan, and their options.'], columns, rows };
}

function inputsTable(steps: readonly ReportedStep[]): Table[] {
  const inputs = inputFileRows(steps);
  if (inputs.length === 0) return [];
  const rows = inputs.slice(0, MAX_TABLE_ROWS).map(({ step, name, sha256 }) => [step, name, sha256]);
  let caption = 'Input files.';
  if (rows.length < inputs.length) {
    caption += ` The first ${rows.length} of ${inputs.length}; inputs.csv beside this report has all.`;
  }
  return [{ kind: 'table', caption: [caption], columns: ['Step', 'File', 'SHA-256'], rows }];
}

function provenance(steps: readonly ReportedStep[], { workflowId, mtflowVersion }: Origin, links: Links): Block[] {
  const inWorkflow = workflowId ? ` in workflow ${workflowId}` : '';
  const messages = steps.flatMap((step) => step.result.warnings.map((text) => [links.toStep(step), `: ${text}`]));
  return [
    heading('Provenance', 'provenance'),
    paragraph(`Made by mtflow ${mtflowVersion}${inWorkflow}.`),
    stepsTable(steps, links),
    ...(messages.length > 0
      ? [paragraph("The steps' warnings, with their advice to whoever runs the plan again:")]
      : []),
    ...list(messages),
    ...inputsTable(steps),
  ];
}

export function appendices(steps: readonly ReportedStep[], origin: Origin, links: Links): Block[] {
  return [
    ...appendix('Station curves', 'curves', steps, (step) => curvesOf(step, links)),
    ...appendix('Tables', 'tables', steps, (step) => tablesOf(step, isLongTable, links)),
    ...provenance(steps, origin, links),
  ];
}
