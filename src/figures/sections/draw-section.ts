import { clamp } from '../../mt/numerics/rounding';
import { maximum } from '../../mt/numerics/statistics';
import { SEA } from '../drawing/colours';
import { levelColourKey, swatchRows } from '../drawing/keys';
import { PAGE } from '../drawing/page';
import type { Area } from '../drawing/panel';
import {
  element,
  INK,
  label,
  px,
  segment,
  shortened,
  SMALL_TEXT,
  stroke,
  textWidth,
  TINY_TEXT,
  type Drawing,
} from '../drawing/svg';
import type { Point } from '../figure-data';
import { drawOutlines, type Outline } from '../models/outline';
import { drawContours } from './contours';
import { blankOutGaps, drawCells, drawSmooth } from './fill';
import { frameSize, scaleText, sectionFrame, type SectionFrame } from './frame';
import { carriedAcross, heightAt } from './ground';
import { drawLocation } from './location';
import { drawOverlays, unitScale } from './overlays';
import { rasterOf } from './raster';
import type { ModelSection, SectionData } from './section-figure';

/** In pixels. It puts the far edge of a sheet outside the frame. */
const BEYOND = 10;

/** A line across the section, and a sheet from it to the top or bottom of the page. */
function sheetFrom({ panel, onAxes }: SectionFrame, line: readonly Point[], edgeY: number, opacity: number): string {
  const points = line.map((point) => onAxes(point));
  const edge = panel.y.invert(edgeY);
  const closed: Point[] = [...points, [points.at(-1)![0], edge], [points[0]![0], edge]];
  return panel.line(closed, 'none', { fill: '#fff', 'fill-opacity': opacity });
}

const VEIL_OPACITY = 0.6;

/** A half-clear sheet over all that lies below the depth of investigation. */
function veil(frame: SectionFrame, { data, style }: ModelSection): string {
  if (data.seenTo.length === 0) return '';
  const { panel } = frame;
  const limit = carriedAcross(data.seenTo, style.distancesM);
  const line = limit.map((point) => frame.onAxes(point));
  const lowestY = maximum([panel.bottom, ...line.map(([, level]) => panel.y(level))]);
  const sheet = style.unveiled ? '' : sheetFrom(frame, limit, lowestY + BEYOND, VEIL_OPACITY);
  return sheet + panel.line(line, INK, { 'stroke-dasharray': '6 4', 'stroke-width': 1.3 });
}

function skyAndGround(frame: SectionFrame, { data, style }: ModelSection): string {
  if (style.isLogDepth || data.ground.length === 0) return '';
  const ground = carriedAcross(data.ground, style.distancesM);
  const line = ground.map((point) => frame.onAxes(point));
  const sky = sheetFrom(frame, ground, frame.panel.area.top - BEYOND, 1);
  return sky + sea(frame, ground, data) + frame.panel.line(line, INK, { 'stroke-width': 1.1 });
}

function sea({ panel, onAxes }: SectionFrame, ground: readonly Point[], { seaLevelZM }: SectionData): string {
  if (seaLevelZM === undefined) return '';
  const floor = ground.map(([yM, zM]): Point => [yM, Math.max(zM, seaLevelZM)]);
  const water: Point[] = [[ground[0]![0], seaLevelZM], ...floor, [ground.at(-1)![0], seaLevelZM]];
  const outline = water.map((point) => onAxes(point));
  return panel.line(outline, 'none', { fill: SEA });
}

function bendMarks({ panel }: SectionFrame, { bendsM = [] }: SectionData): string {
  const uprights = bendsM.map((yM) => segment(panel.x(yM), panel.area.top, panel.x(yM), panel.bottom));
  return stroke(uprights.join(''), INK, { 'stroke-dasharray': '1.5 3' });
}

const groundY = ({ panel, onAxes }: SectionFrame, { ground }: SectionData, yM: number): number =>
  panel.y(onAxes([yM, heightAt(ground, yM)])[1]);

/** In pixels, from a contour's label to the frame and to the ground. */
const LABEL_MARGIN = { across: 22, up: 10 };

/** In pixels, from a contour's label to a body's name. */
const NAME_CLEARANCE = { across: 32, up: 18 };

function isClearOfNames(frame: SectionFrame, data: SectionData, [x, y]: Point): boolean {
  return data.outlines.every((outline) => {
    const [atM, level] = frame.onAxes(withLabelInView(frame, data, outline).labelAt);
    return (
      Math.abs(frame.panel.x(atM) - x) > NAME_CLEARANCE.across || Math.abs(frame.panel.y(level) - y) > NAME_CLEARANCE.up
    );
  });
}

function hasRoomForLabel(frame: SectionFrame, data: SectionData, [x, y]: Point): boolean {
  const { area, right, bottom } = frame.panel;
  const isWithinSides = x > area.left + LABEL_MARGIN.across && x < right - LABEL_MARGIN.across;
  const isInGround =
    y < bottom - LABEL_MARGIN.up && y > groundY(frame, data, frame.panel.x.invert(x)) + LABEL_MARGIN.up;
  return isWithinSides && isInGround && isClearOfNames(frame, data, [x, y]);
}

function coloursAndContours(frame: SectionFrame, figure: ModelSection): { beneath: string; labels: string } {
  const { data, style } = figure;
  const { colours, contours, isSmooth } = style;
  if (colours.kind === 'categories' || (!isSmooth && contours.length === 0)) {
    return { beneath: drawCells(frame, figure), labels: '' };
  }
  const ringsAbove = rasterOf(frame, data, ({ values }) => values);
  const fill = isSmooth ? drawSmooth(frame, data, colours, ringsAbove) : drawCells(frame, figure);
  const middleX = frame.panel.area.left + frame.panel.area.width / 2;
  const { lines, labels } = drawContours(contours, ringsAbove, middleX, (at) => hasRoomForLabel(frame, data, at));
  return { beneath: fill + lines + blankOutGaps(frame, data), labels };
}

/** A triangle on the ground for each station. */
function stationMarks(frame: SectionFrame, data: SectionData): string {
  const triangles = data.stations.map(
    ({ yM }) => `M${px(frame.panel.x(yM))} ${px(groundY(frame, data, yM))}l-3.5-7h7z`,
  );
  return triangles.length > 0 ? element('path', { d: triangles.join('') }) : '';
}

/** The room that an upright name takes, in pixels. */
const NAME_WIDTH = 12;
const MAX_NAME_CHARACTERS = 11;

/** On top of the panel, as many as fit. */
export function stationNames({ panel }: SectionFrame, stations: SectionData['stations']): string {
  const style = { anchor: 'start', angle: -90, size: TINY_TEXT } as const;
  let markup = '';
  let previousX = -Infinity;
  for (const { name, yM } of stations) {
    const x = panel.x(yM);
    if (Math.abs(x - previousX) < NAME_WIDTH) continue;
    markup += label(shortened(name, MAX_NAME_CHARACTERS), x + 3.5, panel.area.top - 10, style);
    previousX = x;
  }
  return markup;
}

/** The room that those names take, in pixels. */
export function stationNamesHeight(stations: SectionData['stations']): number {
  return maximum([0, ...stations.map(({ name }) => textWidth(shortened(name, MAX_NAME_CHARACTERS), TINY_TEXT))]);
}

function isInView({ panel, onAxes }: SectionFrame, { edges, labelAt }: Outline): boolean {
  return [labelAt, ...edges.map(([from]) => from)].some((point) => panel.y(onAxes(point)[1]) < panel.bottom);
}

/** In pixels, from the middle of a body's name to the ground and to the foot of the panel. */
const NAME_MARGIN = { above: 12, below: 14 };

/** A body may reach below the panel, and its name should not. Nor should that of thin cover hide the stations. */
function withLabelInView(frame: SectionFrame, data: SectionData, outline: Outline): Outline {
  const [yM, zM] = outline.labelAt;
  const depthAt = (pixel: number) => frame.depthAt(frame.panel.y.invert(pixel), heightAt(data.ground, yM));
  const shallowestM = depthAt(groundY(frame, data, yM) + NAME_MARGIN.above);
  const deepestM = depthAt(frame.panel.bottom - NAME_MARGIN.below);
  return { ...outline, labelAt: [yM, clamp(zM, shallowestM, deepestM)] };
}

/** The colours, the fading and the ground alone. They reach a little beyond the area. */
export function drawSectionFace(figure: ModelSection, area: Area): string {
  const frame = sectionFrame(figure, area);
  return coloursAndContours(frame, figure).beneath + veil(frame, figure) + skyAndGround(frame, figure);
}

/** The section with its axes and stations, and its vertical scale in words. */
export function drawSectionPanel(figure: ModelSection, area: Area, { isSmall = false } = {}): string {
  const { data, style } = figure;
  const frame = sectionFrame(figure, area);
  const { panel } = frame;
  const { beneath, labels } = coloursAndContours(frame, figure);
  const outlines = data.outlines.filter((outline) => isInView(frame, outline));
  const content = [
    beneath,
    veil(frame, figure),
    skyAndGround(frame, figure),
    bendMarks(frame, data),
    labels,
    drawOutlines(
      panel,
      outlines.map((outline) => withLabelInView(frame, data, outline)),
      frame.onAxes,
    ),
    drawOverlays(frame, figure),
  ];
  const marks = panel.draw(content) + stationMarks(frame, data);
  if (isSmall) return marks;
  const scale = label(scaleText(style, area), panel.right, panel.bottom + 36, { anchor: 'end', size: SMALL_TEXT });
  return marks + stationNames(frame, data.stations) + scale;
}

/** All in pixels. */
const HEADING_HEIGHT = 22;
const AXIS_HEIGHT = 56;
const KEY_HEIGHT = 52;
const INSET = { width: 210, height: 130, axisHeight: 46, gap: 50 };

/** The width that the keys need, however narrow the section is. */
const MIN_WIDTH = 500;

export function drawModelSection(figure: ModelSection): Drawing {
  const { data, style } = figure;
  const { location } = data;
  const top = (location ? HEADING_HEIGHT : 4) + stationNamesHeight(data.stations) + 12;
  const area = { left: PAGE.left, top, ...frameSize(style) };
  const parts = [drawSectionPanel(figure, area)];

  const width = style.size ? Math.max(MIN_WIDTH, area.width) : PAGE.widePanelWidth;
  const footTop = top + area.height + AXIS_HEIGHT;
  let bottom = footTop;
  let keyLeft: number = PAGE.left;
  if (location) {
    const [leftEnd, rightEnd] = location.headings;
    parts.push(label(leftEnd, area.left, 16, { anchor: 'start', bold: true, size: 14 }));
    parts.push(label(rightEnd, area.left + area.width, 16, { anchor: 'end', bold: true, size: 14 }));
    parts.push(drawLocation(location, { left: PAGE.left, top: footTop, width: INSET.width, height: INSET.height }));
    bottom += INSET.height + INSET.axisHeight;
    keyLeft += INSET.width + INSET.gap;
  }
  const keyWidth = PAGE.left + width - keyLeft;
  const units = swatchRows(unitScale(data.overlays), keyLeft, footTop + KEY_HEIGHT + 8, keyWidth);
  parts.push(levelColourKey(style.colours, keyLeft, footTop, keyWidth), units.markup);
  const height = Math.max(bottom, footTop + KEY_HEIGHT + units.height + 8);
  return { width: width + PAGE.width - PAGE.widePanelWidth, height, parts };
}
