/** What every map of a survey starts from: its stations, in real map coordinates. */
import type { Layout } from '../../mt/geometry/layout';
import { frameOfLayout, type MapFrame } from '../../mt/geometry/map-frame';
import type { MapPoint } from '../../mt/geometry/map-points';
import { COLOURS } from '../drawing/colours';
import { stationMarkSize } from '../drawing/page';
import type { Panel } from '../drawing/panel';
import type { Drawing } from '../drawing/svg';
import type { Point } from '../figure-data';
import { drawMapSheet, type BaseMap } from './map-sheet';
import { stationNames } from './station-names';

/** To a thousandth, which keeps stored figures small. Adding zero turns −0, which JSON cannot hold, into 0. */
export const rounded = (value: number): number => Math.round(value * 1000) / 1000 + 0;

export function pointIn(frame: MapFrame, point: MapPoint): Point {
  const { eastM, northM } = frame.toMap(point);
  return [rounded(eastM), rounded(northM)];
}

/** A point of a layout, in metres from its centre, as the easting and northing that a map's panel takes. */
export const onMap = (layout: Layout, point: MapPoint): Point => pointIn(frameOfLayout(layout), point);

/** The layout must have a station with a position. */
export function baseMapOf(layout: Layout): BaseMap {
  const frame = frameOfLayout(layout);
  return {
    system: frame.system,
    trueNorthDeg: rounded(frame.trueNorthDeg({ eastM: 0, northM: 0 })),
    stations: layout.placed.map((point) => ({
      name: point.station.name,
      at: pointIn(frame, point),
      trueNorthDeg: rounded(frame.trueNorthDeg(point)),
    })),
    profileAzimuthDeg: layout.isProfile ? layout.azimuthDeg : null,
  };
}

/** What to add to the caption of a map that lacks some of the survey's stations. */
export function unplacedNote({ unplaced }: Layout): string {
  if (unplaced.length === 0) return '';
  const subject = unplaced.length === 1 ? 'One station has' : `${unplaced.length} stations have`;
  return ` ${subject} no position, and cannot be shown.`;
}

/** One map with its stations and their names. `drawBeneath` gives what they are drawn over. */
export function drawMap(map: BaseMap, drawBeneath: (panel: Panel) => string): Drawing {
  const points = map.stations.map(({ at }) => at);
  const markSize = stationMarkSize(points.length);
  const draw = (panel: Panel) =>
    drawBeneath(panel) + panel.dots(points, COLOURS.blue, markSize) + stationNames(panel, map, markSize);
  return drawMapSheet(map, [{ draw }]);
}
