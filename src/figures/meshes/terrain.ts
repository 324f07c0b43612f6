import { range } from '../../mt/numerics/arrays';
import { cellAt } from '../../mt/numerics/cells';
import { extent, median } from '../../mt/numerics/statistics';
import type { Mesh3D } from '../../mt/volume/mesh3d';
import { meshPlan } from '../../mt/volume/terrain/columns';
import type { StandingStation } from '../../mt/volume/terrain/standing';
import type { Terrain } from '../../mt/volume/terrain/terrain';
import { distanceAxis, spanOf } from '../drawing/axes';
import { amountScale, colouring, COLOURS } from '../drawing/colours';
import { colourKey } from '../drawing/keys';
import { mapPanel, MESH_AXES } from '../drawing/map-panel';
import { BELOW_TITLE, KEY_GAP, PAGE, stationMarkSize } from '../drawing/page';
import { Panel } from '../drawing/panel';
import { filledShapes, type Drawing } from '../drawing/svg';
import type { FigureOf, Point, Segment } from '../figure-data';

interface TerrainData {
  xEdgesM: readonly number[];
  yEdgesM: readonly number[];
  /** The elevations of the layers' edges, and of the ground in each column, with y running fastest. */
  layersM: readonly number[];
  groundM: readonly number[];
  seaLevelM: number | null;
  stations: readonly { xM: number; yM: number; elevationM: number }[];
}

/** The ground of a 3-D mesh from above, and cut along the survey's longer side. */
export type TerrainFigure = FigureOf<'terrain', TerrainData>;

export function terrainFigure(mesh: Mesh3D, terrain: Terrain, stations: readonly StandingStation[]): TerrainFigure {
  const { xEdgesM, yEdgesM } = meshPlan(mesh);
  const data = {
    xEdgesM,
    yEdgesM,
    layersM: terrain.edgesM,
    groundM: terrain.groundLayers.map((layer) => terrain.edgesM[layer]!),
    seaLevelM: terrain.sea?.levelM ?? null,
    stations: stations.map(({ xM, yM, modelElevationM }) => ({ xM, yM, elevationM: modelElevationM! })),
  };
  const caption =
    "The model's ground around the stations, and a cut along the dashed line with the stations that stand on it. Any sea is blue.";
  return { kind: 'terrain', name: 'terrain', caption, data };
}

const MAP_HEIGHT = 330;
const CUT_HEIGHT = 190;
const ROOM_FOR_AXIS = 76;
const GROUND_COLOUR = '#e3d3b4';

/** So that level ground still gets a scale. */
const MIN_RELIEF_M = 20;

/** One row or column of the mesh, along the axis on which the stations spread further. */
function cutThrough({ xEdgesM, yEdgesM, groundM, stations }: TerrainData) {
  function spreadOf(key: 'xM' | 'yM'): number {
    const [leastM, greatestM] = extent(stations.map((station) => station[key]));
    return greatestM - leastM;
  }
  const isAlongY = spreadOf('yM') >= spreadOf('xM');
  const [along, across] = isAlongY ? (['yM', 'xM'] as const) : (['xM', 'yM'] as const);
  const [edgesM, acrossEdgesM] = isAlongY ? [yEdgesM, xEdgesM] : [xEdgesM, yEdgesM];
  const ny = yEdgesM.length - 1;
  const rowOf = (station: TerrainData['stations'][number]) => cellAt(acrossEdgesM, station[across]);
  const row = Math.round(median(stations.map(rowOf)));
  const atM = (acrossEdgesM[row]! + acrossEdgesM[row + 1]!) / 2;
  return {
    axisName: isAlongY ? 'y' : 'x',
    edgesM,
    groundM: range(edgesM.length - 1).map((i) => groundM[isAlongY ? row * ny + i : i * ny + row]!),
    spanM: spanOf(
      stations.map((station) => station[along]),
      1,
      0.2,
    ),
    stations: stations.filter((one) => rowOf(one) === row).map((one): Point => [one[along], one.elevationM]),
    onMap: [edgesM[0]!, edgesM.at(-1)!].map((endM): Point => (isAlongY ? [endM, atM] : [atM, endM])),
  };
}

type Cut = ReturnType<typeof cutThrough>;

function drawMap({ xEdgesM, yEdgesM, groundM, seaLevelM, stations }: TerrainData, cut: Cut) {
  const points = stations.map(({ xM, yM }): Point => [yM, xM]);
  const area = { left: PAGE.left, top: BELOW_TITLE, width: PAGE.panelWidth, maxHeight: MAP_HEIGHT };
  const panel = mapPanel(points, area, MESH_AXES);
  const ny = yEdgesM.length - 1;
  const columns = groundM.map((elevationM, i) => {
    const [ix, iy] = [Math.floor(i / ny), i % ny];
    return { elevationM, west: yEdgesM[iy]!, east: yEdgesM[iy + 1]!, south: xEdgesM[ix]!, north: xEdgesM[ix + 1]! };
  });
  const shown = columns.filter(
    ({ west, east, south, north }) =>
      panel.x(east) > area.left &&
      panel.x(west) < panel.right &&
      panel.y(south) > area.top &&
      panel.y(north) < panel.bottom,
  );
  const isWet = ({ elevationM }: { elevationM: number }) => seaLevelM !== null && elevationM < seaLevelM;
  const landM = shown.filter((column) => !isWet(column)).map(({ elevationM }) => elevationM);
  const scale = amountScale(spanOf(landM.length > 0 ? landM : [0], MIN_RELIEF_M, 0), 'Elevation (m)');
  const colourOf = colouring(scale);
  const shapes = shown.map((column) => ({
    colour: isWet(column) ? COLOURS.skyBlue : colourOf(column.elevationM),
    path: panel.cell(column.west, column.south, column.east, column.north),
  }));
  const size = stationMarkSize(points.length);
  const content = [
    filledShapes(shapes),
    panel.line(cut.onMap, '#fff', { 'stroke-dasharray': '6 4', 'stroke-width': 1 }),
    panel.dots(points, '#fff', size + 2),
    panel.dots(points, COLOURS.vermilion, size),
  ];
  const key = landM.length > 0 ? colourKey(scale, panel.right + KEY_GAP, area.top, panel.area.height) : '';
  return {
    markup: panel.draw(content, 'From above') + key,
    bottom: panel.bottom,
    spanM: panel.x.domain() as [number, number],
  };
}

function drawCut({ layersM, seaLevelM }: TerrainData, cut: Cut, top: number): string {
  const { edgesM, groundM, spanM } = cut;
  const shown = range(groundM.length).filter((i) => edgesM[i + 1]! > spanM[0] && edgesM[i]! < spanM[1]);
  const surfacesM = shown.flatMap((i) => [groundM[i]!, Math.max(groundM[i]!, seaLevelM ?? -Infinity)]);
  const elevationsM = spanOf(surfacesM, MIN_RELIEF_M, 0.25);
  const [footM] = elevationsM;
  const panel = new Panel(
    { left: PAGE.left, top, width: PAGE.panelWidth, height: CUT_HEIGHT },
    distanceAxis(spanM, cut.axisName),
    distanceAxis(elevationsM, 'Elevation', 5),
  );
  const column = (i: number, colour: string, fromM: number, toM: number) => ({
    colour,
    path: panel.cell(edgesM[i]!, fromM, edgesM[i + 1]!, toM),
  });
  const wet = shown.filter((i) => seaLevelM !== null && groundM[i]! < seaLevelM);
  const water = wet.map((i) => column(i, COLOURS.skyBlue, groundM[i]!, seaLevelM!));
  const ground = shown.map((i) => column(i, GROUND_COLOUR, footM, groundM[i]!));
  const levels = layersM
    .filter((levelM) => levelM > footM)
    .map((levelM): Segment => [
      [spanM[0], levelM],
      [spanM[1], levelM],
    ]);
  const sides = shown.map((i): Segment => [
    [edgesM[i]!, footM],
    [edgesM[i]!, layersM[0]!],
  ]);
  const content = [
    filledShapes([...water, ...ground]),
    panel.segments([...levels, ...sides], '#999', 0.3),
    panel.dots(cut.stations, COLOURS.vermilion),
  ];
  return panel.draw(content, 'Along the dashed line');
}

export function drawTerrain({ data }: TerrainFigure): Drawing {
  const cut = cutThrough(data);
  const map = drawMap(data, cut);
  const cutTop = map.bottom + ROOM_FOR_AXIS;
  // A cut that runs across the page lines up with the map.
  if (cut.axisName === 'y') cut.spanM = map.spanM;
  return { width: PAGE.width, height: cutTop + CUT_HEIGHT + 48, parts: [map.markup, drawCut(data, cut, cutTop)] };
}
