/** The plan file, and what ties it to the survey and to the tables of edits. */
import path from 'node:path';
import { parse, stringify } from 'yaml';
import { splitStepKey } from '../../../plan/definition/configure';
import { referenceTo } from '../../../plan/definition/references';
import { parsePlan, type Plan, type Step } from '../../../plan/definition/schema';
import { messageOf, PlanError } from '../../../plan/plan-error';
import { withoutNulls, type Edits } from '../../shared/edits';
import { DISTORTION, HAND_SHIFT_STEP, LOADER, QC, STATIC_SHIFT, STUDIO_INPUTS } from '../../shared/steps';
import { readEditFile } from './edit-file';
import { localPath } from './folders';
import { TABLE_FILES } from './tables';

export const PLAN_FILE = 'plan.yaml';

export const writePlan = (plan: Plan): string => stringify(plan, { aliasDuplicateObjects: false, lineWidth: 0 });

export function readPlan(text: string, file: string): Plan {
  let value: unknown;
  try {
    value = parse(text);
  } catch (error) {
    throw new PlanError(`${file}: ${messageOf(error).split('\n')[0]}`, 'Check the indentation.');
  }
  return parsePlan(value, file);
}

/** Null if the folder has no plan. */
export function surveyInPlanFile(folder: string): string | null {
  const file = path.join(folder, PLAN_FILE);
  const text = readEditFile(file);
  if (text === null) return null;
  const { path: survey } = readPlan(text, file).config;
  if (typeof survey === 'string') return localPath(survey);
  throw new PlanError(
    `${file} names no survey.`,
    "Give the survey's folder as path in its config, or use another --out.",
  );
}

export function stepOf(plan: Plan, agent: string): Step {
  const step = plan.steps.find((one) => one.agent === agent);
  if (step) return step;
  throw new PlanError(`The plan '${plan.name}' has no step of ${agent}.`, `Put one back, or delete ${PLAN_FILE}.`);
}

export function isStudioKey(plan: Plan, key: string): boolean {
  const parts = splitStepKey(key);
  if (!parts) return key === 'path' || key === 'outputDir';
  const step = plan.steps.find(({ name }) => name === parts.stepName);
  return STUDIO_INPUTS[step?.agent ?? '']?.includes(parts.inputKey) ?? false;
}

/** What the user has set. */
export const settingsOf = (plan: Plan): Edits['settings'] =>
  withoutNulls(Object.fromEntries(Object.entries(plan.config).filter(([key]) => !isStudioKey(plan, key))));

function rewired(steps: readonly Step[], from: string, to: string): Step[] {
  return steps.map((step) => (step.input?.sites === from ? { ...step, input: { ...step.input, sites: to } } : step));
}

/**
 * A plan that leaves static shift to its solver gets a step for the user's factors while there are any. It comes after twist
 * and shear are removed, since those would be fitted anew to a shifted tensor, and move both curves and their phases.
 */
function stepsFor(plan: Plan, hasShifts: boolean): Step[] {
  const corrected = referenceTo('steps', HAND_SHIFT_STEP, 'data', 'correctedSites');
  const earlier = plan.steps.find(({ name }) => name === HAND_SHIFT_STEP);
  const others = plan.steps.filter((step) => step !== earlier);
  const own = earlier ? rewired(others, corrected, earlier.input?.sites as string) : others;
  if (!hasShifts || own.some(({ agent }) => agent === STATIC_SHIFT)) return own;
  const before = own.find(({ agent }) => agent === DISTORTION) ?? stepOf({ ...plan, steps: own }, QC);
  const unshifted = referenceTo('steps', before.name, 'data', before.agent === QC ? 'cleanSites' : 'regionalSites');
  const handShift: Step = {
    name: HAND_SHIFT_STEP,
    agent: STATIC_SHIFT,
    description: 'Apply the shifts that were set by hand.',
    input: { sites: unshifted, method: 'none' },
    required: true,
  };
  return rewired(own, unshifted, corrected).toSpliced(own.indexOf(before) + 1, 0, handShift);
}

export const hasShifts = ({ stations }: Edits): boolean => [...stations.values()].some(({ shift }) => shift);

/** The config that makes a QC step, and a static-shift step if one is named, use the tables in `folder`. */
export function tableConfig(folder: string, qcStep: string, shiftStep: string | undefined): Record<string, unknown> {
  const masks = { [`${qcStep}.masks`]: path.join(folder, TABLE_FILES.masks), [`${qcStep}.skipAbsentStations`]: true };
  if (shiftStep === undefined) return masks;
  return {
    ...masks,
    [`${shiftStep}.factors`]: path.join(folder, TABLE_FILES.factors),
    [`${shiftStep}.estimateRest`]: true,
    [`${shiftStep}.skipAbsentStations`]: true,
  };
}

/** `base` gives the steps, and the config keys that they declare. */
export function planFor(base: Plan, edits: Edits, { survey, folder }: { survey: string; folder: string }): Plan {
  stepOf(base, LOADER);
  const isShifted = hasShifts(edits);
  const plan = { ...base, steps: stepsFor(base, isShifted) };
  const declared = Object.keys(base.config).filter((key) => !splitStepKey(key) && !isStudioKey(base, key));
  const config = {
    path: survey,
    ...Object.fromEntries(declared.map((key) => [key, null])),
    ...edits.settings,
    ...tableConfig(folder, stepOf(plan, QC).name, isShifted ? stepOf(plan, STATIC_SHIFT).name : undefined),
  };
  return parsePlan({ ...plan, config });
}
