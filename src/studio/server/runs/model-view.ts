/** A model as the page draws it: its sections and its fit. Until a line is drawn, a volume is cut through its centre, which no iteration moves. */
import { horizonSections } from '../../../figures/depths/sections';
import type { Span } from '../../../figures/figure-data';
import { areaOf } from '../../../figures/maps/survey-area';
import { scaleOfModel } from '../../../figures/models/model-figure';
import { modelSection } from '../../../figures/sections/model-section';
import type { ModelSection, SectionData, SectionStyle } from '../../../figures/sections/section-figure';
import { frameOfLayout } from '../../../mt/geometry/map-frame';
import type { MapPoint } from '../../../mt/geometry/map-points';
import { localProjection } from '../../../mt/geometry/projection';
import { mappedHorizon, type PickedHorizon } from '../../../mt/horizon/horizon';
import { NO_OVERLAYS } from '../../../mt/known/known';
import type { Grid } from '../../../mt/model/grid';
import type { Inversion } from '../../../mt/model/inversion';
import { levelModel } from '../../../mt/model/model';
import { modelLayout, modelSurvey } from '../../../mt/model/model-survey';
import { namesOf } from '../../../mt/survey/station';
import { cutSection, usualLines, type Route } from '../../../mt/views/cut';
import type { PlacedPicks } from '../../../mt/views/overlays';
import { inDrawnOrder, sectionOf, type Section } from '../../../mt/views/section';
import { griddedVolume, meshVolume, type Volume } from '../../../mt/views/volume';

export interface SectionView
  extends
    Pick<SectionData, 'zEdgesM' | 'columns' | 'ground' | 'stations' | 'seenTo'>,
    Pick<SectionStyle, 'distancesM' | 'depthsM' | 'topElevationM' | 'isSmooth'> {
  picked?: PlacedPicks;
  /** Such as A–A′. */
  lineName: string;
  /** What stands above its two ends. */
  headings: readonly string[];
}

export interface ModelView extends Pick<Inversion, 'solver' | 'strikeDeg' | 'fit' | 'history'> {
  sections: SectionView[];
  isVolume: boolean;
  /** From left to right. */
  stationNames: string[];
  /** Of log10 of the resistivities that the data see. */
  span: Span;
}

function sectionView({ data, style }: ModelSection): SectionView {
  const { zEdgesM, columns, ground, stations, seenTo, location, overlays } = data;
  const { distancesM, depthsM, topElevationM, isSmooth } = style;
  const labels = { lineName: location?.line.labels.join('–') ?? '', headings: location?.headings ?? [] };
  return {
    zEdgesM,
    columns,
    ground,
    stations,
    seenTo,
    picked: overlays.picked,
    distancesM,
    depthsM,
    topElevationM,
    isSmooth,
    ...labels,
  };
}

function drawn(inversion: Inversion, section: Section, lineName?: string): SectionView {
  return sectionView(modelSection('', '', section, { colours: scaleOfModel(inversion), lineName }));
}

function volumeOf(inversion: Inversion, shown?: Grid): Volume {
  const layout = modelLayout(inversion);
  if (inversion.model.kind !== 'volume') return griddedVolume(inversion, layout, 'idw');
  return meshVolume(
    shown ? { ...inversion, model: { ...inversion.model, ...levelModel('volume', shown) } } : inversion,
    layout,
  );
}

const canBeCut = (inversion: Inversion): boolean =>
  inversion.model.kind === 'volume' || (inversion.model.kind === 'layered' && areaOf(modelSurvey(inversion)) !== null);

function usualSections(inversion: Inversion, shown?: Grid): SectionView[] {
  if (!canBeCut(inversion)) return [drawn(inversion, sectionOf(inversion, shown))];
  const volume = volumeOf(inversion, shown);
  return usualLines(volume).map((line) => drawn(inversion, cutSection(volume, line), line.name));
}

function sectionsWith(inversion: Inversion, picked: PickedHorizon): SectionView[] {
  const mapped = areaOf(picked.stations) && mappedHorizon(picked);
  return horizonSections('', inversion, { picked, mapped, given: NO_OVERLAYS }).map(sectionView);
}

/** With `shown`, an ensemble's median has that in its cells. With a horizon, its sections go as deep as that needs. */
export function modelView(
  inversion: Inversion,
  { shown, horizon }: { shown?: Grid; horizon?: PickedHorizon },
): ModelView {
  const withHorizon = horizon ? sectionsWith(inversion, horizon) : [];
  const sections = withHorizon.length > 0 ? withHorizon : usualSections(inversion, shown);
  const { solver, strikeDeg, fit, history, model } = inversion;
  const stationNames = namesOf(inDrawnOrder(inversion));
  const { span } = scaleOfModel(inversion);
  return { solver, strikeDeg, fit, history, sections, isVolume: model.kind === 'volume', stationNames, span };
}

/** From metres about one model's stations to metres about another's. */
function between(from: Inversion, to: Inversion): (point: MapPoint) => MapPoint {
  const [first, second] = [modelLayout(from), modelLayout(to)];
  if (!first.centre || !second.centre)
    return (point) => frameOfLayout(second).fromMap(frameOfLayout(first).toMap(point));
  const [there, here] = [localProjection(first.centre), localProjection(second.centre)];
  return (point) => here.toMap(there.toGeographic(point));
}

/** Along a line that was drawn on the map of `drawnOn`. A model that is itself a section stays as it is. */
export function cutView(inversion: Inversion, line: Route, drawnOn: Inversion, shown?: Grid): SectionView {
  if (!canBeCut(inversion)) return usualSections(inversion, shown)[0]!;
  const placeOf = between(drawnOn, inversion);
  const own = { name: 'A', from: placeOf(line.from), to: placeOf(line.to) };
  return drawn(inversion, cutSection(volumeOf(inversion, shown), own), own.name);
}
