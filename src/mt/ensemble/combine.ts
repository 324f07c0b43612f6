/** What the members say of each cell, and how deep their data rather than their references decide it. */
import { deviation, least } from 'd3-array';
import { depthLimitOf, investigationDepthsM, type DepthLimit } from '../interpretation/resolved-region';
import { gridShape, groundDepthM, valueAt, type Grid } from '../model/grid';
import type { Inversion, ModelStation } from '../model/inversion';
import { levelErrorOf } from './level';
import { gridOf, levelModel } from '../model/model';
import { range } from '../numerics/arrays';
import { cellAt, midpoints } from '../numerics/cells';
import { significant } from '../numerics/rounding';
import { mean, median, sum } from '../numerics/statistics';
import type { EnsembleMember } from './members';
import type { Scatter } from './ranges';

export interface StationDepths {
  station: string;
  offsetM: number;
  xM: number;
  yM: number;
  /** From here down the model follows its reference. Null if it never does, or if there is no index. */
  byReferencesM: number | null;
  /** The median of the members' own depths of investigation. */
  bySensitivityM: number;
}

export interface Ensemble {
  /** It has no fit, since no member is the median. Its stations have the lesser of their two depths, within what the survey supports. */
  median: Inversion;
  scatter: Scatter;
  /** The share of a change in the reference that the model follows. */
  referenceIndex: Grid | null;
  /** Present where that is null, since it would show only the members' scatter. */
  whyNoIndex?: 'references_too_close' | 'references_not_followed';
  depths: StationDepths[];
  depthLimitedBy: DepthLimit;
}

/** Above this index the reference decides a cell. Values from 0.1 to 0.2 are usual. */
export const INDEX_LIMIT = 0.2;

/**
 * The index's standard error is the scatter that resampling causes, over the root sum of squares of the references about
 * their mean. With less than this of the second, in decades, a scatter of 0.04 makes it over half the limit.
 */
const MIN_REFERENCE_LEVERAGE = 0.4;

function cellByCell(members: readonly EnsembleMember[], statistic: (values: number[]) => number): Grid {
  const grids = members.map(({ model }) => gridOf(model));
  const values = grids[0]!.values.map((value, cell) =>
    Number.isNaN(value) ? NaN : statistic(grids.map((grid) => grid.values[cell]!)),
  );
  return { ...grids[0]!, values };
}

/**
 * The index of Oldenburg and Li (1999, Geophysics 64, 403) is the difference of two models over that of their references.
 * For more than two, that is the least-squares slope of the model against the reference. A random earth would blur it.
 */
function referenceIndexOf(all: readonly EnsembleMember[]): Grid | null {
  const members = all.filter(({ member }) => !member.randomEarth);
  const offsets = members.map(({ member }) => member.referenceOffsetLog10);
  const centre = mean(offsets);
  const centred = offsets.map((offset) => offset - centre);
  const squares = sum(centred, (offset) => offset ** 2);
  if (Math.sqrt(squares) < MIN_REFERENCE_LEVERAGE) return null;
  return cellByCell(members, (values) => sum(values, (value, i) => value * centred[i]!) / squares);
}

/** Where the index passes the limit for good. It may do so higher up too, inside a resistor that the data see through. */
function depthOfLimitM(index: Grid, { xM, yM }: ModelStation): number | null {
  const ix = cellAt(index.xEdgesM, xM);
  const iy = cellAt(index.yEdgesM, yM);
  const values = range(gridShape(index).nz).map((iz) => valueAt(index, ix, iy, iz));
  const lastSeen = values.findLastIndex((value) => value !== null && value < INDEX_LIMIT);
  if (lastSeen < 0) return 0;
  if (lastSeen === values.length - 1) return null;
  const centresM = midpoints(index.zEdgesM);
  const share = (INDEX_LIMIT - values[lastSeen]!) / (values[lastSeen + 1]! - values[lastSeen]!);
  const zM = centresM[lastSeen]! + share * (centresM[lastSeen + 1]! - centresM[lastSeen]!);
  return significant(zM - groundDepthM(index, ix, iy), 3);
}

/** An inversion that stalls has all but dropped its smoothing, and the pull with it. Its index is low where no data see. */
function usableIndexOf(members: readonly EnsembleMember[]): Pick<Ensemble, 'referenceIndex' | 'whyNoIndex'> {
  const referenceIndex = referenceIndexOf(members);
  if (!referenceIndex) return { referenceIndex, whyNoIndex: 'references_too_close' };
  const { stations } = members[0]!;
  const unlimited = stations.filter((station) => depthOfLimitM(referenceIndex, station) === null);
  if (unlimited.length > stations.length / 2) return { referenceIndex: null, whyNoIndex: 'references_not_followed' };
  return { referenceIndex };
}

/** It takes two members or more. */
export function combineMembers(members: readonly EnsembleMember[]): Ensemble {
  const { solver, strikeDeg, stations, placement, meshPlacement } = members[0]!;
  const { referenceIndex, whyNoIndex } = usableIndexOf(members);
  const depths = stations.map((station, i) => ({
    station: station.name,
    offsetM: station.yM,
    xM: station.xM,
    yM: station.yM,
    byReferencesM: referenceIndex && depthOfLimitM(referenceIndex, station),
    bySensitivityM: significant(median(members.map((member) => member.stations[i]!.depthOfInvestigationM!)), 3),
  }));
  const byData = stations.map((station, i) => {
    const { byReferencesM, bySensitivityM } = depths[i]!;
    return { ...station, depthOfInvestigationM: Math.min(byReferencesM ?? Infinity, bySensitivityM) };
  });
  // What a source supports follows from the data, which the median lacks.
  const withData = { ...members[0]!, stations: byData };
  const supportedM = investigationDepthsM(withData);
  const withDepths = stations.map((station, i) => ({ ...station, depthOfInvestigationM: supportedM[i]! }));
  const { kind, seaLevelZM } = members[0]!.model;
  const model = { ...levelModel(kind, cellByCell(members, median)), seaLevelZM };
  // A log that some members found at odds with the data narrows no range.
  const logged = least(members, (member) => member.logged?.length ?? 0)!.logged;
  return {
    median: {
      solver,
      strikeDeg,
      model,
      stations: withDepths,
      fit: [],
      history: [],
      placement,
      meshPlacement,
      logged,
      holes: members[0]!.holes,
    },
    scatter: {
      deviation: cellByCell(members, (values) => deviation(values)!),
      levelError: median(members.map(levelErrorOf)),
      rms: median(members.map(({ member }) => member.comparableRms)),
    },
    referenceIndex,
    whyNoIndex,
    depths,
    depthLimitedBy: depthLimitOf(withData),
  };
}
