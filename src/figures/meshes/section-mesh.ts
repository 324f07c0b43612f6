import { cellAt, edgesOf } from '../../mt/numerics/cells';
import { extent } from '../../mt/numerics/statistics';
import type { LineData } from '../../mt/section/data/line-data';
import type { Mesh2D } from '../../mt/section/decks/mesh2d';
import type { PolygonModel } from '../../mt/section/decks/polygon-model';
import { distanceAxis, spanOf } from '../drawing/axes';
import { COLOURS } from '../drawing/colours';
import { BELOW_TITLE, PAGE } from '../drawing/page';
import { Panel } from '../drawing/panel';
import type { Drawing } from '../drawing/svg';
import type { Point, Segment, Span, StyledFigureOf } from '../figure-data';

/** Lines and stations in a vertical plane, as distance and depth in metres: the part under the stations, and all. */
export type SectionMesh = StyledFigureOf<
  'section-mesh',
  { lines: readonly Segment[]; stations: readonly Point[] },
  { closeUpDepthM: number }
>;

/** A third of the profile's length gives the close-up about the same scale in both directions. */
function usualCloseUpDepthM(stations: readonly Point[]): number {
  const lengthM = stations.at(-1)![0] - stations[0]![0];
  return lengthM / 3;
}

/** The unbroken runs of columns that are ground at a row, each from its first column to the one after its last. */
function groundRuns(airRows: readonly number[], row: number): { start: number; end: number }[] {
  const runs: { start: number; end: number }[] = [];
  for (const [column, nAirRows] of airRows.entries()) {
    if (nAirRows > row) continue;
    const latest = runs.at(-1);
    if (latest?.end === column) latest.end = column + 1;
    else runs.push({ start: column, end: column + 1 });
  }
  return runs;
}

function segmentBetween(from: Point, to: Point): Segment {
  return [from, to];
}

/** A mesh of rectangles, without its air. */
export function rectangularMesh(caption: string, mesh: Mesh2D, lineData: LineData): SectionMesh {
  const yEdgesM = edgesOf(mesh.widthsM, mesh.leftM);
  const zEdgesM = edgesOf(mesh.heightsM);
  const bottomM = zEdgesM.at(-1)!;
  const groundM = mesh.airRows.map((nAirRows) => zEdgesM[nAirRows]!);

  const lines = yEdgesM.map((yM, edge) => {
    // An edge reaches up to the higher ground of the columns on its two sides.
    const topM = Math.min(groundM[edge - 1] ?? Infinity, groundM[edge] ?? Infinity);
    return segmentBetween([yM, topM], [yM, bottomM]);
  });
  for (const [row, zM] of zEdgesM.entries()) {
    for (const { start, end } of groundRuns(mesh.airRows, row)) {
      lines.push(segmentBetween([yEdgesM[start]!, zM], [yEdgesM[end]!, zM]));
    }
  }
  const stations = lineData.stations.map(({ offsetM }): Point => [offsetM, groundM[cellAt(yEdgesM, offsetM)]!]);
  const closeUpDepthM = Math.min(bottomM, usualCloseUpDepthM(stations));
  return { kind: 'section-mesh', name: 'mesh', caption, data: { lines, stations }, style: { closeUpDepthM } };
}

export function polygonMesh(caption: string, { nodes, segments, receivers }: PolygonModel): SectionMesh {
  const lines = segments.map(([from, to]) => segmentBetween(nodes[from]!, nodes[to]!));
  const style = { closeUpDepthM: usualCloseUpDepthM(receivers) };
  return { kind: 'section-mesh', name: 'mesh', caption, data: { lines, stations: receivers }, style };
}

interface View {
  title: string;
  /** On the page, in pixels. */
  top: number;
  height: number;
  distancesM: Span;
  depthsM: Span;
}

const distancesOf = (points: readonly Point[]): number[] => points.map(([distanceM]) => distanceM);
const depthsOf = (points: readonly Point[]): number[] => points.map(([, depthM]) => depthM);

function drawView({ lines, stations }: SectionMesh['data'], view: View): string {
  const [shallowM, deepM] = view.depthsM;
  const panel = new Panel(
    { left: PAGE.left, top: view.top, width: PAGE.widePanelWidth, height: view.height },
    distanceAxis(view.distancesM, 'Distance'),
    distanceAxis([deepM, shallowM], 'Depth', 5),
  );
  return panel.draw([panel.segments(lines, '#888', 0.5), panel.dots(stations, COLOURS.vermilion)], view.title);
}

export function drawSectionMesh({ data, style: { closeUpDepthM } }: SectionMesh): Drawing {
  const [highestStationM] = extent(depthsOf(data.stations));
  const closeUp = drawView(data, {
    title: 'Under the stations',
    top: BELOW_TITLE,
    height: 230,
    distancesM: spanOf(distancesOf(data.stations), 1, 0.08),
    depthsM: [highestStationM - 0.06 * closeUpDepthM, highestStationM + closeUpDepthM],
  });
  const ends = data.lines.flat();
  const whole = drawView(data, {
    title: 'The whole mesh',
    top: 338,
    height: 160,
    distancesM: spanOf(distancesOf(ends), 1, 0.01),
    depthsM: spanOf(depthsOf(ends), 1, 0.02),
  });
  return { width: PAGE.width, height: 546, parts: [closeUp, whole] };
}
