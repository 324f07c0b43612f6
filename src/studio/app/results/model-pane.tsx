import { useQuery, useMutation } from '@tanstack/react-query';
import { Layers } from 'lucide-react';
import { useMemo, useState, type ComponentProps, type ReactNode } from 'react';
import type { RunModel } from '../../../client/delivery/products';
import type { Timeline } from '../../../client/observe/timeline';
import { resistivityScale, spreadScale } from '../../../figures/drawing/colours';
import { rmsOf } from '../../../mt/model/fit';
import { clamp } from '../../../mt/numerics/rounding';
import { PlanError } from '../../../plan/plan-error';
import type { ArtifactRef } from '../../../plan/results/artifact';
import type { ModelView } from '../../server/runs/model-view';
import { Select } from '../controls/choices';
import { Empty, Loaded, Loading } from '../controls/states';
import { setView } from '../editing/view';
import { ColourBar } from '../plots/colour-bar';
import { useZoom } from '../plots/zoom';
import { modelQuery } from '../queries';
import { useKeys } from '../shell/keys';
import { openSurvey } from '../shell/open-survey';
import { selectStation, usePlace, go } from '../shell/place';
import { cursorAt } from '../station/cursor';
import { BAD_RESIDUAL } from './fit-plot';
import { LookControls, useLook } from './look';
import { MISFIT_SCALE, MisfitSection } from './misfit-section';
import { useSecondModel, type SecondModel } from './second-model';
import { SectionPlot, usualDepthM } from './section-plot';
import { StationFit } from './station-fit';

const SPREAD_SCALE = spreadScale();

function titleOf(name: string, { fit, strikeDeg }: ModelView): string {
  const misfit = fit.length > 0 && `RMS ${rmsOf(fit).toFixed(2)}`;
  const strike = strikeDeg !== undefined && `strike ${Math.round(strikeDeg)}°`;
  return [name, misfit, strike].filter(Boolean).join(' · ');
}

type SectionProps = Omit<ComponentProps<typeof SectionPlot>, 'section'>;

function SecondSection({
  of,
  spread,
  line,
  title,
  ...plot
}: { of: ArtifactRef; spread?: ArtifactRef; line: number } & SectionProps) {
  return (
    <Loaded query={useQuery(modelQuery(of, spread))} waiting="Reading the model…">
      {(model) => (
        <SectionPlot {...plot} title={titleOf(title, model)} section={model.sections[line] ?? model.sections[0]!} />
      )}
    </Loaded>
  );
}

interface PaneProps {
  run: Timeline;
  models: readonly RunModel[];
}

interface ShownProps {
  run: Timeline;
  chosen: RunModel;
  model: ModelView;
  second: SecondModel | null;
  /** For choosing the two. */
  controls: ReactNode;
}

function Shown({ run, chosen, model, second, controls }: ShownProps) {
  const { span, palette, maxDepthM, showsCells } = useLook();
  const [line, setLine] = useState(0);
  const zoom = useZoom('xy');
  const editPoint = useEditPoint(run, model);
  const { stationNames, sections } = model;
  const position = Math.max(0, stationNames.indexOf(usePlace((place) => place.station) ?? ''));
  const station = stationNames[position]!;
  const step = (by: number) => selectStation(stationNames[clamp(position + by, 0, stationNames.length - 1)]!);
  useKeys({ previous: () => step(-1), next: () => step(1) });

  const scale = useMemo(() => ({ ...resistivityScale([]), span: span ?? model.span, palette }), [span, model, palette]);
  const section = sections[line] ?? sections[0]!;
  // Two sections side by side have one depth.
  const plot = {
    scale,
    maxDepthM: maxDepthM ?? usualDepthM(section),
    zoom,
    station,
    onStation: selectStation,
    isSmooth: showsCells ? false : undefined,
  };
  const hasFit = model.fit.length > 0;
  return (
    <>
      <div className="toolbar">
        {controls}
        {sections.length > 1 && (
          <Select
            label="Line"
            options={sections.map(({ lineName }, i) => ({ value: String(i), label: `Line ${lineName}` }))}
            value={String(line)}
            onChange={(i) => setLine(Number(i))}
          />
        )}
        <span className="grow" />
        <LookControls span={scale.span} />
      </div>
      <div className="split padded sections">
        <SectionPlot {...plot} title={titleOf(chosen.name, model)} section={section} />
        {second?.model && (
          <SecondSection
            {...plot}
            of={second.model}
            spread={second.spread}
            line={line}
            title={second.title}
            scale={second.spread ? SPREAD_SCALE : scale}
          />
        )}
        {second?.model === null && <Empty icon={Layers} title="That run has no model" />}
        {second && second.model === undefined && <Loading>Looking for its model…</Loading>}
      </div>
      {hasFit && (
        <div className="split padded">
          <MisfitSection model={model} station={station} onStation={selectStation} />
          <StationFit model={model} station={station} onStation={selectStation} onPoint={editPoint} />
        </div>
      )}
      <div className="legend">
        <ColourBar scale={scale} />
        {second?.spread && <ColourBar scale={SPREAD_SCALE} />}
        {hasFit && <ColourBar scale={MISFIT_SCALE} />}
        <span>
          Below the dashed line the survey cannot resolve the ground.
          {hasFit && ` A value on yellow is over ${BAD_RESIDUAL} errors off.`}
        </span>
      </div>
    </>
  );
}

export function ModelPane({ run, models }: PaneProps) {
  const [name, setName] = useState('');
  const chosen = models.find((one) => one.name === name) ?? models[0]!;
  const [second, secondControls] = useSecondModel(run, models, chosen);
  const controls = (
    <>
      {models.length > 1 && (
        <Select
          label="Model"
          options={models.map(({ name }) => ({ value: name, label: name }))}
          value={chosen.name}
          onChange={setName}
        />
      )}
      {secondControls}
    </>
  );
  return (
    <Loaded query={useQuery(modelQuery(chosen.model))} waiting="Reading the model…">
      {(model) => <Shown run={run} chosen={chosen} model={model} second={second} controls={controls} />}
    </Loaded>
  );
}

/** Goes from a fitted value to that value in the editor, in the axes that it was fitted in. */
export function useEditPoint({ surveyPath }: Timeline, { strikeDeg }: ModelView) {
  const { mutate } = useMutation({
    async mutationFn({ station, frequency }: { station: string; frequency: number }) {
      if (surveyPath === null)
        throw new PlanError(
          "The run's survey is not one folder on this computer.",
          'Open its folder, and find the station there.',
        );
      const project = await openSurvey(surveyPath);
      setView({ cursor: cursorAt(frequency), isTurned: strikeDeg !== undefined, draftStrikeDeg: strikeDeg ?? null });
      go({ screen: 'station', project, station });
    },
  });
  return mutate;
}
