/** The open survey, as the three screens that show its data need it. */
import { useQuery } from '@tanstack/react-query';
import { createContext, use, useMemo, useEffect } from 'react';
import { naturalOrder } from '../../../formats/stations/station-names';
import { layoutOf, type Layout } from '../../../mt/geometry/layout';
import type { Flag } from '../../../mt/quality/flag';
import { namesOf, type Station } from '../../../mt/survey/station';
import type { FlagsAnswer } from '../../server/analysis/analyst';
import type { Estimates } from '../../server/analysis/estimates';
import { editsOf } from '../../shared/edits';
import { lineOf, type Line } from '../../shared/line';
import { bodyOf, projectApi } from '../api';
import { useEditorState, useEditor } from '../editing/use-editor';
import { usePlace } from '../shell/place';
import { reviewOf, type Review, type Standing } from './review';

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
  standingOf: (review: Review) => Standing;
  /** Undefined until they are known. */
  estimates: Estimates | undefined;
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

  const layout = useMemo(() => layoutOf(stations), [stations]);
  const line = useMemo(() => lineOf(layout, lineChoice), [layout, lineChoice]);
  const flagsByName = useMemo(() => new Map(flags.answer?.flags), [flags.answer]);
  const nDropped = estimates.answer?.nDropped;
  const standingOf = useMemo(() => {
    const byName = new Map(nDropped);
    return (review: Review) => review.standing(byName.get(review.station.name) ?? 0);
  }, [nDropped]);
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
  return { layout, line, ...reviewed, isChecked: flags.isCurrent, standingOf, estimates: estimates.answer, failure };
}

export function useSelected(): Review {
  const { byName, reviews } = useSurvey();
  return byName.get(usePlace(({ station }) => station) ?? '') ?? reviews[0]!;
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

const useFlags = () => useLatest('flags', (request) => bodyOf(projectApi.flags.$get(request)) as Promise<FlagsAnswer>);

const useEstimates = () => useLatest('estimates', (request) => bodyOf(projectApi.estimates.$get(request)));
