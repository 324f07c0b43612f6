/** Sections through any model, with a picked horizon on them. */
import { trustedDepths, type MappedHorizon, type PickedHorizon } from '../../mt/horizon/horizon';
import type { Inversion } from '../../mt/model/inversion';
import { modelLayout, modelSurvey } from '../../mt/model/model-survey';
import { isPresent, runsWhere } from '../../mt/numerics/arrays';
import { midpoints } from '../../mt/numerics/cells';
import { quantile } from '../../mt/numerics/statistics';
import type { Percentiles } from '../../mt/posterior/summary';
import { cutSection, usualLines } from '../../mt/views/cut';
import { placeOverlays, type Overlays, type PickedDepth, type PlacedPicks } from '../../mt/views/overlays';
import { pointOnTrace, sectionOf, type Section } from '../../mt/views/section';
import { griddedVolume, meshVolume } from '../../mt/views/volume';
import { areaOf } from '../maps/survey-area';
import { scaleOfModel } from '../models/model-figure';
import { endLabels } from '../sections/location';
import { modelSection } from '../sections/model-section';
import type { ModelSection } from '../sections/section-figure';

interface NamedSection {
  section: Section;
  /** Of a cut through a volume, or between the 1-D models of an area. */
  lineName?: string;
}

/** One or more. */
function sectionsThrough(inversion: Inversion): NamedSection[] {
  const { kind } = inversion.model;
  if (kind === 'section' || (kind === 'layered' && !areaOf(modelSurvey(inversion)))) {
    return [{ section: sectionOf(inversion) }];
  }
  const layout = modelLayout(inversion);
  const volume = kind === 'volume' ? meshVolume(inversion, layout) : griddedVolume(inversion, layout, 'idw');
  const cuts = usualLines(volume).map((line) => ({ section: cutSection(volume, line), lineName: line.name }));
  return cuts.length > 0 || kind === 'volume' ? cuts : [{ section: sectionOf(inversion) }];
}

const alongLine = ({ lineName }: NamedSection): string =>
  lineName === undefined ? '' : ` along line ${endLabels(lineName).join('–')}`;

export function medianSection(median: Inversion): ModelSection {
  const named = sectionsThrough(median)[0]!;
  const how = named.lineName === undefined ? 'side by side' : 'interpolated between them';
  const caption = `The stations' median earths${alongLine(named)}, ${how}. Each ignores changes to its sides.`;
  const options = { colours: scaleOfModel(median), logDepth: true, lineName: named.lineName };
  return modelSection('section', caption, named.section, options);
}

function runsOf(places: readonly { yM: number; depthM: Percentiles | null }[]): PickedDepth[][] {
  const runs = runsWhere(places, ({ depthM }) => isPresent(depthM));
  return runs.map((run) => run.map(({ yM, depthM }) => ({ yM, ...depthM! })));
}

function placedPicks(
  { section, lineName }: NamedSection,
  horizon: PickedHorizon,
  mapped: MappedHorizon | null,
): PlacedPicks {
  const depthsM = trustedDepths(horizon);
  const stations = section.stations.toSorted((a, b) => a.yM - b.yM);
  const ofStations = runsOf(stations.map(({ name, yM }) => ({ yM, depthM: depthsM.get(name) ?? null })));
  if (lineName === undefined || !mapped) return { atStations: ofStations.flat(), runs: ofStations, isKriged: false };
  const columnsM = midpoints(section.grid.yEdgesM);
  const runs = runsOf(columnsM.map((yM) => ({ yM, depthM: mapped.depthAt(pointOnTrace(section.trace!, yM)) })));
  return { atStations: ofStations.flat(), runs, isKriged: true };
}

/** A section goes down to so many times the deep end of the range, at this quantile of its places. */
const SHOWN = { perDepth: 1.6, quantile: 0.9 };

/** Those on which the horizon is seen. */
export function horizonSections(
  subject: string,
  inversion: Inversion,
  { picked: horizon, mapped, given }: { picked: PickedHorizon; mapped: MappedHorizon | null; given: Overlays },
): ModelSection[] {
  const colours = scaleOfModel(inversion);
  return sectionsThrough(inversion).flatMap((named) => {
    const { section, lineName } = named;
    const picked = placedPicks(named, horizon, mapped);
    const deepEndsM = picked.runs.flat().map(({ p95 }) => p95);
    if (deepEndsM.length === 0) return [];
    const maxDepthM = SHOWN.perDepth * quantile(deepEndsM, SHOWN.quantile);
    const how = picked.isKriged
      ? "The bars are the nearby stations' own ranges. The line is kriged, the dashed ones hold its range, and in a gap it is not clear."
      : "The bars are the stations' ranges.";
    const caption = `${subject}${alongLine(named)}, on the model that it was picked from. ${how}`;
    const overlays = { ...placeOverlays(section, given), picked };
    const name = lineName === undefined ? 'horizon_section' : `horizon_section_${lineName}`;
    return [modelSection(name, caption, section, { colours, maxDepthM, overlays, lineName, contours: false })];
  });
}
