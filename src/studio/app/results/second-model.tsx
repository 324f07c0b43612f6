/** Choosing what stands beside a model: its spread, another of its run, or one of another run. */
import { skipToken, useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import type { RunModel } from '../../../client/delivery/products';
import type { Timeline } from '../../../client/observe/timeline';
import { pointerTo } from '../../../plan/protocol/requests';
import type { ArtifactRef } from '../../../plan/results/artifact';
import { api, bodyOf } from '../api';
import { Select } from '../controls/choices';
import { runsQuery } from '../queries';
import { pathEnd, timeText } from '../words';

export interface SecondModel {
  title: string;
  /** Undefined while it is looked for, and null if that run has none. */
  model: ArtifactRef | null | undefined;
  /** Shown in place of the model's resistivity. */
  spread?: ArtifactRef;
}

const NOTHING = 'nothing';
const SPREAD = 'spread';

export function useSecondModel(
  run: Timeline,
  models: readonly RunModel[],
  first: RunModel,
): [SecondModel | null, ReactNode] {
  const [choice, setChoice] = useState(SPREAD);
  const [nameThere, setNameThere] = useState('');
  const otherRuns = (useQuery(runsQuery).data ?? []).filter(({ runId }) => runId !== run.runId);
  const other = otherRuns.find(({ runId }) => runId === choice);
  const { data: modelsThere, isError } = useQuery({
    queryKey: ['models', choice, other?.state],
    queryFn: other ? () => bodyOf(api.runs.models.$get({ query: pointerTo(other) })) : skipToken,
  });
  const there = modelsThere?.find(({ name }) => name === nameThere) ?? modelsThere?.[0];
  const modelThere = modelsThere || isError ? (there?.model ?? null) : undefined;

  const seconds = new Map<string, SecondModel>();
  if (first.spread) seconds.set(SPREAD, { title: 'Its spread', model: first.model, spread: first.spread });
  for (const { name, model } of models.filter((one) => one !== first))
    seconds.set(`model ${name}`, { title: name, model });
  for (const { runId, name, outputDir, startedAt } of otherRuns) {
    seconds.set(runId, {
      title: `${outputDir ? pathEnd(outputDir) : name}, ${timeText(startedAt)}`,
      model: modelThere,
    });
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
        onChange={setChoice}
      />
      {there && modelsThere!.length > 1 && (
        <Select
          label="Model of that run"
          options={modelsThere!.map(({ name }) => ({ value: name, label: name }))}
          value={there.name}
          onChange={setNameThere}
        />
      )}
    </>
  );
  return [seconds.get(choice) ?? null, controls];
}
