/** The stations on a map that is small enough for a corner of a page. */
import { COLOURS } from '../drawing/colours';
import { stationMarkSize } from '../drawing/page';
import type { Panel } from '../drawing/panel';
import { backedLabel, SMALL_TEXT, svgDocument, textWidth } from '../drawing/svg';
import type { SvgFigure } from '../figure';
import { drawInset, type MapView } from './map-sheet';
import type { StationMap } from './station-map';

const PAGE = { width: 340, height: 290 };
const AREA = { left: 68, top: 6, width: 260, height: 240 };
const MAX_MARK_SIZE = 5;

function mapOf(view: MapView, caption: string, labels: (panel: Panel) => string = () => ''): SvgFigure {
  const points = view.stations.map(({ at }) => at);
  const markSize = Math.min(MAX_MARK_SIZE, stationMarkSize(points.length));
  const draw = (panel: Panel) => panel.dots(points, COLOURS.blue, markSize) + labels(panel);
  return {
    name: 'overview_map',
    caption,
    svg: svgDocument(caption, { ...PAGE, parts: [drawInset(view, AREA, draw)] }),
  };
}

export const overviewMap = ({ data }: StationMap): SvgFigure => mapOf(data, 'Where the stations are.');

/** In pixels, from a line's first station to its name. */
const NAME_OFFSET = 5;

/** Null unless all the lines have positions in one coordinate system. */
export function linesOverviewMap(lines: readonly { name: string; map: StationMap | undefined }[]): SvgFigure | null {
  const first = lines[0]?.map?.data;
  if (!first || lines.some(({ map }) => map?.data.system !== first.system)) return null;
  const stations = lines.flatMap(({ map }) => map!.data.stations);
  function names(panel: Panel): string {
    const labels = lines.map(({ name, map }) => {
      const [eastM, northM] = map!.data.stations[0]!.at;
      const left = Math.min(panel.x(eastM) + NAME_OFFSET, panel.right - textWidth(name, SMALL_TEXT) - NAME_OFFSET);
      return backedLabel(name, left, panel.y(northM) - NAME_OFFSET);
    });
    return labels.join('');
  }
  return mapOf({ ...first, stations }, 'Where the lines are.', names);
}
