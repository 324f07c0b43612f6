/** The axes and the corrections that the plan gives a station, and its curves as they are in view. */
import { useQuery } from '@tanstack/react-query';
import { useCallback, useMemo } from 'react';
import { wrapAngle } from '../../../mt/numerics/angles';
import type { Solved } from '../../server/project/solved';
import { editsOf, type Edits, type Shift } from '../../shared/edits';
import { bodyOf, projectApi } from '../api';
import { useEditor, useEditorState } from '../editing/use-editor';
import { useView } from '../editing/view';
import { AS_MEASURED, Sounding, soundingOf, type ShownCorrection } from './curve-points';
import type { Review } from './review';
import { useSurvey } from './use-survey';

/** A section's shifts are of its two modes, and mean nothing in axes further than this from its own. */
const SAME_STRIKE_DEG = 1;

/** The strike that the plan has, or else the one that it will find. */
export function useStrikeDeg(): number {
  const { estimates } = useSurvey();
  const given = useEditorState(({ edits, saved }) => edits.settings.strike ?? saved.options.distortion?.strike);
  const draft = useView(({ draftStrikeDeg }) => draftStrikeDeg);
  return draft ?? (typeof given === 'number' ? given : (estimates?.axesDeg ?? 0));
}

/** Twist and shear are removed in strike axes, so a plan that does so is shown corrected in no others. */
export const useRemovesDistortion = (): boolean => useEditorState(({ saved }) => saved.options.distortion !== null);

const NO_SHIFT = { xy: 1, yx: 1, axes: 0 };

/** The axes of a shift that is the same in both mean nothing. */
const isSameShift = (a: Shift = NO_SHIFT, b: Shift = NO_SHIFT): boolean =>
  a.xy === b.xy && a.yx === b.yx && (a.xy === a.yx || a.axes === b.axes);

/** What was solved for a station no longer holds once its own shift has changed. */
function stillTrue(solved: Solved, stations: Edits['stations']): Solved {
  const given = new Map(solved.given.map((shift) => [shift.station, shift]));
  const holds = (name: string) => isSameShift(given.get(name), editsOf({ stations }, name).shift ?? undefined);
  return { ...solved, matrices: solved.matrices.filter(([name]) => holds(name)) };
}

/** Null if the plan's last run solved for no shifts, or did so at another strike. */
export function useSolved(): Solved | null {
  const { id } = useEditor().project;
  const preset = useEditorState(({ saved }) => saved.preset);
  const strikeDeg = useStrikeDeg();
  const { data: solved = null } = useQuery({
    queryKey: ['solved', id, preset],
    queryFn: () => bodyOf(projectApi.solved.$get({ param: { id } })),
    staleTime: 0,
  });
  const turnDeg = wrapAngle((solved?.strikeDeg ?? strikeDeg) - strikeDeg, 180);
  const stations = useEditorState(({ edits }) => edits.stations);
  const current = useMemo(() => solved && stillTrue(solved, stations), [solved, stations]);
  return Math.abs(turnDeg) <= SAME_STRIKE_DEG ? current : null;
}

/** Gives what the plan does to any station before its solver. A shift is the user's, or else the plan's estimate. */
function useCorrections(): (name: string) => ShownCorrection {
  const shifts = useSurvey().estimates?.shifts;
  const stations = useEditorState(({ edits }) => edits.stations);
  const options = useEditorState(({ saved }) => saved.options.distortion);
  const strike = useStrikeDeg();
  return useMemo(() => {
    const estimated = new Map(shifts?.map((shift) => [shift.station, shift]));
    const distortion = options && { ...options, strike };
    return (name) => ({
      shift: editsOf({ stations }, name).shift ?? estimated.get(name) ?? null,
      distortion,
      solved: null,
    });
  }, [stations, shifts, options, strike]);
}

function useAxesDeg(isCorrected: boolean): number | null {
  const strikeDeg = useStrikeDeg();
  const isTurned = useView((view) => view.isTurned);
  const removesDistortion = useRemovesDistortion();
  return isTurned || (isCorrected && removesDistortion) ? strikeDeg : null;
}

/** A station as its solver is given it. That is what a shift by hand moves. */
export function useGivenSounding(review: Review): Sounding {
  const correctionOf = useCorrections();
  const axesDeg = useAxesDeg(true);
  return useMemo(
    () => new Sounding(review, correctionOf(review.station.name), axesDeg),
    [review, correctionOf, axesDeg],
  );
}

/** Gives any station's curves in the axes and with the corrections that are in view. */
export function useSoundings(): (review: Review) => Sounding {
  const correctionOf = useCorrections();
  const isCorrected = useView((view) => view.isCorrected);
  const isShifting = useView(({ tool }) => tool === 'shift');
  const axesDeg = useAxesDeg(isCorrected);
  const solved = useSolved();
  const matrices = useMemo(() => new Map(isShifting ? [] : solved?.matrices), [solved, isShifting]);
  return useCallback(
    (review) => {
      if (!isCorrected) return soundingOf(review, AS_MEASURED, axesDeg);
      const { name } = review.station;
      const matrix = matrices.get(name);
      const own = matrix ? { matrix, axesDeg: solved?.strikeDeg ?? 0 } : null;
      return soundingOf(review, { ...correctionOf(name), solved: own }, axesDeg);
    },
    [correctionOf, isCorrected, axesDeg, matrices, solved],
  );
}
