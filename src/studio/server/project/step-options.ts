/** What a plan's first steps will be given, so that the page shows the data as they will see them. */
import type { SurveyOptions } from '../../../formats/stations/station-files';
import type { SHIFT_METHODS, ShiftOptions } from '../../../mt/distortion/static-shift';
import type { GivenTransmitter } from '../../../mt/csamt/transmitter';
import type { MergeChoice } from '../../../mt/merging/survey';
import { MASKED_BY_DEFAULT, type CheckOptions } from '../../../mt/quality/check';
import type { FlagReason } from '../../../mt/quality/flag';
import type { Catalogue } from '../../../plan/definition/catalogue';
import { checkedPlan } from '../../../plan/definition/check';
import { splitStepKey, staticInput } from '../../../plan/definition/configure';
import { pathsIn } from '../../../plan/definition/description';
import type { Plan, Step } from '../../../plan/definition/schema';
import type { DistortionOptions } from '../../shared/correction';
import type { LineChoice } from '../../shared/line';
import { DISTORTION, LOADER, QC, STATIC_SHIFT } from '../../shared/steps';
import { stepOf } from './plan-file';

type Patterns = string | number | (string | number)[];

export interface LoadOptions extends Pick<
  SurveyOptions,
  'matchBy' | 'utmZone' | 'zongeZUp' | 'signConvention' | 'trustPlaces'
> {
  include?: Patterns;
  exclude?: Patterns;
  coordinates?: string;
  merge: MergeChoice;
  transmitter?: GivenTransmitter;
}

export interface EstimateOptions extends Pick<ShiftOptions, 'halfWindow' | 'periodRange'> {
  method: (typeof SHIFT_METHODS)[number];
  strike?: number;
  isFromWholeCurves: boolean;
  tem?: string;
}

export interface StepOptions {
  load: LoadOptions;
  line: LineChoice;
  qc: CheckOptions;
  /** Null if the plan estimates no static shift before its solver. */
  shift: EstimateOptions | null;
  /** Null if it leaves twist and shear in. */
  distortion: DistortionOptions | null;
  /** The TEM soundings that any step is given. */
  tem: string | null;
}

function inputOf<Input>(step: Step, plan: Plan, catalogue: Catalogue): Input {
  const agent = catalogue.describe(step)!;
  const defaults = Object.entries(agent.input.properties ?? {}).map(([key, field]) => [key, field.default] as const);
  return { ...Object.fromEntries(defaults), ...staticInput(step, plan.config, agent) } as Input;
}

/** It throws if the plan would be refused. */
export function stepOptionsOf(written: Plan, catalogue: Catalogue): StepOptions {
  const plan = checkedPlan({ plan: written }, catalogue, { unknownAgents: true });
  const { profile, line, ...load } = inputOf<LoadOptions & LineChoice>(stepOf(plan, LOADER), plan, catalogue);
  const qc = inputOf<Omit<CheckOptions, 'mask'> & { mask?: string | FlagReason[] }>(stepOf(plan, QC), plan, catalogue);
  const mask = typeof qc.mask === 'string' ? qc.mask.split(',').map((word) => word.trim() as FlagReason) : qc.mask;
  const shiftStep = plan.steps.find(({ agent }) => agent === STATIC_SHIFT);
  const isFromWholeCurves = shiftStep?.input?.wholeSites !== undefined;
  const shift = shiftStep && { ...inputOf<EstimateOptions>(shiftStep, plan, catalogue), isFromWholeCurves };
  const distortionAt = plan.steps.findIndex(({ agent }) => agent === DISTORTION);
  const distortionStep = plan.steps[distortionAt];
  const isAfterShift = shiftStep !== undefined && plan.steps.indexOf(shiftStep) < distortionAt;
  const ownSteps = plan.steps.filter((step) => catalogue.describe(step));
  const [tem = null] = ownSteps.flatMap((step) => inputOf<{ tem?: string }>(step, plan, catalogue).tem ?? []);
  return {
    load,
    line: { profile, line },
    qc: { ...qc, mask: mask ?? MASKED_BY_DEFAULT },
    shift: shift && (shift.method !== 'none' || shift.tem) ? shift : null,
    distortion: distortionStep
      ? { ...inputOf<DistortionOptions>(distortionStep, plan, catalogue), isAfterShift }
      : null,
    tem,
  };
}

/** The files that some settings would make a plan's steps read. */
export function filesNamedIn(settings: Record<string, unknown>, { steps }: Plan, catalogue: Catalogue): string[] {
  return Object.entries(settings).flatMap(([key, value]) => {
    const { stepName, inputKey = key } = splitStepKey(key) ?? {};
    const concerned = steps.filter(({ name }) => stepName === undefined || name === stepName);
    const namesFiles = concerned.some((step) => Object.hasOwn(catalogue.describe(step)?.fileInputs ?? {}, inputKey));
    return namesFiles ? pathsIn(value) : [];
  });
}
