/** The one report of a batch whose runs made sections. */
import { note } from '../../mt/finding';
import type { ArtifactRef } from '../../plan/results/artifact';
import type { Provenance } from '../../plan/results/provenance';
import type { AgentResult } from '../../plan/results/result';
import type { Records } from '../../plan/resume/records';
import { drawnLines, linesReport, type ReportedLine } from '../../report/lines-report';
import { isOnFirstPage } from '../../report/run/main-figure';
import type { ReportedStep } from '../../report/run/reported-step';
import { hydrate } from '../../store/artifacts/offload';
import type { Store } from '../../store/artifacts/store';
import type { AgentContext } from '../framework/context';
import { loadStep } from './load-step';
import { reportSettings } from './report';
import { writeDocument } from './write-document';

/** A report of more would be too large to open. */
const MAX_LINES = 100;

export interface RecordedSurvey {
  name: string;
  /** Null for a run that never began. */
  records: ArtifactRef | null;
}

const firstPageFiles = (_: AgentResult, { files }: Provenance) => files.filter(isOnFirstPage);

const hasModel = (records: Records): boolean => Object.values(records).some(({ result }) => 'inversion' in result.data);

async function readSteps(store: Store, records: Records): Promise<ReportedStep[]> {
  const steps: ReportedStep[] = [];
  for (const { step, result } of Object.values(records)) {
    steps.push(await loadStep(store, step, await hydrate(store, result), firstPageFiles));
  }
  return steps;
}

/** Its title, byline and formats are those of the lines' own reports. Gives the files: none for a batch without sections. */
export async function writeJointReport(surveys: readonly RecordedSurvey[], context: AgentContext): Promise<string[]> {
  const lines: ReportedLine[] = [];
  for (const { name, records: ref } of surveys) {
    const records = ref ? await context.store.getJson<Records>(ref) : {};
    if (!hasModel(records)) continue;
    if (lines.length === MAX_LINES) {
      context.report(
        note('no_joint_report', `There is no joint report, since over ${MAX_LINES} surveys have a model.`, {
          fix: 'Split the batch to get one.',
        }),
      );
      return [];
    }
    lines.push({ name, steps: await readSteps(context.store, records) });
  }
  const drawn = drawnLines(lines);
  if (drawn.length === 0) return [];

  for (const { section } of drawn) context.saveFigure(section);
  const provenances = drawn.flatMap(({ steps }) => steps.map(({ provenance }) => provenance));
  const ownOptions = provenances.find((provenance) => provenance?.agent === 'ReportAgent')?.options;
  const { formats, ...authorship } = reportSettings.parse(ownOptions ?? {});
  const others = surveys.map(({ name }) => name).filter((name) => !drawn.some((line) => line.name === name));
  return writeDocument(linesReport(authorship, drawn, others), formats, context);
}
