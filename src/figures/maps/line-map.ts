/** Maps of the lines in a survey, and of the one that was taken. */
import { bearingDeg, type Corridor } from '../../mt/geometry/corridor';
import type { Layout } from '../../mt/geometry/layout';
import type { SurveyLine } from '../../mt/geometry/lines';
import type { MapPoint } from '../../mt/geometry/map-points';
import { DEG } from '../../mt/numerics/angles';
import { maximum } from '../../mt/numerics/statistics';
import { distanceAxis, spanOf } from '../drawing/axes';
import { COLOURS, seriesColour } from '../drawing/colours';
import { PAGE, stationMarkSize } from '../drawing/page';
import { Panel } from '../drawing/panel';
import { backedLabel, INK, type Drawing } from '../drawing/svg';
import type { FigureOf, Point, Segment } from '../figure-data';
import { baseMapOf, onMap, rounded } from './base-map';
import { drawMapSheet, type BaseMap } from './map-sheet';
import { stationNames } from './station-names';

interface ShownLine {
  title: string;
  names: string[];
  /** Drawn through, in order. */
  path: Point[];
}

interface Cut {
  /** Of the corridor. Empty for a line that has none. */
  outline: Point[];
  halfWidthM: number | null;
  /** For each station: along the line, and off it. */
  offsets: Point[];
}

export type LineMap = FigureOf<'line-map', BaseMap & { lines: ShownLine[]; cut: Cut | null }>;

const LEFT_OUT = '#9a9a9a';
const CHART = { gap: 10, height: 120, axisHeight: 48 };
const MIN_OFFSET_SPAN_M = 10;

function outlineOf({ from, to }: Pick<Corridor, 'from' | 'to'>, halfWidthM: number): MapPoint[] {
  const across = (bearingDeg(from, to) + 90) * DEG;
  const beside = ({ northM, eastM }: MapPoint, side: number): MapPoint => ({
    northM: northM + side * halfWidthM * Math.cos(across),
    eastM: eastM + side * halfWidthM * Math.sin(across),
  });
  return [beside(from, 1), beside(to, 1), beside(to, -1), beside(from, -1), beside(from, 1)];
}

export function corridorMap(layout: Layout, corridor: Omit<Corridor, 'halfWidthM'> & { halfWidthM?: number }): LineMap {
  const { from, to, taken, halfWidthM = null } = corridor;
  const placed = (points: readonly MapPoint[]) => points.map((point) => onMap(layout, point));
  const line = { title: '', names: taken.map(({ station }) => station.name), path: placed([from, to]) };
  const cut = {
    outline: halfWidthM === null ? [] : placed(outlineOf(corridor, halfWidthM)),
    halfWidthM,
    offsets: taken.map(({ alongM, offLineM }): Point => [rounded(alongM), rounded(offLineM)]),
  };
  const within = halfWidthM === null ? '' : `, within ${halfWidthM} m of the line (dashed)`;
  const caption = `The ${taken.length} stations that were taken (red)${within}, and those that were left (grey). Below: how far each lies to the right of the line, seen from its start.`;
  const data = { ...baseMapOf(layout), alsoShown: line.path, lines: [line], cut };
  return { kind: 'line-map', name: 'profile_map', caption, data };
}

export function linesMap(layout: Layout, found: readonly SurveyLine[]): LineMap {
  const lines = found.map((line, i) => ({
    title: `Line ${i + 1}`,
    names: line.map(({ station }) => station.name),
    path: line.map((station) => onMap(layout, station)),
  }));
  const caption = 'The lines that the stations lie on. A grey station is on none.';
  return { kind: 'line-map', name: 'lines_map', caption, data: { ...baseMapOf(layout), lines, cut: null } };
}

function drawLines(panel: Panel, map: LineMap['data']): string {
  const { stations, lines, cut } = map;
  const size = stationMarkSize(stations.length);
  const on = (names: readonly string[]) => {
    const wanted = new Set(names);
    return stations.filter(({ name }) => wanted.has(name));
  };
  const dots = (some: BaseMap['stations'], colour: string) =>
    panel.dots(
      some.map(({ at }) => at),
      colour,
      size,
    );
  const parts = [dots(stations, LEFT_OUT)];
  for (const [i, { names, path }] of lines.entries()) {
    const colour = cut ? COLOURS.vermilion : seriesColour(i);
    parts.push(panel.line(path, cut ? INK : colour, { 'stroke-width': 1 }), dots(on(names), colour));
  }
  if (cut) {
    parts.push(panel.line(cut.outline, INK, { 'stroke-width': 0.8, 'stroke-dasharray': '4 3' }));
    parts.push(stationNames(panel, { ...map, stations: on(lines[0]!.names) }, size));
  }
  for (const { title, path } of lines.filter(({ title }) => title)) {
    const [eastM, northM] = path[0]!;
    parts.push(backedLabel(title, panel.x(eastM) + size, panel.y(northM) - size));
  }
  return parts.join('');
}

function drawOffsets({ offsets, halfWidthM }: Cut, top: number): string {
  const along = spanOf([0, ...offsets.map(([alongM]) => alongM)], MIN_OFFSET_SPAN_M, 0.02);
  const reachM = maximum([halfWidthM ?? 0, ...offsets.map(([, offM]) => Math.abs(offM))]);
  const off = spanOf([-reachM, reachM], MIN_OFFSET_SPAN_M, 0.1);
  const area = { left: PAGE.left, top, width: PAGE.widePanelWidth, height: CHART.height };
  const panel = new Panel(area, distanceAxis(along, 'Along the line'), distanceAxis(off, 'Off the line', 4));
  const edges = halfWidthM === null ? [] : [-halfWidthM, halfWidthM];
  const stems = offsets.map((offset): Segment => [[offset[0], 0], offset]);
  return panel.draw([
    panel.levelLine(0, ...along, INK, { 'stroke-width': 1 }),
    ...edges.map((edgeM) => panel.referenceLine(edgeM, ...along)),
    panel.segments(stems, COLOURS.vermilion, 1),
    panel.dots(offsets, COLOURS.vermilion, stationMarkSize(offsets.length)),
  ]);
}

export function drawLineMap({ data }: LineMap): Drawing {
  const sheet = drawMapSheet(data, [{ draw: (panel) => drawLines(panel, data) }]);
  if (!data.cut) return sheet;
  const top = sheet.height + CHART.gap;
  const height = top + CHART.height + CHART.axisHeight;
  return { ...sheet, height, parts: [...sheet.parts, drawOffsets(data.cut, top)] };
}
