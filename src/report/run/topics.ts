/** Which part of the report each step belongs to. That follows from its agent, so any plan fits. */
import { capitalised, wordsOf } from '../words/columns';
import type { ReportedStep } from './reported-step';

/** In the report's order. */
export const TOPICS = {
  unfinished: 'What could not be done',
  data: 'Data and their quality',
  processing: 'Processing, and what it changed',
  strike: 'Dimensionality and strike',
  model: 'The model and its fit',
  inputs: 'Inputs for an inversion',
  uncertainty: 'Uncertainty',
  other: 'Further results',
  files: 'Files for other programs',
} as const;

export type Topic = keyof typeof TOPICS;

const AGENTS: Record<string, readonly [Topic, title: string]> = {
  MTLoaderAgent: ['data', 'The survey'],
  DataQCAgent: ['data', 'Quality control'],
  SensitivityAgent: ['data', 'The depths that the data reach'],
  ForwardModelAgent: ['data', 'The response of a layered earth'],
  Forward2DAgent: ['data', 'The response of a 2-D earth'],
  DenoisingAgent: ['processing', 'Noise removal'],
  StaticShiftAgent: ['processing', 'Static shift'],
  TensorRotationAgent: ['processing', 'Rotation'],
  FrequencyDecimationAgent: ['processing', 'The periods used'],
  PhaseAnalysisAgent: ['strike', 'Phase tensors'],
  DistortionAgent: ['strike', 'Strike and distortion'],
  TipperAnalysisAgent: ['strike', 'Induction arrows'],
  InversionEvaluationAgent: ['model', 'The model, and how well it fits'],
  InterpretationAgent: ['model', 'Interpretation'],
  ResistivityMapAgent: ['model', 'Maps of resistivity'],
  InversionComparisonAgent: ['model', 'Two models compared'],
  Invert2DAgent: ['model', 'The inversion'],
  SolverAgent: ['model', 'The inversion'],
  Occam1DAgent: ['model', 'Layered models'],
  Occam2DAgent: ['inputs', 'Data and mesh for Occam2D'],
  ModEMAgent: ['inputs', 'Data and mesh for ModEM'],
  Mare2DEMAgent: ['inputs', 'Data and mesh for MARE2DEM'],
  EnsembleAgent: ['uncertainty', 'An ensemble of models'],
  EDIExportAgent: ['files', 'EDI files'],
  GISExportAgent: ['files', 'Maps and models for GIS'],
};

/** A step that failed has no record of its agent. These are the presets' steps whose names do not read as words. */
const PRESET_STEPS = new Map([
  ['qc', 'Quality control'],
  ['occam1d', 'Layered models'],
  ['occam2d', 'Occam2D'],
  ['modem', 'ModEM'],
  ['mare2dem', 'MARE2DEM'],
  ['export_edi', 'EDI files'],
  ['export_gis', 'Maps and models for GIS'],
]);

const listingOf = ({ provenance }: ReportedStep) =>
  provenance && Object.hasOwn(AGENTS, provenance.agent) ? AGENTS[provenance.agent] : undefined;

export function topicOf(step: ReportedStep): Topic {
  if (step.result.status === 'failed') return 'unfinished';
  return listingOf(step)?.[0] ?? (step.result.data.inversion ? 'model' : 'other');
}

/** Steps of one kind are told apart by their names. */
export function titleOf(step: ReportedStep, steps: readonly ReportedStep[]): string {
  const title = listingOf(step)?.[1];
  if (title === undefined) return PRESET_STEPS.get(step.name) ?? capitalised(wordsOf(step.name));
  const isShared = steps.some((other) => other !== step && listingOf(other)?.[1] === title);
  return isShared ? `${title} (${wordsOf(step.name)})` : title;
}

export const lastStepBy = (agent: string, steps: readonly ReportedStep[]): ReportedStep | undefined =>
  steps.findLast(({ provenance }) => provenance?.agent === agent);

/** The step whose model the first page tells of. */
export const modelStepIn = (steps: readonly ReportedStep[]): ReportedStep | undefined =>
  lastStepBy('EnsembleAgent', steps) ??
  lastStepBy('InversionEvaluationAgent', steps) ??
  lastStepBy('Occam1DAgent', steps);
