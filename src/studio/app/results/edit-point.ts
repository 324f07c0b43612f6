import { useMutation } from '@tanstack/react-query';
import { min } from 'd3-array';
import type { Timeline } from '../../../client/observe/timeline';
import { modeOf } from '../../../mt/inversion/data';
import type { FitRow } from '../../../mt/model/inversion';
import { MODES, type Component } from '../../../mt/survey/station';
import { PlanError } from '../../../plan/plan-error';
import type { ModelView } from '../../server/runs/model-view';
import { setView } from '../editing/view';
import { openSurvey } from '../shell/open-survey';
import { go } from '../shell/place';

/** By a fitted value's mode, what it is made of. In strike axes TE is xy, and the tipper is Ty. */
const COMPONENTS_OF: Record<string, readonly Component[]> = {
  te: ['xy'],
  tm: ['yx'],
  det: MODES,
  tipper: ['ty'],
  tipperx: ['tx'],
  tippery: ['ty'],
};

/** Just under half of the way to the next fitted frequency, so that no other fitted value's own are taken. */
const BAND_SHARE = 0.45;

/** Decimation makes a fitted value of the measured ones around it. */
function bandAround(frequency: number, fit: readonly FitRow[]): { from: number; to: number } {
  const steps = fit.map((row) => Math.abs(Math.log(row.frequency / frequency))).filter((step) => step > 0);
  const ratio = Math.exp(BAND_SHARE * (min(steps) ?? 0));
  return { from: frequency * ratio, to: frequency / ratio };
}

/** Goes from a fitted value to that value in the editor, in the axes that it was fitted in. */
export function useEditPoint({ surveyPath }: Timeline, { strikeDeg, fit }: ModelView) {
  const { mutate } = useMutation({
    async mutationFn(row: FitRow) {
      if (surveyPath === null) {
        throw new PlanError(
          "The run's survey is not one folder on this computer.",
          'Open its folder, and find the station there.',
        );
      }
      const project = await openSurvey(surveyPath);
      const components = COMPONENTS_OF[modeOf(row)] ?? [modeOf(row) as Component];
      const cursor = { ...bandAround(row.frequency, fit), components };
      go({ screen: 'station', project, station: row.station });
      setView({ cursor, modes: MODES, isTurned: strikeDeg !== undefined, draftStrikeDeg: strikeDeg ?? null });
    },
  });
  return mutate;
}
