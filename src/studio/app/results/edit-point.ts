import { useMutation } from '@tanstack/react-query';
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

/** Goes from a fitted value to that value in the editor, in the axes that it was fitted in. */
export function useEditPoint({ surveyPath }: Timeline, { strikeDeg }: ModelView) {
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
      const cursor = { from: row.frequency, to: row.frequency, components };
      setView({ cursor, modes: MODES, isTurned: strikeDeg !== undefined, draftStrikeDeg: strikeDeg ?? null });
      go({ screen: 'station', project, station: row.station });
    },
  });
  return mutate;
}
