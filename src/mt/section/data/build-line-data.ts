import { DataError } from '../../data-error';
import { note, applicable, type Finding } from '../../finding';
import { layoutOf, type PlacedStation } from '../../geometry/layout';
import { offsetAlongM } from '../../geometry/map-points';
import { curveData, type CurveFloors } from '../../inversion/data';
import { misalignmentFinding, noDataFinding, unplacedFinding } from '../../inversion/left-out';
import type { ErrorFloors } from '../../model/inversion';
import { sectionLine } from '../../model/placement';
import { roundToTenth } from '../../numerics/rounding';
import { median } from '../../numerics/statistics';
import { commonFrequencies, frequencyIndex } from '../../survey/frequencies';
import { meshElevationM, namesOf, type Station, type Survey } from '../../survey/station';
import { inFirstQuadrant, soundingCurve, type SoundingPoint } from '../../tensor/impedance';
import { strayPhases } from '../../tensor/quadrant';
import { withoutRepeats } from '../../tensor/repeats';
import { alignTo, type Alignment } from '../../tensor/rotation';
import { usualSpacingM, LINE_MODES, type LineDatum, type LineData, type LineMode, type LineStation } from './line-data';
import { sectionAxes } from './section-axes';

export interface LineDataOptions {
  strike?: number;
  modes: readonly LineMode[];
  /** A fraction of the resistivity. */
  errorFloorRho: number;
  errorFloorPhaseDeg: number;
  errorFloorTipper: number;
  /** Each takes the place of the floor above for one mode. */
  errorFloorRhoTe?: number;
  errorFloorRhoTm?: number;
  errorFloorPhaseTeDeg?: number;
  errorFloorPhaseTmDeg?: number;
  /** Whether the solver can take phases that leave their quadrant smoothly: it needs a sea, or allowances, for them. */
  keepsAnomalousPhases?: boolean;
}

/** Offsets are rounded to 0.1 m. This leaves room for a few mesh cells between any two stations. */
const MIN_SEPARATION_M = 0.4;

/** A few stray values: no more periods than this, and under this share of the line's usual number. Judgements. */
const STRAY = { maxPeriods: 5, maxShare: 0.25 };

/** A station in strike axes, projected onto the profile. */
interface ProjectedStation extends LineStation, Alignment {
  /** At its own frequencies. */
  measurements: LineDatum[];
}

function floorsOfMode(mode: 'te' | 'tm', options: LineDataOptions): CurveFloors {
  const isTe = mode === 'te';
  return {
    rho: (isTe ? options.errorFloorRhoTe : options.errorFloorRhoTm) ?? options.errorFloorRho,
    phaseDeg: (isTe ? options.errorFloorPhaseTeDeg : options.errorFloorPhaseTmDeg) ?? options.errorFloorPhaseDeg,
  };
}

function floorsOf(data: readonly LineDatum[], options: LineDataOptions): ErrorFloors {
  const types = new Set(data.map(({ component }) => component));
  return {
    ...(types.has('te_rho') && { te: floorsOfMode('te', options) }),
    ...(types.has('tm_rho') && { tm: floorsOfMode('tm', options) }),
    ...(types.has('tipper_re') && { tipper: options.errorFloorTipper }),
  };
}

function modeData(station: Station, mode: 'te' | 'tm', options: LineDataOptions): LineDatum[] {
  const component = mode === 'te' ? 'xy' : 'yx';
  const strays = strayPhases(station, component);
  const isUsable = (point: SoundingPoint) =>
    options.keepsAnomalousPhases ? !strays.has(point.index) : inFirstQuadrant(point);
  const curve = soundingCurve(station, component).filter(isUsable);
  return curveData(station.name, mode, curve, floorsOfMode(mode, options));
}

function tipperData({ name: station, frequencies, values, errors }: Station, errorFloor: number): LineDatum[] {
  return frequencies.flatMap((frequency, index): LineDatum[] => {
    const tipper = values.ty[index];
    if (!tipper) return [];
    const error = Math.max(errors.ty[index] ?? 0, errorFloor);
    return [
      { station, frequency, component: 'tipper_re', observed: tipper[0], error },
      { station, frequency, component: 'tipper_im', observed: tipper[1], error },
    ];
  });
}

function projectStation(point: PlacedStation, strikeDeg: number, options: LineDataOptions): ProjectedStation {
  const { station, misalignmentDeg } = alignTo(withoutRepeats(point.station), strikeDeg);
  const modes = LINE_MODES.filter((mode) => options.modes.includes(mode));
  const measurements = modes.flatMap((mode) =>
    mode === 'tipper' ? tipperData(station, options.errorFloorTipper) : modeData(station, mode, options),
  );
  return {
    name: station.name,
    offsetM: roundToTenth(offsetAlongM(point, strikeDeg + 90)),
    elevationM: meshElevationM(station),
    station,
    misalignmentDeg,
    measurements,
  };
}

/** Too little of their curves is left to tell signal from noise, or a static shift from the ground. */
function withStrayValues(stations: readonly ProjectedStation[]): ProjectedStation[] {
  const counts = stations.map(({ measurements }) => new Set(measurements.map(({ frequency }) => frequency)).size);
  const usualCount = median(counts);
  return stations.filter((_, i) => counts[i]! <= STRAY.maxPeriods && counts[i]! < STRAY.maxShare * usualCount);
}

/** The frequencies that have a datum, falling, with those that differ only by rounding merged. */
function lineFrequencies(stations: readonly ProjectedStation[]): number[] {
  const common = commonFrequencies(stations.map(({ station }) => station)).map(({ frequency }) => frequency);
  const measured = new Set(stations.flatMap(({ measurements }) => measurements.map(({ frequency }) => frequency)));
  const merged = new Set([...measured].map((frequency) => common[frequencyIndex(common, frequency)]!));
  return [...merged].sort((a, b) => b - a);
}

/** One station's data, by falling frequency. Of two that round to one of the survey's, the first is used, as in 3-D. */
function stationData(measured: readonly LineDatum[], frequencies: readonly number[]): LineDatum[] {
  const unique = new Map<string, LineDatum>();
  for (const datum of measured) {
    const frequency = frequencies[frequencyIndex(frequencies, datum.frequency)]!;
    const key = `${frequency} ${datum.component}`;
    if (!unique.has(key)) unique.set(key, { ...datum, frequency });
  }
  return [...unique.values()].sort((a, b) => b.frequency - a.frequency);
}

/** A twentieth of the usual station spacing, to 0.1 m. A judgement. */
function minSeparationM(offsetsM: readonly number[]): number {
  return Math.max(MIN_SEPARATION_M, roundToTenth(usualSpacingM(offsetsM) / 20));
}

/** Moves apart stations that project onto one place, so that each gets a mesh node of its own. */
function separate(sorted: readonly LineStation[]): { stations: LineStation[]; moved: string[] } {
  const separationM = minSeparationM(sorted.map(({ offsetM }) => offsetM));
  const stations: LineStation[] = [];
  const moved: string[] = [];
  for (const { name, offsetM, elevationM } of sorted) {
    const earliestM = (stations.at(-1)?.offsetM ?? -Infinity) + separationM;
    if (offsetM >= earliestM) {
      stations.push({ name, offsetM, elevationM });
    } else {
      stations.push({ name, offsetM: roundToTenth(earliestM), elevationM });
      moved.push(name);
    }
  }
  return { stations, moved };
}

/** Rotates to strike and projects along it. TE is Zxy (E along strike), and TM is Zyx. */
export function buildLineData(survey: Survey, options: LineDataOptions): { lineData: LineData; findings: Finding[] } {
  const layout = layoutOf(survey);
  const { strikeDeg, findings: axesFindings } = sectionAxes(survey, layout, options.strike);
  const projected = layout.placed.map((point) => projectStation(point, strikeDeg, options));
  const sorted = projected.toSorted((a, b) => a.offsetM - b.offsetM);
  const measured = sorted.filter(({ measurements }) => measurements.length > 0);
  const strays = withStrayValues(measured);
  const withData = measured.filter((station) => !strays.includes(station));
  const withoutData = sorted.filter(({ measurements }) => measurements.length === 0);
  if (withData.length < 2) {
    throw new DataError(
      `A 2-D deck needs two stations with a position and ${options.modes.join(' or ')} data, and there are ${withData.length}.`,
      layout.unplaced.length > 0
        ? 'Give positions with load.coordinates.'
        : 'Check the modes, the period range, and what QC masked.',
    );
  }

  const frequencies = lineFrequencies(withData);
  const data = withData.flatMap(({ measurements }) => stationData(measurements, frequencies));
  const { stations, moved } = separate(withData);
  const findings = applicable([
    ...axesFindings,
    unplacedFinding(layout.unplaced),
    misalignmentFinding(projected, 'strike'),
    noDataFinding(withoutData),
    note('too_few_values', 'Left out, having only a few stray values: {stations}.', { stations: namesOf(strays) }),
    note('stations_moved', 'Moved by a fraction of the station spacing, to a mesh node of their own: {stations}.', {
      stations: moved,
    }),
  ]);
  const line = sectionLine(layout, strikeDeg);
  const errorFloors = floorsOf(data, options);
  return { lineData: { strikeDeg, origin: layout.centre, line, stations, frequencies, data, errorFloors }, findings };
}
