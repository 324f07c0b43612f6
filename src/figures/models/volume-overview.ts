/** One slice of a volume beside one section, with the names of the bodies that they cut. */
import type { Layout } from '../../mt/geometry/layout';
import { isOneLine } from '../../mt/geometry/lines';
import { significant } from '../../mt/numerics/rounding';
import { minimum } from '../../mt/numerics/statistics';
import { markedWithinM, type CutLine } from '../../mt/views/cut';
import type { Section } from '../../mt/views/section';
import type { Slices } from '../../mt/views/slices';
import { lengthText } from '../drawing/axes';
import { levelColourKey } from '../drawing/keys';
import { PAGE } from '../drawing/page';
import type { Area } from '../drawing/panel';
import { label, SMALL_TEXT, type Drawing } from '../drawing/svg';
import type { FigureOf, Point } from '../figure-data';
import { drawInset } from '../maps/map-sheet';
import { drawSectionPanel, stationNames, stationNamesHeight } from '../sections/draw-section';
import { scaleText, sectionFrame } from '../sections/frame';
import { heightAt } from '../sections/ground';
import { endLabels } from '../sections/location';
import { modelSection, usualDepthM, type SectionOptions } from '../sections/model-section';
import type { ModelSection, SectionStyle } from '../sections/section-figure';
import { COAST_NOTE, depthSlices, drawSlice, type DepthSlices } from './depth-slices';
import type { Outline, OutlinedBody } from './outline';

/** Under a single line of stations the section leads. */
export type VolumeOverview = FigureOf<
  'volume-overview',
  { slice: DepthSlices; section: ModelSection; sectionLeads: boolean }
>;

export interface OverviewOptions extends SectionOptions {
  /** With the most prominent first. */
  bodies: readonly (OutlinedBody & { typicalBottomM: number })[];
  /** That of the section. */
  line: CutLine;
}

/** For the caption of a section through a volume. */
export function markedNote(layout: Layout): string {
  if (layout.isMeshCore) return '';
  return ` Stations within ${lengthText(significant(markedWithinM(layout), 2))} of the line are shown.`;
}

/** On a linear axis, a body that ends above this share of the depth is too thin to make out. */
const MIN_DEPTH_SHARE = 0.12;

function hidesMostBodies(section: Section, { bodies }: OverviewOptions): boolean {
  const cells = new Set(section.cells);
  const cut = bodies.filter((body) => body.cells.some((cell) => cells.has(cell)));
  const thin = cut.filter(({ typicalBottomM }) => typicalBottomM < MIN_DEPTH_SHARE * usualDepthM(section));
  return thin.length > cut.length / 2;
}

/** A log axis starts at this share of the shallowest base of a body, since the decades above would show little. */
const TOP_PER_BASE = 0.1;

function withoutBareTop(style: SectionStyle, { bodies }: OverviewOptions): SectionStyle {
  const [topM, bottomM] = style.depthsM;
  const shallowestM = minimum(bodies.map(({ typicalBottomM }) => typicalBottomM));
  return { ...style, depthsM: [Math.max(topM, TOP_PER_BASE * shallowestM), bottomM] };
}

const asNames = (outlines: readonly Outline[]): Outline[] => outlines.map((one) => ({ ...one, isNameOnly: true }));

function namedSection(cut: Section, options: OverviewOptions): ModelSection {
  const isDepthChosen = options.maxDepthM !== undefined;
  const logDepth = options.logDepth || (!isDepthChosen && hidesMostBodies(cut, options));
  const look = { contours: options.contours ?? true, logDepth, size: undefined, verticalExaggeration: undefined };
  const caption = `The resistivity along line ${endLabels(options.line.name).join('–')}.`;
  const section = modelSection('section', caption, cut, { ...options, ...look, lineName: options.line.name });
  const { data } = section;
  const style = logDepth && !options.logDepth ? withoutBareTop(section.style, options) : section.style;
  const isInView = ([yM, zM]: Point) => zM - (style.isLogDepth ? heightAt(data.ground, yM) : 0) < style.depthsM[1];
  const inView = data.outlines.filter(({ edges }) => edges.some(([from]) => isInView(from)));
  return { ...section, style, data: { ...data, outlines: asNames(inView) } };
}

/** `cut` holds one slice. `note` ends the caption. */
export function volumeOverview(cut: Slices, along: Section, options: OverviewOptions, note: string): VolumeOverview {
  const { layout } = cut;
  const outlined = depthSlices('slice', '', cut, { ...options, lines: [options.line] });
  const slices = outlined.data.slices.map((one) => ({ ...one, outlines: asNames(one.outlines) }));
  const slice = { ...outlined, data: { ...outlined.data, slices } };
  const section = namedSection(along, options);
  const sectionLeads = !layout.isMeshCore && isOneLine(layout);

  const views = [
    `at ${lengthText(slices[0]!.depthM)} below the ground`,
    `along line ${endLabels(options.line.name).join('–')}`,
  ];
  const caption = [
    `The resistivity ${(sectionLeads ? views.toReversed() : views).join(', and ')}.`,
    " The dotted level line is the slice's depth.",
    layout.isMeshCore ? '' : ' Dots and triangles are stations. Faded and grey ground is not resolved by the data.',
    section.data.bendsM ? ' The line bends at each dotted upright.' : '',
    slice.data.coast ? COAST_NOTE : '',
  ];
  return {
    kind: 'volume-overview',
    name: 'overview',
    caption: caption.join('') + note,
    data: { slice, section, sectionLeads },
  };
}

/** All in pixels. */
const PANELS = { top: 36, height: 320, gap: 76, mapMargin: 24 };
const MAP_WIDTH = { leading: 340, following: 230 };
const BELOW = { axis: 58, key: 48 };

/** Where the slice lies in the section. */
function sliceLevel(section: ModelSection, area: Area, depthM: number): string {
  const { depthsM, isLogDepth } = section.style;
  if (isLogDepth && depthM < depthsM[0]) return '';
  const { panel, onAxes } = sectionFrame(section, area);
  const level = section.data.ground.map(([yM, zM]) => onAxes([yM, zM + depthM]));
  const inView = level.filter(([, up]) => panel.y(up) <= panel.bottom);
  return panel.line(inView, '#000', { 'stroke-dasharray': '1.5 3', 'stroke-width': 1.1 });
}

/** Its headings stand at the top of the area, and the stations' names between them and the panel. */
function drawSection(section: ModelSection, whole: Area, sliceDepthM: number): string {
  const { stations, location } = section.data;
  const [leftEnd = '', rightEnd = ''] = location?.headings ?? [];
  const namesHeight = stationNamesHeight(stations);
  const area = { ...whole, top: whole.top + namesHeight, height: whole.height - namesHeight };
  const headingY = whole.top - 13;
  return [
    drawSectionPanel(section, area, { isSmall: true }),
    stationNames(sectionFrame(section, area), stations),
    sliceLevel(section, area, sliceDepthM),
    label(leftEnd, area.left, headingY, { anchor: 'start', bold: true }),
    label(rightEnd, area.left + area.width, headingY, { anchor: 'end', bold: true }),
    label(scaleText(section.style, area), area.left + area.width / 2, headingY, { size: SMALL_TEXT }),
  ].join('');
}

export function drawVolumeOverview({ data: { slice, section, sectionLeads } }: VolumeOverview): Drawing {
  const { top, height, gap, mapMargin } = PANELS;
  const mapWidth = sectionLeads ? MAP_WIDTH.following : MAP_WIDTH.leading;
  const sectionWidth = PAGE.widePanelWidth - gap - mapWidth;
  const mapArea = { left: PAGE.left + (sectionLeads ? sectionWidth + gap : 0), top, width: mapWidth, height };
  const sectionArea = { left: PAGE.left + (sectionLeads ? 0 : mapWidth + gap), top, width: sectionWidth, height };
  const only = slice.data.slices[0]!;
  const keyTop = top + height + BELOW.axis;
  const parts = [
    drawInset(slice.data, mapArea, (panel) => drawSlice(panel, only, slice), mapMargin),
    label(`${lengthText(only.depthM)} below the ground`, mapArea.left, top - 13, { anchor: 'start', bold: true }),
    drawSection(section, sectionArea, only.depthM),
    levelColourKey(slice.style.colours, PAGE.left, keyTop, PAGE.widePanelWidth),
  ];
  return { width: PAGE.width, height: keyTop + BELOW.key, parts };
}
