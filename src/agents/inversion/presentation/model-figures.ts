/** The pictures of a finished model: one section, or slices and the sections that are cut from them. */
import { areaOf } from '../../../figures/maps/survey-area';
import { depthSlices } from '../../../figures/models/depth-slices';
import { fence } from '../../../figures/models/fence';
import { meshPlaceNote } from '../../../figures/models/model-figure';
import { markedNote, volumeOverview } from '../../../figures/models/volume-overview';
import { frameSize, MIN_FRAME_WIDTH } from '../../../figures/sections/frame';
import { endLabels } from '../../../figures/sections/location';
import { depthShownM, modelSection, usualDepthM, type SectionOptions } from '../../../figures/sections/model-section';
import { holesOffGround } from '../../../figures/sections/overlays';
import type { ModelSection } from '../../../figures/sections/section-figure';
import { note } from '../../../mt/finding';
import { placeOfEnd, type LineEnd } from '../../../mt/geometry/corridor';
import type { Gridding } from '../../../mt/geometry/gridding';
import type { Layout } from '../../../mt/geometry/layout';
import { firstLayerM } from '../../../mt/model/grid';
import type { Inversion } from '../../../mt/model/inversion';
import { modelLayout, modelSurvey } from '../../../mt/model/model-survey';
import { bestDepthsM, bestLines, fenceRoutes } from '../../../mt/views/best-views';
import { cutSection, lettered, usualLines, type CutLine } from '../../../mt/views/cut';
import { placeOverlays } from '../../../mt/views/overlays';
import { sectionOf, type Section } from '../../../mt/views/section';
import { griddedSlices, meshSlices } from '../../../mt/views/slices';
import { griddedVolume, meshVolume, type Volume } from '../../../mt/views/volume';
import { PlanError } from '../../../plan/plan-error';
import type { AgentContext } from '../../framework/context';
import { checkLook, colouredLook, type ModelLook } from './model-look';
import { readOverlays, warnOfUndrawn } from './model-overlays';
import type { NamedBody } from './named-bodies';

function checkWidth({ style }: ModelSection): void {
  if (frameSize(style).width >= MIN_FRAME_WIDTH) return;
  throw new PlanError(
    `At a verticalExaggeration of ${style.exaggeration} the section is too tall for a page.`,
    'Lower it, or lower maxDepthM.',
  );
}

/** A second figure is drawn if the data see this many times deeper than the first shows, or that shows this many first layers. */
const MIN_FOR_LOG_FIGURE = { seenPerShown: 2, shownPerFirstLayer: 100 };

function needsLogFigure(section: Section): boolean {
  const shownM = usualDepthM(section);
  const hidesTop = shownM >= MIN_FOR_LOG_FIGURE.shownPerFirstLayer * firstLayerM(section.grid);
  return hidesTop || section.depthM >= MIN_FOR_LOG_FIGURE.seenPerShown * shownM;
}

/** Gives how far below the ground it reaches. */
function saveSection(
  context: AgentContext,
  name: string,
  caption: string,
  section: Section,
  options: SectionOptions,
): number {
  const figure = modelSection(name, caption, section, options);
  checkWidth(figure);
  context.saveFigure(figure);
  const offGround = holesOffGround(figure);
  if (offGround.length > 0) {
    context.report(
      note(
        'boreholes_off_ground',
        'In {name}.svg these boreholes start far from the ground, and are drawn there or out of view: {boreholes}.',
        { name, boreholes: offGround, fix: 'Check their datum, or leave the elevation empty to start on the ground.' },
      ),
    );
  }
  const isDepthChosen = options.maxDepthM !== undefined || options.logDepth;
  if (!isDepthChosen && needsLogFigure(section)) {
    const deepCaption = 'The same section to the full depth that the data see, with the shallow part stretched.';
    const deep = { ...options, logDepth: true, verticalExaggeration: undefined };
    context.saveFigure(modelSection(`${name}_log_depth`, deepCaption, section, deep));
  }
  return depthShownM(figure);
}

function givenLines(layout: Layout, { sections }: ModelLook): CutLine[] | undefined {
  const placeOf = (end: LineEnd) => placeOfEnd(layout, end);
  const routes = sections?.map(({ from, via, to }) => ({
    from: placeOf(from),
    via: via?.map(placeOf),
    to: placeOf(to),
  }));
  return routes && lettered(routes);
}

/** Gives the depth that the first reaches. */
async function saveCuts(
  context: AgentContext,
  inversion: Inversion,
  volume: Volume,
  lines: readonly CutLine[],
  look: ModelLook & SectionOptions,
): Promise<number> {
  const given = await readOverlays(context, inversion.stations, look.overlayReachM);
  const drawn = lines.map((line) => {
    const section = cutSection(volume, line);
    const overlays = placeOverlays(section, given);
    const subject = `The resistivity along line ${endLabels(line.name).join('–')}.${markedNote(volume.layout)}`;
    const options = { ...look, overlays, lineName: line.name };
    const shownM = saveSection(context, `section_${line.name}`, subject + meshPlaceNote(inversion), section, options);
    return { overlays, shownM };
  });
  warnOfUndrawn(
    context,
    given,
    drawn.map(({ overlays }) => overlays),
  );
  return drawn[0]?.shownM ?? Infinity;
}

export interface ModelSubject {
  /** Of the first figure. */
  name: string;
  caption: string;
  /** A 3-D model is cut where it shows most of them. */
  bodies?: readonly NamedBody[];
}

/** Slices through a grid between 1-D models, and a section along each line. Gives the depth that the first reaches. */
export function saveGriddedFigures(
  context: AgentContext,
  inversion: Inversion,
  { name, caption, layout, gridding }: ModelSubject & { layout: Layout; gridding: Gridding },
  look: ModelLook,
): Promise<number> {
  checkLook(look);
  const options = colouredLook(inversion, look);
  const volume = griddedVolume(inversion, layout, gridding);
  const lines = givenLines(layout, look) ?? usualLines(volume);
  const slices = griddedSlices(inversion, layout, gridding, look.depthsM);
  context.saveFigure(depthSlices(name, caption, slices, { ...options, lines }));
  return saveCuts(context, inversion, volume, lines, options);
}

/** One line makes no fence. */
const MIN_FENCE_LINES = 2;

/** The same for a 3-D model, with a fence and the picture for a report's first page. */
async function saveMeshFigures(
  context: AgentContext,
  inversion: Inversion,
  { name, caption, bodies = [] }: ModelSubject,
  look: ModelLook,
): Promise<number> {
  checkLook(look);
  const options = colouredLook(inversion, look);
  const layout = modelLayout(inversion);
  const volume = meshVolume(inversion, layout);
  const given = givenLines(layout, look);
  const lines = given ?? bestLines(inversion, layout, bodies);
  const { depthsM, bestM } = bestDepthsM(inversion, layout, bodies, look.depthsM);
  const slices = meshSlices(inversion, layout, depthsM);
  const placeNote = meshPlaceNote(inversion);
  context.saveFigure(depthSlices(name, caption + placeNote, slices, { ...options, lines }));
  const shownM = await saveCuts(context, inversion, volume, lines, options);

  const walls = given && given.length >= MIN_FENCE_LINES ? given : fenceRoutes(inversion, layout);
  if (walls.length >= MIN_FENCE_LINES) context.saveFigure(fence(volume, walls, options, placeNote));
  const [line] = lines;
  if (line) {
    const best = { ...slices, slices: slices.slices.filter(({ depthM }) => depthM === bestM).slice(0, 1) };
    // A name stands only at the depths that the report gives its body.
    const named = bodies.map((body) => ({ ...body, cells: body.solid!.mainCells }));
    context.saveFigure(volumeOverview(best, cutSection(volume, line), { ...options, bodies: named, line }, placeNote));
  }
  return shownM;
}

/** Whether the model is drawn as slices and the sections that are cut from it, and not as one section. */
export function isVolume(inversion: Inversion): boolean {
  return (
    inversion.model.kind === 'volume' || (inversion.model.kind === 'layered' && areaOf(modelSurvey(inversion)) !== null)
  );
}

export const GRIDDED_CAPTION =
  'The layered models of the stations, interpolated between them. Each ignores changes to its sides, and ground far from all is blank.';

/** Gives how far below the ground the first section reaches. */
export async function saveModelFigures(
  context: AgentContext,
  inversion: Inversion,
  subject: ModelSubject,
  look: ModelLook,
): Promise<number> {
  if (inversion.model.kind === 'volume') return saveMeshFigures(context, inversion, subject, look);
  const { name, caption } = subject;
  if (isVolume(inversion)) {
    const layout = modelLayout(inversion);
    return saveGriddedFigures(context, inversion, { name, caption, layout, gridding: 'idw' }, look);
  }
  checkLook(look);
  for (const key of ['depthsM', 'sections'] as const) {
    if (look[key])
      context.report(
        note('option_not_used', '{key} is not used: the model is one section, which cannot be cut.', { key }),
      );
  }
  const section = sectionOf(inversion);
  const given = await readOverlays(context, inversion.stations, look.overlayReachM);
  const overlays = placeOverlays(section, given);
  const shownM = saveSection(context, name, caption, section, { ...colouredLook(inversion, look), overlays });
  warnOfUndrawn(context, given, [overlays]);
  return shownM;
}
