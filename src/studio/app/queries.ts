/** What the page reads from the server, and how often. */
import { MutationCache, QueryClient, queryOptions } from '@tanstack/react-query';
import type { Timeline } from '../../client/observe/timeline';
import type { Route } from '../../mt/views/cut';
import { pointerTo, type RunPointer } from '../../plan/protocol/requests';
import type { ArtifactRef } from '../../plan/results/artifact';
import type { ModelView, SectionView } from '../server/runs/model-view';
import { api, bodyOf, projectApi } from './api';
import { dismissError, showError } from './controls/toasts';
import { Volume } from './volume/volume';

/** A running inversion makes a model each iteration, and a volume takes megabytes. */
const MODEL_KEPT_MS = 20_000;

const POLL_MS = { list: 2000, timeline: 600 };

export const queryClient = new QueryClient({
  mutationCache: new MutationCache({ onMutate: dismissError, onError: showError }),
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

/** With `shown`, the view is of that in the model's cells. */
export const modelQuery = (
  { $artifact: hash }: ArtifactRef,
  { shown, horizon }: { shown?: ArtifactRef; horizon?: ArtifactRef } = {},
) => {
  const query = { shown: shown?.$artifact, horizon: horizon?.$artifact };
  return queryOptions({
    queryKey: ['model', hash, query],
    queryFn: () => bodyOf(api.models[':hash'].$get({ param: { hash }, query })) as Promise<ModelView>,
    structuralSharing: false,
    gcTime: MODEL_KEPT_MS,
  });
};

export const cutQuery = ({ $artifact: hash }: ArtifactRef, line: Route, drawnOn: ArtifactRef, shown?: ArtifactRef) => {
  const json = { line, drawnOn: drawnOn.$artifact, shown: shown?.$artifact };
  return queryOptions({
    queryKey: ['cut', hash, json],
    queryFn: () => bodyOf(api.models[':hash'].cut.$post({ param: { hash }, json })) as Promise<SectionView>,
    structuralSharing: false,
    gcTime: MODEL_KEPT_MS,
  });
};

export const volumeQuery = ({ $artifact: hash }: ArtifactRef) =>
  queryOptions({
    queryKey: ['volume', hash],
    async queryFn() {
      const model = api.models[':hash'];
      const view = await bodyOf(model.volume.$get({ param: { hash } }));
      const values = await (await model.values.$get({ param: { hash } })).arrayBuffer();
      return new Volume(view, new Float32Array(values));
    },
    structuralSharing: false,
    gcTime: MODEL_KEPT_MS,
  });

export const refreshRuns = () => queryClient.invalidateQueries({ queryKey: ['runs'] });
