/** Choosing what stands beside a model: its spread or range, another of its run, or one of another run. */
import { skipToken, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { RunModel } from '../../../client/delivery/products';
import type { Timeline } from '../../../client/observe/timeline';
import { pointerTo } from '../../../plan/protocol/requests';
import type { ArtifactRef } from '../../../plan/results/artifact';
import { api, bodyOf } from '../api';
import { Select } from '../controls/choices';
import { createRemembered } from '../memory';
import { runsQuery } from '../queries';
import { fullNameOf } from '../runs/run-names';
import { pathEnd, timeText } from '../words';

export interface SecondModel {
  title: string;
  /** Undefined while it is looked for, and null if that run has none. */
  model: ArtifactRef | null | undefined;
  /** Shown in place of the model's resistivity. */
  shown?: ArtifactRef;
  isSpread?: boolean;
}

const NOTHING = 'nothing';

const GRID_TITLES = {
  spread: 'Its spread',
  low: 'The low end of its 90 % range',
  high: 'The high end of its 90 % range',
};

interface Comparison {
  /** Among the run's models. */
  firstName?: string;
  choice?: string;
  /** Among those of another run. */
  nameThere?: string;
}

const useComparisons = createRemembered<Record<string, Comparison>>('comparisons', {});

export function useComparison({ runId }: Timeline): [Comparison, (changed: Comparison) => void] {
  const own = useComparisons((all) => all[runId]);
  return [own ?? {}, (changed) => useComparisons.setState({ [runId]: { ...own, ...changed } })];
}

export function useSecondModel(
  run: Timeline,
  models: readonly RunModel[],
  first: RunModel,
): [SecondModel | null, ReactNode] {
  const [{ choice = 'spread', nameThere }, change] = useComparison(run);
  const runs = useQuery(runsQuery).data ?? [];
  const otherRuns = runs.filter(({ runId }) => runId !== run.runId);
  const other = otherRuns.find(({ runId }) => runId === choice);
  const { data: modelsThere, isError } = useQuery({
    queryKey: ['models', choice, other?.state],
    queryFn: other ? () => bodyOf(api.runs.models.$get({ query: pointerTo(other) })) : skipToken,
  });
  const there = modelsThere?.find(({ name }) => name === nameThere) ?? modelsThere?.[0];
  const modelThere = modelsThere || isError ? (there?.model ?? null) : undefined;

  const seconds = new Map<string, SecondModel>();
  for (const [key, shown] of Object.entries(first.grids ?? {})) {
    seconds.set(key, {
      title: GRID_TITLES[key as keyof typeof GRID_TITLES],
      model: first.model,
      shown,
      isSpread: key === 'spread',
    });
  }
  for (const { name, model } of models.filter((one) => one !== first))
    seconds.set(`model ${name}`, { title: name, model });
  for (const listed of otherRuns) {
    const where = listed.outputDir === run.outputDir ? [] : [pathEnd(listed.outputDir ?? listed.workflowId)];
    const title = [fullNameOf(listed, runs), ...where, timeText(listed.startedAt)].join(', ');
    seconds.set(listed.runId, { title, model: modelThere });
  }

  const options = [
    { value: NOTHING, label: 'Compare with…' },
    ...[...seconds].map(([value, { title }]) => ({ value, label: title })),
  ];
  const controls = (
    <>
      <Select
        label="Compare with"
        options={options}
        value={seconds.has(choice) ? choice : NOTHING}
        onChange={(chosen) => change({ choice: chosen })}
      />
      {there && modelsThere!.length > 1 && (
        <Select
          label="Model of that run"
          options={modelsThere!.map(({ name }) => ({ value: name, label: name }))}
          value={there.name}
          onChange={(name) => change({ nameThere: name })}
        />
      )}
    </>
  );
  return [seconds.get(choice) ?? null, controls];
}
