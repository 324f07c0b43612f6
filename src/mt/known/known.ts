/** All that the user knows of the ground, placed in one model. */
import { isPresent } from '../numerics/arrays';
import { namesOf } from '../survey/station';
import type { Overlays } from '../views/overlays';
import { isFollowed, judgeLog, type LogVerdict, type SeenModel } from './log-verdicts';
import { placeLog, type PlacedLog } from './logs';
import type { Places } from './places';
import { placeSurface, type PlacedSurface } from './surfaces';

export interface Known {
  logs: PlacedLog[];
  surfaces: PlacedSurface[];
}

/** Of the boreholes and the horizons that are within reach. */
export interface Verdicts {
  logs: LogVerdict[];
  /** Those that were used. */
  horizons: string[];
  /** Those at which the soundings allow no boundary. */
  oddHorizons: string[];
}

/** What is to be used, and what became of all. */
export interface Checked {
  known: Known;
  verdicts: Verdicts;
}

export const NO_OVERLAYS: Overlays = { boreholes: [], horizons: [] };

export function placeKnown({ boreholes, horizons }: Overlays, places: Places): Known {
  return {
    logs: boreholes.map((hole) => placeLog(hole, places)).filter(isPresent),
    surfaces: horizons.map((horizon) => placeSurface(horizon, places)).filter(isPresent),
  };
}

export const isNothing = ({ logs, surfaces }: Known): boolean => logs.length + surfaces.length === 0;

/** Leaves out the logs that are at odds with the soundings. */
export function checked({ logs, surfaces }: Known, model: SeenModel): Checked {
  const verdicts = logs.map((log) => judgeLog(log, model));
  return {
    known: { logs: logs.filter((_, i) => verdicts[i]!.used), surfaces },
    verdicts: { logs: verdicts, horizons: surfaces.map(({ name }) => name), oddHorizons: [] },
  };
}

/** With some of what was to be used found to be at odds after all. */
export function without({ known, verdicts }: Checked, odd: Partial<Known>): Checked {
  const [oddLogs, oddHorizons] = [namesOf(odd.logs ?? []), namesOf(odd.surfaces ?? [])];
  const surfaces = known.surfaces.filter(({ name }) => !oddHorizons.includes(name));
  return {
    known: { logs: known.logs.filter(({ name }) => !oddLogs.includes(name)), surfaces },
    verdicts: {
      logs: verdicts.logs.map((log) => ({ ...log, used: log.used && !oddLogs.includes(log.borehole) })),
      horizons: namesOf(surfaces),
      oddHorizons: [...verdicts.oddHorizons, ...oddHorizons],
    },
  };
}

/** Those that the soundings keep a model from, though it was drawn to them. */
export const unfollowedLogs = ({ logs }: Known, model: SeenModel) => logs.filter((log) => !isFollowed(log, model));
