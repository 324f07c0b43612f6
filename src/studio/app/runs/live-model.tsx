import { keepPreviousData, skipToken, useQuery } from '@tanstack/react-query';
import { useMemo } from 'react';
import type { RunModel } from '../../../client/delivery/products';
import type { Timeline } from '../../../client/observe/timeline';
import { resistivityScale } from '../../../figures/drawing/colours';
import { ColourBar } from '../plots/colour-bar';
import { modelQuery, modelsQuery } from '../queries';
import { Convergence } from '../results/convergence';
import { SectionPlot } from '../results/section-plot';
import { VolumeViews } from '../volume/volume-views';

/** The last iteration of each inversion that is under way. */
export function liveModelsOf({ steps }: Timeline): RunModel[] {
  return steps.flatMap(({ name, progress }) => {
    const model = progress?.iterations?.findLast((iteration) => iteration.model)?.model;
    return model ? { name: `${name}, so far`, model } : [];
  });
}

/** An inversion's misfit and model as each iteration ends, and then as it was delivered. */
export function LiveModel({ run }: { run: Timeline }) {
  const inverting = run.steps.find(({ progress }) => progress?.iterations);
  const iterations = inverting?.progress?.iterations;
  const delivered = useQuery({ ...modelsQuery(run), placeholderData: keepPreviousData }).data?.[0];
  const latest = (liveModelsOf(run)[0] ?? delivered)?.model;
  const { data: model } = useQuery({
    ...(latest ? modelQuery(latest) : { queryKey: ['model', 'none'], queryFn: skipToken }),
    placeholderData: keepPreviousData,
  });
  const span = model?.span;
  const scale = useMemo(() => span && { ...resistivityScale([]), span }, [span]);
  if (!model || !latest || !scale) return null;

  const history = iterations ?? model.history;
  const last = model.history.at(-1);
  const stage = last && `Iteration ${last.iteration}, RMS ${last.rms.toFixed(2)}`;
  const owner = inverting ? inverting.child && inverting.name : delivered?.name;
  const title = [owner, stage].filter(Boolean).join(': ');
  const plot = { title, scale, isUnveiled: iterations !== undefined };
  return (
    <section className="live-model" aria-label="The inversion">
      {model.isVolume ? (
        <VolumeViews of={latest} isStacked {...plot} />
      ) : (
        model.sections[0] && <SectionPlot section={model.sections[0]} {...plot} />
      )}
      <div className="legend">
        <ColourBar scale={scale} />
      </div>
      {history.length > 0 && <Convergence history={history} />}
    </section>
  );
}
