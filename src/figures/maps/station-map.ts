import type { Layout } from '../../mt/geometry/layout';
import { isOneLine } from '../../mt/geometry/lines';
import { unitVector } from '../../mt/geometry/map-points';
import type { Drawing } from '../drawing/svg';
import type { FigureOf, Point } from '../figure-data';
import { baseMapOf, drawMap, onMap, unplacedNote } from './base-map';
import type { BaseMap } from './map-sheet';

export type StationMap = FigureOf<'station-map', BaseMap & { line: readonly Point[] }>;

/** Through the survey's centre, and long enough to leave the map at both ends. */
function profileLine(layout: Layout): Point[] {
  const { eastM, northM } = unitVector(layout.azimuthDeg);
  const distancesM = [-1, -0.5, 0, 0.5, 1].map((share) => share * layout.lengthM);
  return distancesM.map((alongM) => onMap(layout, { eastM: alongM * eastM, northM: alongM * northM }));
}

export function stationMap(layout: Layout): StationMap {
  const azimuthDeg = Math.round(layout.azimuthDeg + 180) % 180;
  const isLine = isOneLine(layout);
  const subject = isLine
    ? `The stations, and the line through them (dashed), which runs ${azimuthDeg}° east of north.`
    : 'The stations, named where there is room.';
  const data = { ...baseMapOf(layout), line: isLine ? profileLine(layout) : [] };
  return { kind: 'station-map', name: 'station_map', caption: subject + unplacedNote(layout), data };
}

export function drawStationMap({ data }: StationMap): Drawing {
  return drawMap(data, (panel) => panel.line(data.line, '#999', { 'stroke-dasharray': '6 4' }));
}
