/** The library's public surface. */
// Marks the built-in classes, so that the command's own copy of the library knows them in a plan module.
import './agents/framework/built-in';

export * as z from 'zod';

export * from './agents/catalogue';
export { readSurvey, saveSurvey } from './agents/framework/artifacts';
export { BaseAgent, defineAgent, type AgentDefinition, type AgentOptions } from './agents/framework/base-agent';
export type { AgentContext } from './agents/framework/context';
export type { Outcome } from './agents/framework/perform';
export { inversion as inversionSchema, sites as sitesSchema } from './agents/fields';

export {
  AgentCoordinator,
  type CoordinatorOptions,
  type ExecuteOptions,
  type StepOptions,
} from './client/api/coordinator';
export { amendPacket, dispatch, packetState } from './client/api/dispatch';
export {
  compareRuns,
  runAssistant,
  runBatch,
  runPlan,
  runSweep,
  type RunOptions,
  type SweepOptions,
} from './client/api/run-plan';
export type { Plugin } from '../activities/registry/plugins';

export { readBoreholes } from './formats/tables/overlays';

export { configureAgents, type LlmOptions } from './llm/settings';
export type { Price } from './llm/prices';

export { doubt, note, type Finding } from './mt/finding';
export { modelAlongLog, type LogStretch } from './mt/known/along-log';
export type { Inversion } from './mt/model/inversion';
export { apparentResistivity, skinDepthM, soundingCurve } from './mt/tensor/impedance';
export { phaseTensors } from './mt/tensor/phase-tensor';
export { rotateTo } from './mt/tensor/rotation';
export type { Station, Survey } from './mt/survey/station';

export type { ArtifactRef } from './plan/results/artifact';
export type { AssistantProfile, InputRole } from './plan/assistant/profile';
export type { Envelope, Receipt } from './plan/protocol/contract';
export type { Answer, Approval, RunStatus, Waiting } from './plan/protocol/messages';
export { PlanError } from './plan/plan-error';
export type { BatchPreview } from './plan/results/batch-preview';
export type { Preview } from './plan/results/preview';
export type { SweepPreview } from './plan/sweep/preview';
export { AgentResult, type RunResult, type StepResult } from './plan/results/result';
export type { PlanInput as Plan } from './plan/definition/schema';
