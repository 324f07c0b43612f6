/** The open survey, as the three screens that show its data need it. */
import { useQuery } from '@tanstack/react-query';
import { createContext, use, useCallback, useMemo, useEffect } from 'react';
import { naturalOrder } from '../../../formats/stations/station-names';
import { layoutOf, type Layout } from '../../../mt/geometry/layout';
import type { Flag } from '../../../mt/quality/flag';
import { namesOf, type Station } from '../../../mt/survey/station';
import type { StrikeEstimate } from '../../../mt/tensor/strike';
import { editsOf, type Shift } from '../../shared/edits';
import { lineOf, type Line } from '../../shared/line';
import { bodyOf, projectApi } from '../api';
import { useEditorState, useEditor } from '../editing/use-editor';
import { useView } from '../editing/view';
import { usePlace } from '../shell/place';
import { soundingOf, type Sounding } from './curve-points';
import { reviewOf, type Review } from './review';

export interface OpenSurvey {
  layout: Layout;
  /** Null if a run takes every station. */
  line: Line | null;
  /** Those that a run takes, in order along the line. */
  taken: Review[];
  takenNames: string[];
  /** Those, and then the rest. */
  reviews: Review[];
  byName: ReadonlyMap<string, Review>;
  /** Until then no value has a flag. */
  isChecked: boolean;
  estimatedShifts: ReadonlyMap<string, Shift>;
  /** Undefined until it is known, and null if the data have none. */
  estimatedStrike: StrikeEstimate | null | undefined;
  /** Why flags or estimates are missing. */
  failure: { error: Error; refetch: () => unknown } | null;
}

const NO_FLAGS: readonly Flag[] = [];

export const SurveyContext = createContext<OpenSurvey | null>(null);

export const useSurvey = (): OpenSurvey => use(SurveyContext)!;

/** Along the line if they are on one, and otherwise by name. */
function inListOrder({ placed, unplaced, isProfile }: Layout): Station[] {
  const stations = [...placed.map(({ station }) => station), ...unplaced];
  return isProfile ? stations : stations.sort((a, b) => naturalOrder(a.name, b.name));
}

export function useOpenSurvey(): OpenSurvey {
  const stations = useEditorState(({ survey }) => survey.stations);
  const edited = useEditorState(({ edits }) => edits.stations);
  const { line: lineChoice, qc } = useEditorState(({ saved }) => saved.options);
  const flags = useFlags();
  const estimates = useEstimates();
  const { shifts, strike: estimatedStrike } = estimates.answer ?? {};

  const layout = useMemo(() => layoutOf(stations), [stations]);
  const line = useMemo(() => lineOf(layout, lineChoice), [layout, lineChoice]);
  const flagsByName = useMemo(() => new Map(flags.answer?.flags), [flags.answer]);
  const estimatedShifts = useMemo(() => new Map(shifts?.map((shift) => [shift.station, shift])), [shifts]);
  const inOrder = useMemo(() => [...new Set([...(line?.stations ?? []), ...inListOrder(layout)])], [layout, line]);
  const takenNames = useMemo(() => namesOf(line?.stations ?? inOrder), [line, inOrder]);
  const reviewed = useMemo(() => {
    const reviews = inOrder.map((station) => {
      const { marks } = editsOf({ stations: edited }, station.name);
      return reviewOf(station, flagsByName.get(station.name) ?? NO_FLAGS, marks, qc);
    });
    const byName = new Map(reviews.map((review) => [review.station.name, review]));
    return { reviews, byName, taken: reviews.slice(0, takenNames.length), takenNames };
  }, [inOrder, takenNames, flagsByName, edited, qc]);

  const failed = [flags, estimates].find(({ error }) => error);
  const failure = failed ? { error: failed.error!, refetch: failed.refetch } : null;
  return { layout, line, ...reviewed, isChecked: flags.isCurrent, estimatedShifts, estimatedStrike, failure };
}

export function useSelected(): Review {
  const { byName, reviews } = useSurvey();
  return byName.get(usePlace(({ station }) => station) ?? '') ?? reviews[0]!;
}

/** The strike that the plan has, or else the one that the data suggest. */
export function useStrikeDeg(): number {
  const { estimatedStrike } = useSurvey();
  const given = useEditorState(({ edits }) => edits.settings.strike);
  const draft = useView(({ draftStrikeDeg }) => draftStrikeDeg);
  return draft ?? (typeof given === 'number' ? given : Math.round(estimatedStrike?.strikeDeg ?? 0));
}

/** Gives any station's shift: the user's, or else the plan's estimate. */
export function useShiftOf(): (name: string) => Shift | null {
  const { estimatedShifts } = useSurvey();
  const stations = useEditorState(({ edits }) => edits.stations);
  return useCallback(
    (name) => editsOf({ stations }, name).shift ?? estimatedShifts.get(name) ?? null,
    [stations, estimatedShifts],
  );
}

/** Gives any station's curves in the axes and with the correction that are in view. */
export function useSoundings(): (review: Review) => Sounding {
  const shiftOf = useShiftOf();
  const isCorrected = useView((view) => view.isCorrected);
  const strikeDeg = useStrikeDeg();
  const axesDeg = useView(({ isTurned }) => isTurned) ? strikeDeg : null;
  return useCallback(
    (review) => soundingOf(review, isCorrected ? shiftOf(review.station.name) : null, axesDeg),
    [shiftOf, isCorrected, axesDeg],
  );
}

/** Every mask changes the estimates, so they wait for a lull in the editing. */
const LULL_MS = { flags: 0, estimates: 1000 };

/** It asks once at a time, however fast the edits come. The last answer stands in meanwhile, if it is of these data. */
function useLatest<Answer extends { key: string; surveyKey: string }>(
  name: 'flags' | 'estimates',
  ask: (request: { param: { id: string } }) => Promise<Answer>,
) {
  const { id } = useEditor().project;
  const keys = useEditorState(({ saved }) => saved.keys);
  const wanted = keys[name];
  const { data, error, isFetching, refetch } = useQuery({
    queryKey: [name, id],
    queryFn: async () => ({ askedFor: wanted, answer: await ask({ param: { id } }) }),
  });
  const isBehind = data !== undefined && data.askedFor !== wanted && data.answer.key !== wanted;
  useEffect(() => {
    if (!isBehind || isFetching || error) return;
    const timer = setTimeout(() => void refetch(), LULL_MS[name]);
    return () => clearTimeout(timer);
  }, [name, wanted, isBehind, isFetching, error, refetch]);
  const answer = data?.answer.surveyKey === keys.survey ? data.answer : undefined;
  return { answer, error, isCurrent: answer !== undefined && !isBehind, refetch };
}

export const useFlags = () => useLatest('flags', (request) => bodyOf(projectApi.flags.$get(request)));

export const useEstimates = () => useLatest('estimates', (request) => bodyOf(projectApi.estimates.$get(request)));
