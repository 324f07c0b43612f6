import type { Plan } from '../../../plan/definition/schema';
import type { Edits, StationEdits } from '../../shared/edits';
import type { Line } from '../../shared/line';
import { keyOf } from './key';
import type { StepOptions } from './step-options';
import type { ReadSurvey } from './survey-reader';

/** What the files say, as the page gets it. */
export interface Saved extends Pick<Edits, 'preset' | 'settings'> {
  revision: string;
  stations: [name: string, edits: StationEdits][];
  steps: Plan['steps'];
  /** The keys of the config that reach every step. */
  generalKeys: string[];
  options: Omit<StepOptions, 'load'>;
  /** The names in the tables that no station has. */
  absent: string[];
  /** Each changes when that must be fetched again. */
  keys: { survey: string; flags: string; estimates: string };
}

interface Interpreted {
  plan: Plan;
  edits: Edits;
  options: StepOptions;
  survey: ReadSurvey;
  line: Line | null;
  /** Of the TEM soundings' files. */
  temStamp: string | null;
}

export interface Snapshot extends Interpreted {
  saved: Saved;
}

export function snapshotOf(interpreted: Interpreted, absent: string[]): Snapshot {
  const { plan, edits, options, survey, temStamp } = interpreted;
  const { line, qc, shift, distortion, tem } = options;
  const stations = [...edits.stations];
  const flagsKey = keyOf(survey.shown.key, line, qc);
  const saved = {
    preset: edits.preset,
    settings: edits.settings,
    stations,
    steps: plan.steps,
    generalKeys: Object.keys(plan.config).filter((key) => !key.includes('.') && key !== 'path'),
    options: { line, qc, shift, distortion, tem },
    absent,
    keys: {
      survey: survey.shown.key,
      flags: flagsKey,
      estimates: keyOf(flagsKey, shift, distortion, temStamp, stations),
    },
  };
  return { ...interpreted, saved: { ...saved, revision: keyOf(saved) } };
}
