/** What is kept of a step that succeeded: its files, its figures' data, and what it was made from. */
import type { Finding } from '../../mt/finding';
import { pathsIn, type AgentDescription } from '../../plan/definition/description';
import { FORMAT_VERSION } from '../../plan/definition/limits';
import { isArtifact, type ArtifactRef } from '../../plan/results/artifact';
import type { Provenance, StepFile } from '../../plan/results/provenance';
import type { InReport } from '../../report/run/facts';
import type { ReportedProvenance } from '../../report/run/reported-step';
import { mapBounded } from '../../store/concurrency';
import type { AgentContext } from './context';
import type { Job } from './job';
import { withPngs } from './pictures';
import { storeFigures } from './stored-figures';

/** A longer value is data rather than a setting. */
const MAX_OPTION_CHARACTERS = 2000;

/** The settings among a step's input: not its files, which are recorded by hash, nor what earlier steps made. */
function optionsIn(input: Record<string, unknown>, { fileInputs }: AgentDescription): Record<string, unknown> {
  const options: Record<string, unknown> = {};
  for (const [key, value] of Object.entries(input)) {
    const namesFiles = key in fileInputs && pathsIn(value).length > 0;
    if (namesFiles || key === 'results' || value === undefined || isArtifact(value)) continue;
    if (JSON.stringify(value).length < MAX_OPTION_CHARACTERS) options[key] = value;
  }
  return options;
}

function inputFilesOf(job: Job): Provenance['inputs'] {
  return Object.entries(job.files).flatMap(([key, files]) => files.map(({ name, sha256 }) => ({ key, name, sha256 })));
}

function storeFiles({ pendingFiles, store }: AgentContext): Promise<StepFile[]> {
  return mapBounded([...pendingFiles.values()], async (file) => {
    const content = await store.put(file.content, 'file');
    return { ...file, content };
  });
}

export async function recordStep(
  agent: { description: AgentDescription; version: string; inReport: InReport | null },
  { input, findings }: { input: Record<string, unknown>; findings: Finding[] },
  job: Job,
  context: AgentContext,
): Promise<ArtifactRef<'provenance'>> {
  const provenance: ReportedProvenance = {
    formatVersion: FORMAT_VERSION,
    agent: agent.description.name,
    version: agent.version,
    folder: job.run?.step ?? null,
    options: optionsIn(input, agent.description),
    inputs: inputFilesOf(job),
    methods: context.methods,
    references: [...context.references],
    findings,
    inReport: agent.inReport,
    files: await storeFiles(context),
  };
  if (job.png) provenance.files = await withPngs(context.store, provenance.files);
  if (context.pendingFigures.size > 0) provenance.figures = await storeFigures(context.store, context.pendingFigures);
  return context.store.putJson(provenance, 'provenance');
}
