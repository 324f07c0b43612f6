/** What stands in the 3-D view. Its axes are east, north and up, in metres. */
import * as THREE from 'three';
import { colouring, GREY, type ContinuousScale } from '../../../figures/drawing/colours';
import { range } from '../../../mt/numerics/arrays';
import type { Route } from '../../../mt/views/cut';
import type { cellColouring } from './cell-colours';
import { isosurface } from './isosurface';
import type { Spot, Volume } from './volume';

type ColourAt = ReturnType<typeof cellColouring>;

/** Sizes are shares of the model's width. */
const SIZE = { station: 0.014, hole: 0.005 };
const SECTION_COLUMNS = 200;
const GROUND_OPACITY = 0.18;
const INK = '#1b2430';

function placeOf(volume: Volume, spot: Spot, zM: number): THREE.Vector3 {
  const { eastM, northM } = volume.toMap(spot);
  return new THREE.Vector3(eastM, northM, -zM);
}

export function boundsOf(volume: Volume): THREE.Box3 {
  const { zEdgesM } = volume.view;
  const corners = [zEdgesM[0]!, zEdgesM.at(-1)!].flatMap((zM) =>
    volume.corners.map(({ eastM, northM }) => new THREE.Vector3(eastM, northM, -zM)),
  );
  return new THREE.Box3().setFromPoints(corners);
}

const widthOf = (volume: Volume): number => Math.max(...boundsOf(volume).getSize(new THREE.Vector3()).toArray());

const parsedColours = new Map<string, THREE.Color>();

function colourOf(style: string): THREE.Color {
  if (!parsedColours.has(style)) parsedColours.set(style, new THREE.Color(style));
  return parsedColours.get(style)!;
}

interface Node {
  at: THREE.Vector3;
  /** Null leaves a hole in the sheet. */
  colour: string | null;
}

/** It is not lit, so that its colours are those of the scale. */
function sheet(
  nRows: number,
  nColumns: number,
  nodeAt: (row: number, column: number) => Node,
  opacity = 1,
): THREE.Mesh {
  const nodes = range(nRows * nColumns).map((node) => nodeAt(Math.floor(node / nColumns), node % nColumns));
  const colours = new Float32Array(3 * nodes.length);
  const triangles: number[] = [];
  for (const [node, { colour }] of nodes.entries()) {
    colourOf(colour ?? GREY).toArray(colours, 3 * node);
    const [right, below, across] = [node + 1, node + nColumns, node + nColumns + 1];
    const isWhole =
      right % nColumns > 0 && colour && nodes[right]?.colour && nodes[below]?.colour && nodes[across]?.colour;
    if (isWhole) triangles.push(node, right, across, node, across, below);
  }
  const geometry = new THREE.BufferGeometry().setFromPoints(nodes.map(({ at }) => at)).setIndex(triangles);
  geometry.setAttribute('color', new THREE.BufferAttribute(colours, 3));
  const isClear = opacity < 1;
  const look = { vertexColors: true, side: THREE.DoubleSide, transparent: isClear, depthWrite: !isClear, opacity };
  return new THREE.Mesh(geometry, new THREE.MeshBasicMaterial(look));
}

function sheetUnderGround(
  volume: Volume,
  depthM: number,
  colourAt: (column: number) => string | null,
  opacity?: number,
): THREE.Mesh {
  const { xsM, ysM, view } = volume;
  function nodeAt(ix: number, iy: number): Node {
    const column = ix * ysM.length + iy;
    return {
      at: placeOf(volume, { xM: xsM[ix]!, yM: ysM[iy]! }, view.columns[column]!.groundM + depthM),
      colour: colourAt(column),
    };
  }
  return sheet(xsM.length, ysM.length, nodeAt, opacity);
}

export const slice = (volume: Volume, depthM: number, colourAt: ColourAt) =>
  sheetUnderGround(volume, depthM, (column) => colourAt(column, depthM));

export const ground = (volume: Volume) => sheetUnderGround(volume, 0, () => '#9a8f78', GROUND_OPACITY);

export function section(volume: Volume, { from, to }: Route, colourAt: ColourAt): THREE.Mesh {
  const [start, end] = [volume.fromMap(from), volume.fromMap(to)];
  return sheet(volume.zsM.length, SECTION_COLUMNS + 1, (iz, step) => {
    const share = step / SECTION_COLUMNS;
    const spot = { xM: start.xM + share * (end.xM - start.xM), yM: start.yM + share * (end.yM - start.yM) };
    const zM = volume.zsM[iz]!;
    return { at: placeOf(volume, spot, zM), colour: colourAt(volume.columnAt(spot), zM - volume.groundAt(spot)) };
  });
}

export function surfaceAt(volume: Volume, values: Float32Array, level: number, scale: ContinuousScale): THREE.Mesh {
  const { origin, perX, perY } = volume.view;
  const fromMesh = new THREE.Matrix4()
    .makeBasis(
      new THREE.Vector3(perX.eastM, perX.northM, 0),
      new THREE.Vector3(perY.eastM, perY.northM, 0),
      new THREE.Vector3(0, 0, -1),
    )
    .setPosition(origin.eastM, origin.northM, 0);
  const points = new THREE.Float32BufferAttribute(isosurface(volume, values, level), 3);
  const geometry = new THREE.BufferGeometry().setAttribute('position', points).applyMatrix4(fromMesh);
  const look = { color: colouring(scale)(level), side: THREE.DoubleSide, flatShading: true };
  return new THREE.Mesh(geometry, new THREE.MeshLambertMaterial(look));
}

export function stations(volume: Volume): THREE.InstancedMesh {
  const sizeM = SIZE.station * widthOf(volume);
  const cone = new THREE.ConeGeometry(sizeM / 2, sizeM, 6).rotateX(-Math.PI / 2).translate(0, 0, sizeM / 2);
  const marks = new THREE.InstancedMesh(
    cone,
    new THREE.MeshLambertMaterial({ color: INK }),
    volume.view.stations.length,
  );
  for (const [i, site] of volume.view.stations.entries()) {
    marks.setMatrixAt(i, new THREE.Matrix4().setPosition(placeOf(volume, site, volume.groundAt(site))));
  }
  return marks;
}

/** Each is a rod, in the colours of its log. */
export function boreholes(volume: Volume, scale: ContinuousScale): THREE.Group {
  const radiusM = SIZE.hole * widthOf(volume);
  const group = new THREE.Group();
  for (const hole of volume.view.holes) {
    const { xM, yM, perMetre, stretches } = hole;
    const at = (alongM: number) =>
      placeOf(
        volume,
        { xM: xM + alongM * perMetre.xM, yM: yM + alongM * perMetre.yM },
        volume.groundAt(hole) + alongM * perMetre.depthM,
      );
    for (const { fromM, toM, resistivity } of stretches) {
      const rod = new THREE.TubeGeometry(new THREE.LineCurve3(at(fromM), at(toM)), 1, radiusM);
      const color = resistivity === null ? GREY : colouring(scale)(Math.log10(resistivity));
      group.add(new THREE.Mesh(rod, new THREE.MeshLambertMaterial({ color })));
    }
  }
  return group;
}

/** The box around the model, and an arrow to the north. */
export function frame(volume: Volume): THREE.Group {
  const bounds = boundsOf(volume);
  const north = new THREE.ArrowHelper(
    new THREE.Vector3(0, 1, 0),
    new THREE.Vector3(bounds.min.x, bounds.max.y, bounds.max.z),
    widthOf(volume) / 8,
    '#0b63b6',
  );
  return new THREE.Group().add(new THREE.Box3Helper(bounds, '#8892a0'), north);
}
