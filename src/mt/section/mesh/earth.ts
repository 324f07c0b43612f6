/** A 2-D earth as people describe one. y runs across strike and z down, in metres. */
import { bisector, pairs } from 'd3-array';

export type Point = readonly [yM: number, zM: number];

export type Side = [from: Point, to: Point];

export interface Region {
  resistivity: number;
  outline: readonly Point[];
}

export interface Earth {
  /** From the top. The first reaches up to the ground, and the last is a half-space. */
  layers: readonly { topM: number; resistivity: number }[];
  /** A later one replaces an earlier one. */
  bodies: readonly Region[];
  /** From left to right, joined by straight lines and level beyond the ends. With no points the ground is z = 0. */
  ground: readonly Point[];
}

const byY = bisector(([yM]: Point) => yM);

export const sidesOf = (outline: readonly Point[]): Side[] => pairs([...outline, outline[0]!]);

export const alongLine = ([y0, z0]: Point, [y1, z1]: Point, yM: number): number =>
  z0 + ((z1 - z0) * (yM - y0)) / (y1 - y0);

export function groundZM({ ground }: Pick<Earth, 'ground'>, yM: number): number {
  if (ground.length === 0) return 0;
  const next = byY.right(ground, yM);
  if (next === 0) return ground[0]![1];
  if (next === ground.length) return ground.at(-1)![1];
  return alongLine(ground[next - 1]!, ground[next]!, yM);
}

/** Where an upright line crosses an outline. */
function crossingsZM(outline: readonly Point[], yM: number): number[] {
  const crossed = sidesOf(outline).filter(([from, to]) => from[0] <= yM !== to[0] <= yM);
  return crossed.map(([from, to]) => alongLine(from, to, yM));
}

/** Along an upright line: the resistivity of the last region that holds a point, and where that can change. */
export function regionsAlong(regions: readonly Region[], yM: number) {
  const all = regions.map(({ resistivity, outline }) => ({ resistivity, edgesZM: crossingsZM(outline, yM) }));
  const crossed = all.filter(({ edgesZM }) => edgesZM.length > 0);
  const holds = (edgesZM: readonly number[], zM: number) => edgesZM.filter((edgeZM) => edgeZM <= zM).length % 2 === 1;
  return {
    edgesZM: crossed.flatMap(({ edgesZM }) => edgesZM),
    resistivityAt: (zM: number) => crossed.findLast(({ edgesZM }) => holds(edgesZM, zM))?.resistivity,
  };
}

/** The earth along an upright line. */
export function columnAt({ layers, bodies }: Earth, yM: number) {
  const inBodies = regionsAlong(bodies, yM);
  const edgesZM = [...layers.map(({ topM }) => topM), ...inBodies.edgesZM].sort((a, b) => a - b);
  const layerAt = (zM: number) => layers.findLast(({ topM }) => topM <= zM) ?? layers[0]!;
  const resistivityAt = (zM: number) => inBodies.resistivityAt(zM) ?? layerAt(zM).resistivity;

  function meanBetween(topZM: number, baseZM: number, valueOf: (resistivity: number) => number): number {
    const within = edgesZM.filter((zM) => zM > topZM && zM < baseZM);
    let integral = 0;
    for (const [upperZM, lowerZM] of pairs([topZM, ...within, baseZM])) {
      integral += (lowerZM - upperZM) * valueOf(resistivityAt((upperZM + lowerZM) / 2));
    }
    return integral / (baseZM - topZM);
  }
  return { resistivityAt, meanBetween };
}
