/** The flags for biased bands and cultural noise, from each station's curves and its neighbours'. */
import { MODES, namesOf, type Mode, type Station } from '../../survey/station';
import type { SoundingPoint } from '../../tensor/impedance';
import { isAtSea } from '../../tensor/quadrant';
import { degrees, ROW_OF, type Flag, type FlagReason } from '../flag';
import { audioDeadBand, excursions } from './biased-band';
import { hasLowPhase, steppedStretches, stretchesBelowZero, type SteppedStretch } from './cultural-noise';
import { withNeighbours, type Sounding } from './soundings';
import { despiked, type BandFault } from './steps';

/** A step into low phases is proof of a near field once this many other stations nearby share it. One may be chance. */
const MIN_WITNESSES = 2;

/** Two steps are the same if their frequencies lie within this factor: the width that a step may have. */
const SAME_STEP_RATIO = 2;

/** What one mode's curve shows alone. */
interface Examination {
  mode: Mode;
  curve: readonly SoundingPoint[];
  deadBand: BandFault[];
  offCurve: BandFault[];
  stepped: SteppedStretch[];
  belowZero: BandFault[];
}

interface ExaminedStation {
  station: Station;
  modes: Examination[];
}

function examine(mode: Mode, curve: readonly SoundingPoint[]): Examination {
  const { findings, isProven } = audioDeadBand(curve);
  const rest = despiked(curve.filter((point) => !findings.some(({ index }) => index === point.index)));
  return {
    mode,
    curve,
    deadBand: isProven ? findings : [],
    offCurve: isProven ? excursions(rest) : [...findings, ...excursions(rest)],
    stepped: steppedStretches(rest),
    belowZero: stretchesBelowZero(rest),
  };
}

/** The stations with a step into low phases, in either mode, whose frequency passes a test. */
function withStep(stations: readonly ExaminedStation[], test: (onsetHz: number) => boolean): Station[] {
  const hasStep = ({ stepped }: Examination) => stepped.some(({ onsetHz }) => test(onsetHz));
  return stations.filter(({ modes }) => modes.some(hasStep)).map(({ station }) => station);
}

function rowFlags(mode: Mode, reason: FlagReason, findings: readonly BandFault[]): Flag[] {
  return findings.flatMap(({ index, evidence }) =>
    ROW_OF[mode].map((component) => ({ index, component, reason, evidence: `${mode}: ${evidence}` })),
  );
}

function stretchFlags(mode: Mode, stretch: SteppedStretch, others: readonly ExaminedStation[]): Flag[] {
  const isSameStep = (onsetHz: number) => Math.abs(Math.log(onsetHz / stretch.onsetHz)) <= Math.log(SAME_STEP_RATIO);
  const witnesses = withStep(others, isSameStep);
  if (witnesses.length < MIN_WITNESSES) return rowFlags(mode, 'suspect_near_field', stretch.findings);
  const shared = `the same step is at ${namesOf(witnesses).join(', ')}`;
  const findings = stretch.findings.map(({ index, evidence }) => ({ index, evidence: `${evidence}; ${shared}` }));
  return rowFlags(mode, 'cultural_near_field', findings);
}

/** The low phases of a curve at frequencies that lie below such a step at several stations nearby. */
function belowNearbySteps(curve: readonly SoundingPoint[], around: readonly ExaminedStation[]): BandFault[] {
  return curve.filter(hasLowPhase).flatMap(({ index, frequency, phaseDeg }) => {
    const witnesses = withStep(around, (onsetHz) => frequency <= onsetHz);
    if (witnesses.length < MIN_WITNESSES) return [];
    const names = namesOf(witnesses).join(', ');
    return [{ index, evidence: `phase ${degrees(phaseDeg)}, below an impossible step into low phases at ${names}` }];
  });
}

function flagsAt(own: ExaminedStation, around: readonly ExaminedStation[]): Flag[] {
  const others = around.filter((other) => other !== own);
  return own.modes.flatMap(({ mode, curve, deadBand, offCurve, stepped, belowZero }) => [
    ...rowFlags(mode, 'dead_band', deadBand),
    ...rowFlags(mode, 'off_curve', offCurve),
    ...stepped.flatMap((stretch) => stretchFlags(mode, stretch, others)),
    ...rowFlags(mode, 'suspect_near_field', belowNearbySteps(curve, around)),
    // On the sea floor it is the coast that takes phases below 0°.
    ...rowFlags(mode, 'suspect_near_field', isAtSea(own.station) ? [] : belowZero),
  ]);
}

export function naturalSourceFlags(soundings: readonly Sounding[]): [Station, Flag[]][] {
  const examined = soundings.map(({ station, curves }) => {
    return { station, modes: MODES.map((mode) => examine(mode, curves[mode])) };
  });
  return withNeighbours(examined).map(({ own, around }) => [own.station, flagsAt(own, around)]);
}
