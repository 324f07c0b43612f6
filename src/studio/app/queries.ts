/** What the page reads from the server, and how often. */
import { MutationCache, QueryClient, queryOptions } from '@tanstack/react-query';
import type { Timeline } from '../../client/observe/timeline';
import { pointerTo, type RunPointer } from '../../plan/protocol/requests';
import type { ArtifactRef } from '../../plan/results/artifact';
import { api, bodyOf, projectApi } from './api';
import { showError } from './controls/toasts';

const POLL_MS = { list: 2000, timeline: 600 };

export const queryClient = new QueryClient({
  mutationCache: new MutationCache({ onError: showError }),
  // The server is on this computer, so it does not matter whether that is online.
  defaultOptions: {
    queries: { networkMode: 'always', retry: false, staleTime: Infinity },
    mutations: { networkMode: 'always' },
  },
});

export const sessionQuery = queryOptions({ queryKey: ['session'], queryFn: () => bodyOf(api.session.$get()) });

export const catalogueQuery = queryOptions({ queryKey: ['catalogue'], queryFn: () => bodyOf(api.catalogue.$get()) });

/** What a survey's folder holds for an assistant. */
export const inputsQuery = (id: string) =>
  queryOptions({
    queryKey: ['inputs', id],
    queryFn: () => bodyOf(projectApi.inputs.$get({ param: { id } })),
    staleTime: 0,
  });

export const runsQuery = queryOptions({
  queryKey: ['runs'],
  queryFn: () => bodyOf(api.runs.$get()),
  staleTime: 0,
  refetchInterval: POLL_MS.list,
});

export const timelineQuery = (run: RunPointer) =>
  queryOptions({
    queryKey: ['runs', run.runId],
    queryFn: () => bodyOf(api.runs.timeline.$get({ query: pointerTo(run) })) as Promise<Timeline>,
    refetchInterval: ({ state }) => (state.data?.isOpen ?? true) && POLL_MS.timeline,
  });

/** A run's products change only when a step ends. */
const stageOf = ({ isOpen, steps }: Timeline) => [isOpen, steps.filter(({ summary }) => summary).length];

export const modelsQuery = (run: Timeline) =>
  queryOptions({
    queryKey: ['models', run.runId, stageOf(run)],
    queryFn: () => bodyOf(api.runs.models.$get({ query: pointerTo(run) })),
  });

export const filesQuery = (run: Timeline) =>
  queryOptions({
    queryKey: ['files', run.runId, stageOf(run)],
    queryFn: () => bodyOf(api.runs.files.$get({ query: pointerTo(run) })),
  });

/** With `spread`, the view is of that in the model's cells. */
export const modelQuery = ({ $artifact: hash }: ArtifactRef, spread?: ArtifactRef) =>
  queryOptions({
    queryKey: ['model', hash, spread?.$artifact],
    queryFn: () => bodyOf(api.models[':hash'].$get({ param: { hash }, query: { spread: spread?.$artifact } })),
    structuralSharing: false,
  });

export const refreshRuns = () => queryClient.invalidateQueries({ queryKey: ['runs'] });
