import type { Inversion } from '../../mt/model/inversion';
import { extent, maximum, minimum } from '../../mt/numerics/statistics';
import { sectionOf } from '../../mt/views/section';
import type { ColourScale } from '../drawing/colours';
import { levelColourKey } from '../drawing/keys';
import { PAGE } from '../drawing/page';
import { label, shortened, TINY_TEXT, type Drawing } from '../drawing/svg';
import type { FigureOf } from '../figure-data';
import { drawSectionPanel } from '../sections/draw-section';
import { scaleText } from '../sections/frame';
import { depthShownM, modelSection } from '../sections/model-section';
import type { ModelSection } from '../sections/section-figure';

/** Sections two to a row, on one colour scale. Each one's name is its title. */
export type SectionGrid = FigureOf<'section-grid', { sections: readonly ModelSection[] }>;

export interface TitledModel {
  title: string;
  inversion: Inversion;
  /** It could not be brought to the others' axes. */
  isApart?: boolean;
}

/** All get one vertical axis: of elevation if they all have that, and else of depth, which is logarithmic if any one's is. */
export function withCommonDepths(sections: readonly ModelSection[]): ModelSection[] {
  const logarithmic = sections.filter(({ style }) => style.isLogDepth);
  if (logarithmic.length > 0) {
    const depthsM = [
      minimum(logarithmic.map(({ style }) => style.depthsM[0])),
      maximum(sections.map(depthShownM)),
    ] as const;
    return sections.map((section) => ({ ...section, style: { ...section.style, depthsM, isLogDepth: true } }));
  }
  const hasElevations = sections.every(({ style }) => style.topElevationM !== null);
  const topOf = ({ style }: ModelSection) => (hasElevations ? style.topElevationM! : 0);
  const [highM, lowM] = extent(sections.flatMap((section) => section.style.depthsM.map((zM) => zM - topOf(section))));
  return sections.map((section) => {
    const topM = topOf(section);
    const depthsM = [highM + topM, lowM + topM] as const;
    return { ...section, style: { ...section.style, depthsM, topElevationM: hasElevations ? topM : null } };
  });
}

/** The models as sections with the same colours and the same view. They are on one axis already, unless `isApart`. */
export function comparableSections(models: readonly TitledModel[], colours: ColourScale): ModelSection[] {
  const own = models.map(({ inversion }) => sectionOf(inversion));
  const together = own.filter((_, index) => !models[index]!.isApart);
  const rangeM = extent(together.flatMap((section) => section.rangeM));
  const sections = models.map(({ title, isApart }, index) => {
    const section = isApart ? own[index]! : { ...own[index]!, rangeM, trace: together[0]!.trace };
    return modelSection(title, '', section, { colours });
  });
  return withCommonDepths(sections);
}

export function sectionGrid(name: string, caption: string, sections: readonly ModelSection[]): SectionGrid {
  const fading =
    'Triangles are stations, and contours are in Ω·m. Below a dashed line the survey cannot resolve the ground, and the model is faded.';
  return { kind: 'section-grid', name, caption: `${caption} ${fading}`, data: { sections } };
}

const PANEL = { width: 368, height: 200 };
const COLUMN_GAP = 74;
/** Above a panel, for its title and its stations; and below it, for its axis. */
const ROOM = { above: 32, below: 46, key: 54 };
const MAX_TITLE_CHARACTERS = 54;

export function drawSectionGrid({ data: { sections } }: SectionGrid): Drawing {
  const rowHeight = ROOM.above + PANEL.height + ROOM.below;
  const nRows = Math.ceil(sections.length / 2);
  const parts = sections.map((section, index) => {
    const left = PAGE.left + (index % 2) * (PANEL.width + COLUMN_GAP);
    const top = ROOM.above + Math.floor(index / 2) * rowHeight;
    const title = label(shortened(section.name, MAX_TITLE_CHARACTERS), left, top - 13, { anchor: 'start', bold: true });
    const area = { left, top, ...PANEL };
    const scaleStyle = { anchor: 'end', size: TINY_TEXT } as const;
    const scale = label(scaleText(section.style, area), left + PANEL.width, top + PANEL.height + 36, scaleStyle);
    return drawSectionPanel(section, area, { isSmall: true }) + title + scale;
  });
  parts.push(levelColourKey(sections[0]!.style.colours, PAGE.left, nRows * rowHeight + 6, PAGE.widePanelWidth));
  return { width: PAGE.width, height: nRows * rowHeight + ROOM.key, parts };
}
