/** Gives each CSAMT station its transmitter: the user's, that of its file, or one at the distance that the near field tells of. */
import { DataError } from '../data-error';
import { layoutOf, type Layout } from '../geometry/layout';
import { findLines } from '../geometry/lines';
import { frameOfLayout } from '../geometry/map-frame';
import { distanceM, offsetAlongM, type MapPoint } from '../geometry/map-points';
import { localProjection } from '../geometry/projection';
import { groupBy } from '../numerics/arrays';
import { extent, median } from '../numerics/statistics';
import { findFlags, MASKED_BY_DEFAULT } from '../quality/check';
import { applyMasks, type Flag } from '../quality/flag';
import { flipDipoles, reversedModes } from '../quality/polarity';
import { distanceToWireM } from '../sources/wire';
import {
  hasFullTensor,
  hasImpedance,
  isInTransmittedBand,
  usedTransmitter,
  type Station,
  type Survey,
  type Wire,
} from '../survey/station';
import { soundingCurve } from '../tensor/impedance';
import { suitsSource } from '../tensor/quadrant';
import { estimateDistance, USUAL_WIRE_M, wireAbeam, type DistanceEstimate } from './distance';
import { dipoleAzimuthDeg, sourceModeOf } from './source-curve';

export type WireEnd = readonly [latitude: number, longitude: number] | { easting: number; northing: number };

export type GivenTransmitter = 'none' | { from: WireEnd; to: WireEnd } | { distanceM: number; lengthM?: number };

export interface LineEstimate extends DistanceEstimate {
  stations: string[];
  /** False where no layered earth fits at any distance. */
  isUsed: boolean;
}

/** No receiver works nearer to the wire than this, or hears it from further away. */
export const WIRE_DISTANCE_M = { least: 50, greatest: 100_000 };

export function isPlausible(wire: Wire): boolean {
  const toWireM = distanceToWireM(wire);
  return toWireM >= WIRE_DISTANCE_M.least && toWireM <= WIRE_DISTANCE_M.greatest;
}

export const relativeTo = (station: MapPoint, { from, to }: Wire): Wire => ({
  from: { northM: from.northM - station.northM, eastM: from.eastM - station.eastM },
  to: { northM: to.northM - station.northM, eastM: to.eastM - station.eastM },
});

function placeOfEnd(layout: Layout, end: WireEnd): MapPoint {
  if ('easting' in end) return frameOfLayout(layout).fromMap({ eastM: end.easting, northM: end.northing });
  if (layout.centre) return localProjection(layout.centre).toMap({ latitude: end[0], longitude: end[1] });
  throw new DataError(
    "The transmitter's ends are latitudes and longitudes, and the stations have none.",
    "Give the survey's projection with load.utmZone, or each end as {easting: E, northing: N}.",
  );
}

type Wires = Map<Station, Wire>;

function wiresBetween(survey: Survey, ends: { from: WireEnd; to: WireEnd }): Wires {
  const layout = layoutOf(survey);
  if (layout.placed.length === 0) {
    throw new DataError(
      "The transmitter's ends are given, and the stations have no positions.",
      'Give them with load.coordinates, or give the transmitter as {distanceM: METRES}.',
    );
  }
  const wire = { from: placeOfEnd(layout, ends.from), to: placeOfEnd(layout, ends.to) };
  if (distanceM(wire.from, wire.to) < 1)
    throw new DataError("The transmitter's two ends are at one place.", 'Give the places of its two electrodes.');
  const wires = new Map(layout.placed.map((point) => [point.station, relativeTo(point, wire)]));
  for (const [{ name }, own] of wires) {
    if (isPlausible(own)) continue;
    throw new DataError(
      `The transmitter would be ${Math.round(distanceToWireM(own))} m from station ${name}, and must be ${WIRE_DISTANCE_M.least} m to ${WIRE_DISTANCE_M.greatest / 1000} km away.`,
      'Check its ends, and that the latitude comes first.',
    );
  }
  return wires;
}

/** Each station's distance from the middle of its line, along its own dipole. */
function offsetsOf(line: Survey): Map<Station, number> {
  const { placed, azimuthDeg } = layoutOf(line);
  const [firstM, lastM] = extent(placed.map((point) => offsetAlongM(point, azimuthDeg)));
  const known = placed.map((point) => [point.station, offsetAlongM(point, azimuthDeg) - (firstM + lastM) / 2] as const);
  return new Map([...line.map((station) => [station, 0] as const), ...known]);
}

function wiresAbeam(line: Survey, toWireM: number, lengthM = USUAL_WIRE_M): Wires {
  const wireOf = (station: Station, alongM: number) =>
    wireAbeam(toWireM, lengthM, alongM, dipoleAzimuthDeg(station, sourceModeOf(station)));
  return new Map([...offsetsOf(line)].map(([station, alongM]) => [station, wireOf(station, alongM)]));
}

/** Each line may have had a transmitter of its own. A file of several stations is one line. */
export function linesOf(survey: Survey): Station[][] {
  const byFile = [...groupBy(survey, ({ file }) => file).values()];
  if (byFile.every((stations) => stations.length > 1)) return byFile;
  const lines = findLines(layoutOf(survey)).map((line) => line.map(({ station }) => station));
  const onLines = new Set(lines.flat());
  return lines.length > 1
    ? [...lines, survey.filter((one) => !onLines.has(one))].filter((line) => line.length > 0)
    : [[...survey]];
}

const USUAL_CHECK = { outlierThreshold: 4, source: 'controlled', mask: MASKED_BY_DEFAULT } as const;

/** Beyond this median residual, in errors, no layered earth explains the line's typical curve. */
const MAX_MISFIT = 2;

/** Fewer frequencies tell no distance. */
const MIN_FREQUENCIES = 6;

const isNearField = ({ reason }: Flag): boolean => reason === 'near_field';

/** Null unless most of the stations show a near field. */
async function estimateFor(line: Survey): Promise<LineEstimate | null> {
  const checked = [...findFlags(line, USUAL_CHECK)];
  const onsetsHz = checked.map(({ station, found }) => station.frequencies[found.find(isNearField)?.index ?? -1] ?? 0);
  if (onsetsHz.filter(Boolean).length <= line.length / 2) return null;

  const curves = checked
    .map(({ station, found }) => {
      const sound = applyMasks(
        station,
        found.filter(({ reason }) => reason === 'junk_station'),
      );
      return soundingCurve(flipDipoles(sound, reversedModes(sound)), sourceModeOf(station)).filter(suitsSource);
    })
    .filter((curve) => curve.length >= MIN_FREQUENCIES);
  if (curves.length === 0) return null;
  const alongM = median([...offsetsOf(line).values()].map(Math.abs));
  const estimate = await estimateDistance(curves, { onsetHz: median(onsetsHz.filter(Boolean)), alongM });
  return { ...estimate, stations: line.map(({ name }) => name), isUsed: estimate.misfit <= MAX_MISFIT };
}

/** One wire cannot give a whole tensor. */
export const mayHaveWire = (station: Station): boolean => hasImpedance(station) && !hasFullTensor(station);

function givenWires(survey: Survey, given: Exclude<GivenTransmitter, 'none'>): Wires {
  const stations = survey.filter((station) => mayHaveWire(station) && isInTransmittedBand(station));
  if (stations.length === 0) {
    throw new DataError(
      'A transmitter is given, but every station has a whole impedance tensor or periods over 10 s, which one wire cannot give.',
      'Leave it out. The near field of tensor CSAMT is cut, with qc.source=controlled.',
    );
  }
  if ('from' in given) return wiresBetween(stations, given);
  return new Map(linesOf(stations).flatMap((line) => [...wiresAbeam(line, given.distanceM, given.lengthM)]));
}

export async function withTransmitters(
  survey: Survey,
  given?: GivenTransmitter,
): Promise<{ stations: Station[]; estimates: LineEstimate[] }> {
  if (given === 'none')
    return {
      stations: survey.map((one) => (one.transmitter ? { ...one, transmitter: undefined } : one)),
      estimates: [],
    };

  const wires: Wires = given ? givenWires(survey, given) : new Map<Station, Wire>();
  const unknown = survey.filter((one) => !given && !one.transmitter && mayHaveWire(one) && usedTransmitter(one));
  const estimates: LineEstimate[] = [];
  for (const line of unknown.length > 0 ? linesOf(unknown) : []) {
    const estimate = await estimateFor(line);
    if (estimate) estimates.push(estimate);
    if (estimate?.isUsed) for (const [station, wire] of wiresAbeam(line, estimate.distanceM)) wires.set(station, wire);
  }
  const stations = survey.map((station) => {
    const transmitter = wires.get(station);
    return transmitter
      ? { ...station, transmitter: { ...transmitter, isEstimated: !given }, controlledSource: true }
      : station;
  });
  return { stations, estimates };
}
