import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Layers } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import type { RunFile, RunModel } from '../../../client/delivery/products';
import type { Timeline } from '../../../client/observe/timeline';
import { resistivityScale, spreadScale } from '../../../figures/drawing/colours';
import { rmsOf } from '../../../mt/model/fit';
import { clamp } from '../../../mt/numerics/rounding';
import { extent } from '../../../mt/numerics/statistics';
import type { ArtifactRef } from '../../../plan/results/artifact';
import type { ModelView } from '../../server/runs/model-view';
import { fileUrl } from '../api';
import { Select } from '../controls/choices';
import { Empty, Loaded, Loading } from '../controls/states';
import { ColourBar } from '../plots/colour-bar';
import { useZoom } from '../plots/zoom';
import { modelQuery } from '../queries';
import { useKeys } from '../shell/keys';
import { selectStation, usePlace } from '../shell/place';
import { CutSection, VolumeViews, type DrawnLine } from '../volume/volume-views';
import { useEditPoint } from './edit-point';
import { BAD_RESIDUAL } from './fit-plot';
import { LookControls, useLook } from './look';
import { MISFIT_SCALE, MisfitSection } from './misfit-section';
import { useComparison, useSecondModel, type SecondModel } from './second-model';
import { SectionPlot, usualDepthM, type SectionLook } from './section-plot';
import { StationFit } from './station-fit';

const SPREAD_SCALE = spreadScale();

function titleOf(name: string, { fit, strikeDeg }: ModelView): string {
  const misfit = fit.length > 0 && `RMS ${rmsOf(fit).toFixed(2)}`;
  const strike = strikeDeg !== undefined && `strike ${Math.round(strikeDeg)}°`;
  return [name, misfit, strike].filter(Boolean).join(' · ');
}

interface BesideProps {
  second: SecondModel;
  /** One that was drawn on a volume, or the number of one of the usual lines. */
  line: DrawnLine | number;
  look: SectionLook;
}

function SecondSection({ of, second: { title, shown, isSpread }, line, look }: BesideProps & { of: ArtifactRef }) {
  return (
    <Loaded query={useQuery(modelQuery(of, { shown }))} waiting="Reading the model…">
      {(model) => {
        const plot = { ...look, title: titleOf(title, model), scale: isSpread ? SPREAD_SCALE : look.scale };
        if (typeof line !== 'number') return <CutSection {...plot} of={of} shown={shown} line={line} />;
        return <SectionPlot {...plot} section={model.sections[line] ?? model.sections[0]!} />;
      }}
    </Loaded>
  );
}

function Beside(props: BesideProps) {
  const { model } = props.second;
  if (model === undefined) return <Loading>Looking for its model…</Loading>;
  return model ? <SecondSection {...props} of={model} /> : <Empty icon={Layers} title="That run has no model" />;
}

interface PaneProps {
  run: Timeline;
  models: readonly RunModel[];
  files: readonly RunFile[];
}

interface ShownProps extends Omit<PaneProps, 'models'> {
  chosen: RunModel;
  model: ModelView;
  second: SecondModel | null;
  /** For choosing the two. */
  controls: ReactNode;
}

function Shown({ run, files, chosen, model, second, controls }: ShownProps) {
  const { span, palette, maxDepthM, showsCells } = useLook();
  const [line, setLine] = useState(0);
  const zoom = useZoom('xy');
  const editPoint = useEditPoint(run, model);
  const { stationNames, sections, isVolume } = model;
  const position = Math.max(0, stationNames.indexOf(usePlace((place) => place.station) ?? ''));
  const station = stationNames[position]!;
  const step = (by: number) => selectStation(stationNames[clamp(position + by, 0, stationNames.length - 1)]!);
  useKeys({ previous: () => step(-1), next: () => step(1) });

  const ofSecond = useQuery(
    modelQuery(second?.model ?? chosen.model, { horizon: second?.model ? undefined : chosen.horizon }),
  ).data?.span;
  const scale = useMemo(() => {
    return { ...resistivityScale([]), span: span ?? extent([...model.span, ...(ofSecond ?? [])]), palette };
  }, [span, model, ofSecond, palette]);
  const section = sections[line] ?? sections[0];
  // Two sections side by side have one depth.
  const look = {
    title: titleOf(chosen.name, model),
    scale,
    maxDepthM: maxDepthM ?? (section && usualDepthM(section)),
    zoom,
    station,
    onStation: selectStation,
    isSmooth: showsCells ? false : undefined,
  };
  const beside = (drawn: BesideProps['line']) => second && <Beside second={second} line={drawn} look={look} />;
  const ofStation = files.find(
    (file) => file.step === chosen.name && file.station === station && file.path.endsWith('.svg'),
  );
  const hasFit = model.fit.length > 0;
  return (
    <>
      <div className="toolbar">
        {controls}
        {!isVolume && sections.length > 1 && (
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
      {isVolume ? (
        <VolumeViews {...look} of={chosen.model} beside={beside} />
      ) : (
        <div className="split padded sections">
          {section && <SectionPlot {...look} section={section} />}
          {beside(line)}
          {ofStation && (
            <a
              className="station-figure"
              href={fileUrl(run, ofStation.path)}
              target="_blank"
              rel="noreferrer"
              title="Open it at full size"
            >
              <img src={fileUrl(run, ofStation.path)} alt={ofStation.caption} />
            </a>
          )}
        </div>
      )}
      {hasFit && (
        <div className="split padded fit">
          <MisfitSection model={model} station={station} onStation={selectStation} />
          <StationFit model={model} station={station} onStation={selectStation} onPoint={editPoint} />
        </div>
      )}
      <div className="legend">
        <ColourBar scale={scale} />
        {second?.isSpread && <ColourBar scale={SPREAD_SCALE} />}
        {hasFit && <ColourBar scale={MISFIT_SCALE} />}
        <span>
          What the survey cannot resolve is faded.
          {section?.picked && ' The line is the horizon, and the bars are its 90 % range.'}
          {hasFit && ` A value on yellow is over ${BAD_RESIDUAL} errors off.`}
        </span>
      </div>
    </>
  );
}

export function ModelPane({ run, models, files }: PaneProps) {
  const [{ firstName }, change] = useComparison(run);
  const chosen = models.find((one) => one.name === firstName) ?? models[0]!;
  const [second, secondControls] = useSecondModel(run, models, chosen);
  const query = useQuery({
    ...modelQuery(chosen.model, { horizon: chosen.horizon }),
    placeholderData: run.isOpen ? keepPreviousData : undefined,
  });
  const controls = (
    <>
      {models.length > 1 && (
        <Select
          label="Model"
          options={models.map(({ name }) => ({ value: name, label: name }))}
          value={chosen.name}
          onChange={(name) => change({ firstName: name })}
        />
      )}
      {secondControls}
    </>
  );
  return (
    <Loaded query={query} waiting="Reading the model…">
      {(model) => <Shown run={run} files={files} chosen={chosen} model={model} second={second} controls={controls} />}
    </Loaded>
  );
}
