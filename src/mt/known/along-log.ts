/** A borehole's log beside the model that it passes through. */
import type { Inversion } from '../model/inversion';
import { valueBelowGround } from '../model/model';
import type { Borehole } from '../views/overlays';
import { stretchesOf } from './log-verdicts';
import { meanLog10Rho, middleM, placeLog, type LogSample } from './logs';
import { placesIn } from './places';

/** Its depths are below the ground, and its resistivities are those of its mean conductivity. */
export interface LogStretch {
  topM: number;
  baseM: number;
  loggedOhmM: number;
  modelledOhmM: number;
}

/**
 * In stretches that grow with depth, as what MT resolves does. There are none for a hole that has no resistivities, or is
 * over a station spacing from a section or three from a volume's stations.
 */
export function modelAlongLog(inversion: Inversion, hole: Borehole): LogStretch[] {
  const modelAt = (sample: LogSample) => valueBelowGround(inversion.model, sample.xM, sample.yM, middleM(sample));
  const { samples = [] } = placeLog(hole, placesIn(inversion)) ?? {};
  return stretchesOf(samples.filter((sample) => modelAt(sample) !== null)).map((stretch) => ({
    topM: stretch[0]!.topM,
    baseM: stretch.at(-1)!.baseM,
    loggedOhmM: 10 ** meanLog10Rho(stretch),
    modelledOhmM: 10 ** meanLog10Rho(stretch, (sample) => modelAt(sample)!),
  }));
}
