/** The pictures of a finished model: one section, or slices and the sections that are cut from them. */
import { lengthText } from '../../figures/drawing/axes';
import { areaOf } from '../../figures/maps/survey-area';
import { depthSlices } from '../../figures/models/depth-slices';
import { meshPlaceNote } from '../../figures/models/model-figure';
import { frameSize, MIN_FRAME_WIDTH } from '../../figures/sections/frame';
import { endLabels } from '../../figures/sections/location';
import { depthShownM, modelSection, usualDepthM, type SectionOptions } from '../../figures/sections/model-section';
import { holesOffGround } from '../../figures/sections/overlays';
import type { ModelSection } from '../../figures/sections/section-figure';
import { note } from '../../mt/finding';
import { placeOfEnd } from '../../mt/geometry/corridor';
import type { Gridding } from '../../mt/geometry/gridding';
import type { Layout } from '../../mt/geometry/layout';
import { firstLayerM } from '../../mt/model/grid';
import type { Inversion } from '../../mt/model/inversion';
import { modelLayout, modelSurvey } from '../../mt/model/model-survey';
import { significant } from '../../mt/numerics/rounding';
import { cutSection, lineLetter, markedWithinM, usualLines, type CutLine } from '../../mt/views/cut';
import { placeOverlays } from '../../mt/views/overlays';
import { sectionOf, type Section } from '../../mt/views/section';
import { griddedSlices, meshSlices } from '../../mt/views/slices';
import { griddedVolume, meshVolume, type Volume } from '../../mt/views/volume';
import { PlanError } from '../../plan/plan-error';
import type { AgentContext } from '../framework/context';
import { checkLook, colouredLook, type ModelLook } from './model-look';
import { readOverlays, warnOfUndrawn } from './model-overlays';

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

function linesOf(volume: Volume, { sections }: ModelLook): CutLine[] {
  if (!sections) return usualLines(volume);
  const { layout } = volume;
  return sections.map(({ from, to }, index) => {
    return { name: lineLetter(index), from: placeOfEnd(layout, from), to: placeOfEnd(layout, to) };
  });
}

export interface VolumeFigures {
  name: string;
  caption: string;
  /** Of the model's stations. */
  layout: Layout;
  /** For 1-D models. */
  gridding: Gridding;
}

/** Slices through a 3-D model or a grid between 1-D models, and a section along each line. Gives the depth that the first reaches. */
export async function saveVolumeFigures(
  context: AgentContext,
  inversion: Inversion,
  { name, caption, layout, gridding }: VolumeFigures,
  look: ModelLook,
): Promise<number> {
  checkLook(look);
  const options = colouredLook(inversion, look);
  const isMesh = inversion.model.kind === 'volume';
  const volume = isMesh ? meshVolume(inversion, layout) : griddedVolume(inversion, layout, gridding);
  const lines = linesOf(volume, look);
  const slices = isMesh
    ? meshSlices(inversion, layout, look.depthsM)
    : griddedSlices(inversion, layout, gridding, look.depthsM);
  context.saveFigure(depthSlices(name, caption + meshPlaceNote(inversion), slices, { ...options, lines }));

  const given = await readOverlays(context, inversion, look);
  const within = lengthText(significant(markedWithinM(layout), 2));
  const near = layout.isMeshCore ? '' : ` Stations within ${within} of the line are shown.`;
  const drawn = lines.map((cutLine) => {
    const section = cutSection(volume, cutLine);
    const overlays = placeOverlays(section, given);
    const subject = `The resistivity along line ${endLabels(cutLine.name).join('–')}.${near}${meshPlaceNote(inversion)}`;
    const cutOptions = { ...options, overlays, lineName: cutLine.name };
    return { overlays, shownM: saveSection(context, `section_${cutLine.name}`, subject, section, cutOptions) };
  });
  warnOfUndrawn(
    context,
    given,
    drawn.map(({ overlays }) => overlays),
  );
  return drawn[0]?.shownM ?? Infinity;
}

/** Whether the model is drawn as slices and the sections that are cut from it, and not as one section. */
export function isVolume(inversion: Inversion): boolean {
  return (
    inversion.model.kind === 'volume' || (inversion.model.kind === 'layered' && areaOf(modelSurvey(inversion)) !== null)
  );
}

export const GRIDDED_CAPTION =
  'The layered models of the stations, interpolated between them. Each ignores changes to its sides, and ground far from all is blank.';

/** The first figure is called `name`. Gives how far below the ground the first section reaches. */
export async function saveModelFigures(
  context: AgentContext,
  inversion: Inversion,
  { name, caption }: { name: string; caption: string },
  look: ModelLook,
): Promise<number> {
  if (isVolume(inversion)) {
    const layout = modelLayout(inversion);
    return saveVolumeFigures(context, inversion, { name, caption, layout, gridding: 'idw' }, look);
  }
  checkLook(look);
  for (const key of ['depthsM', 'sections'] as const) {
    if (look[key])
      context.report(
        note('option_not_used', '{key} is not used: the model is one section, which cannot be cut.', { key }),
      );
  }
  const section = sectionOf(inversion);
  const given = await readOverlays(context, inversion, look);
  const overlays = placeOverlays(section, given);
  const shownM = saveSection(context, name, caption, section, { ...colouredLook(inversion, look), overlays });
  warnOfUndrawn(context, given, [overlays]);
  return shownM;
}
