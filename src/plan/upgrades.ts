/** What earlier releases stored, brought to today's form as it is read. No other code knows the older forms. */
import { checkFormatVersion } from './definition/limits';
import type { ErrorCode } from './plan-error';
import type { Provenance } from './results/provenance';

/** Of the values that steps pass on. Version 1 had every model as a level grid in JSON. */
export const VALUE_VERSION = 2;

export interface StoredValue {
  formatVersion: number;
  value: unknown;
}

interface FirstInversion {
  solver: string;
  concerns?: { text: string; serious: boolean; names?: string[] }[];
  model: { xEdgesM: number[] | null; yEdgesM: number[]; zEdgesM: number[]; log10Rho: (number | null)[] };
}

function firstGrid({ model: { xEdgesM, yEdgesM, zEdgesM, log10Rho } }: FirstInversion) {
  const values = Float64Array.from(log10Rho, (value) => value ?? NaN);
  return { xEdgesM: xEdgesM ?? [-0.5, 0.5], yEdgesM, zEdgesM, values };
}

function firstKind({ solver, model }: FirstInversion): string {
  if (model.xEdgesM) return 'volume';
  return solver === 'occam1d' ? 'layered' : 'section';
}

/** `kind` is what the reader wants. An ensemble's spread was stored as an inversion, and is read as a `grid`. */
export function upgradeValue<T>(kind: string, { formatVersion, value }: StoredValue): T {
  checkFormatVersion(formatVersion, `The stored ${kind}`, VALUE_VERSION);
  const first = value as FirstInversion;
  if (formatVersion === VALUE_VERSION || !first?.model?.log10Rho) return value as T;
  if (kind === 'grid') return firstGrid(first) as T;
  if (kind !== 'inversion') return value as T;
  const { values, ...mesh } = firstGrid(first);
  const { concerns, ...rest } = first;
  const findings = concerns?.map(({ text, serious, names }) => ({
    code: 'plain',
    weight: serious ? 'review' : 'note',
    values: names ? { stations: names } : {},
    text: names ? `${text}: {stations}.` : text,
  }));
  return { ...rest, findings, model: { kind: firstKind(first), mesh, log10Rho: values } } as T;
}

/** The topic, the title and the facts of the agents whose records did not yet say where a report puts them. */
const FIRST_AGENTS: Record<string, [topic: string, title: string, ...tells: string[]]> = {
  MTLoaderAgent: ['data', 'The survey', 'survey'],
  DataQCAgent: ['data', 'Quality control', 'quality'],
  SensitivityAgent: ['data', 'The depths that the data reach'],
  ForwardModelAgent: ['data', 'The response of a layered earth'],
  Forward2DAgent: ['data', 'The response of a 2-D earth'],
  DenoisingAgent: ['processing', 'Noise removal'],
  StaticShiftAgent: ['processing', 'Static shift', 'staticShift'],
  TensorRotationAgent: ['processing', 'Rotation'],
  FrequencyDecimationAgent: ['processing', 'The periods used'],
  PhaseAnalysisAgent: ['strike', 'Phase tensors', 'strike'],
  DistortionAgent: ['strike', 'Strike and distortion', 'strike'],
  TipperAnalysisAgent: ['strike', 'Induction arrows'],
  InversionEvaluationAgent: ['model', 'The model, and how well it fits', 'fit', 'bodies', 'dataUsed'],
  InterpretationAgent: ['model', 'Interpretation'],
  ResistivityMapAgent: ['model', 'Maps of resistivity'],
  InversionComparisonAgent: ['model', 'Two models compared'],
  Invert2DAgent: ['model', 'The inversion'],
  SolverAgent: ['model', 'The inversion'],
  Occam1DAgent: ['model', 'Layered models', 'fit', 'layers', 'dataUsed'],
  Occam2DAgent: ['inputs', 'Data and mesh for Occam2D', 'dataUsed'],
  ModEMAgent: ['inputs', 'Data and mesh for ModEM', 'dataUsed'],
  Mare2DEMAgent: ['inputs', 'Data and mesh for MARE2DEM', 'dataUsed'],
  EnsembleAgent: ['uncertainty', 'An ensemble of models', 'fit', 'bodies', 'ensemble', 'dataUsed'],
  EDIExportAgent: ['files', 'EDI files'],
  GISExportAgent: ['files', 'Maps and models for GIS'],
};

/** These facts were not in every release's results. Each is known by one of its keys. */
const LATER_FACTS: Record<string, string> = {
  fit: 'depthOfInvestigationM',
  layers: 'mostConductive',
  quality: 'nMasked',
};

function firstInReport(agent: string, data: object) {
  if (!Object.hasOwn(FIRST_AGENTS, agent)) return null;
  const [topic, title, ...facts] = FIRST_AGENTS[agent]!;
  return { topic, title, tells: facts.filter((name) => !(name in LATER_FACTS) || LATER_FACTS[name]! in data) };
}

/** A step's record, with the warnings of its result as findings if it has none. */
export function upgradeProvenance(provenance: Provenance, result: { data: object; warnings: string[] }): unknown {
  if ('findings' in provenance) return provenance;
  const findings = result.warnings.map((text) => ({ code: 'plain', weight: 'note', values: {}, text }));
  return { ...provenance, findings, references: [], inReport: firstInReport(provenance.agent, result.data) };
}

/** Version 0.1 gave a failure no code, and a skipped step is known by its words. */
export function upgradeErrorCode({ error, errorCode }: { error: string | null; errorCode?: ErrorCode }) {
  return errorCode ?? (error?.startsWith('Skipped:') ? 'skipped' : undefined);
}

/** Of workflow_state.json. Version 0.1 did not list its plan's steps, and those that it has records of stand in. */
export function upgradeStepNames({ stepNames, steps }: { stepNames?: readonly string[]; steps: object }) {
  return stepNames ?? Object.keys(steps);
}
