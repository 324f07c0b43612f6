/**
 * A random earth for a member's prior model (randomise-then-optimise: Blatter, Morzfeld, Key and Constable 2022, GJI 231,
 * 1057). Its features grow with depth, as those that the data can resolve do. It does not depend on the mesh.
 */
import { randomNormal } from 'd3-random';
import { range } from '../../numerics/arrays';
import { randomNamed } from '../../numerics/random';
import { sum } from '../../numerics/statistics';
import type { CellCentre } from '../parameters';

/** Independent maps lie at depths that are this factor apart, and the earth passes smoothly from one to the next. */
const DEPTH_STEP = 2.5;

/** A map's features are this many station spacings wide, and this many of its depths more. */
const WIDTH = { spacings: 1.5, depths: 1.5 };

/** So many waves make a map all but Gaussian. */
const N_WAVES = 12;

const LEAST_DEPTH_M = 0.1;

type RandomMap = (centre: CellCentre) => number;

/** Of variance 1. */
function randomMap(name: string, widthM: number): RandomMap {
  const random = randomNamed(name);
  const wavenumber = randomNormal.source(random)(0, 1 / widthM);
  const waves = range(N_WAVES).map(() => ({ x: wavenumber(), y: wavenumber(), phase: 2 * Math.PI * random() }));
  return ({ xM, yM }) => Math.sqrt(2 / N_WAVES) * sum(waves, ({ x, y, phase }) => Math.cos(x * xM + y * yM + phase));
}

/** Gives its value at any place. That has a mean of 0 and a variance of 1. */
export function drawEarth(name: string, spacingM: number): (centre: CellCentre) => number {
  const maps = new Map<number, RandomMap>();
  function mapAt(level: number): RandomMap {
    const widthM = WIDTH.spacings * spacingM + WIDTH.depths * DEPTH_STEP ** level;
    if (!maps.has(level)) maps.set(level, randomMap(`${name} level ${level}`, widthM));
    return maps.get(level)!;
  }
  // Otherwise all earths would have their extremes at the same depths.
  const offset = randomNamed(name)();
  return (centre) => {
    const level = offset + Math.log(Math.max(LEAST_DEPTH_M, centre.depthM)) / Math.log(DEPTH_STEP);
    const upper = Math.floor(level);
    const angle = (Math.PI / 2) * (level - upper);
    return Math.cos(angle) * mapAt(upper)(centre) + Math.sin(angle) * mapAt(upper + 1)(centre);
  };
}
