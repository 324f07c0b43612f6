/**
 * Near a transmitter resistivity rises as 1/f and the phase falls to 0 (Zonge and Hughes 1991, Electromagnetic Methods
 * in Applied Geophysics 2, 713). Once a sounding is in the near field, so are all its lower frequencies.
 */
import { median } from '../../numerics/statistics';
import { FREQUENCY_TOLERANCE } from '../../survey/frequencies';
import { COMPONENTS, type Station } from '../../survey/station';
import type { SoundingPoint } from '../../tensor/impedance';
import { resistivitySlopes } from '../curve-shape';
import { hertz, type Flag, type FlagReason } from '../flag';
import { hasLowPhase, LOW_PHASE_DEG } from './cultural-noise';
import { withNeighbours, type Sounding } from './soundings';

/** In the near field the slope d log ρ / d log T is 1 and the phase is 0°. How near to that counts is a judgement. */
const NEAR_FIELD = {
  minSlope: 0.6,
  minPoints: 3,
  /** A phase further below 0° than this is noise, and cannot start the near field. */
  minPhaseDeg: -10,
};

/**
 * Either of these marks the far field or the transition's notch. They are far from the near field's values, because
 * layering makes its slope sag to about a half, and its phase swell to about 20°, without ending it. Judgements.
 */
const FAR_FIELD = {
  maxSlope: 0.3,
  minPhaseDeg: 30,
  /** This many of the lowest frequencies, which are the noisiest, cannot end the near field. */
  noisyTail: 3,
  /** Nor can a value with a larger relative error. */
  maxError: 0.3,
};

/** The narrowest window, so that the onset is not smeared. */
const SLOPE_HALF_WINDOW = 1;

/** The transition zone is taken to reach an octave above the near field, with room for rounding. A judgement. */
const TRANSITION_RATIO = 2.1;

/** The highest frequency of a curve's near field, or 0 if it has none. */
function nearFieldOnsetHz(curve: readonly SoundingPoint[]): number {
  if (curve.length < NEAR_FIELD.minPoints) return 0;
  const slopes = resistivitySlopes(curve, SLOPE_HALF_WINDOW);
  function isFar(point: SoundingPoint, k: number): boolean {
    if ((point.relativeError ?? 0) > FAR_FIELD.maxError) return false;
    return slopes[k]! < FAR_FIELD.maxSlope || point.phaseDeg > FAR_FIELD.minPhaseDeg;
  }
  const isNear = (point: SoundingPoint, k: number) =>
    slopes[k]! > NEAR_FIELD.minSlope && point.phaseDeg > NEAR_FIELD.minPhaseDeg && hasLowPhase(point);

  const lastFar = curve.slice(0, -FAR_FIELD.noisyTail).findLastIndex(isFar);
  const start = curve.findIndex((point, k) => k > lastFar && isNear(point, k));
  if (start < 0) return 0;

  const candidates = curve.slice(start);
  const isLong = candidates.length >= NEAR_FIELD.minPoints;
  const isSteep = median(slopes.slice(start)) > NEAR_FIELD.minSlope;
  const hasLowPhases = median(candidates.map(({ phaseDeg }) => phaseDeg)) < LOW_PHASE_DEG.highest;
  return isLong && isSteep && hasLowPhases ? curve[start]!.frequency : 0;
}

/** The highest frequency that most of a neighbourhood reaches. */
function majorityHz(aroundHz: readonly number[]): number {
  const falling = aroundHz.toSorted((a, b) => b - a);
  return falling[Math.floor(falling.length / 2)]!;
}

/**
 * The onset that most of a neighbourhood reaches, since its stations share a transmitter. A station's own onset holds
 * where it is higher, as far as one more station bears it out. `aroundHz` includes the station's own.
 */
function agreedOnsetHz(ownHz: number, aroundHz: readonly number[]): number {
  const falling = aroundHz.toSorted((a, b) => b - a);
  const secondedHz = Math.min(ownHz, falling[1] ?? ownHz);
  return Math.max(majorityHz(aroundHz), secondedHz);
}

const isAtOrBelow = (frequency: number, limitHz: number): boolean => frequency <= limitHz * (1 + FREQUENCY_TOLERANCE);

/** The highest frequency of each zone of a station; 0 where it has no such zone. */
interface Zones {
  station: Station;
  nearFieldHz: number;
  transitionHz: number;
  /** The near field of this station alone, or of most of the survey. */
  suspectHz: number;
  evidence: string;
}

/**
 * The transition takes in the octave above the cut. A conductor at depth can make a near field flatten again, so that
 * its onset is found too low. So the transition also reaches up to any low phase where a near field is suspected.
 */
function transitionTopHz({ curves }: Sounding, nearFieldHz: number, suspectHz: number): number {
  const lowPhasesHz = [...curves.xy, ...curves.yx].filter(hasLowPhase).map(({ frequency }) => frequency);
  const suspectedHz = lowPhasesHz.filter((frequency) => isAtOrBelow(frequency, TRANSITION_RATIO * suspectHz));
  return Math.max(TRANSITION_RATIO * nearFieldHz, ...suspectedHz);
}

const onsetText = (onsetHz: number): string => (onsetHz > 0 ? hertz(onsetHz) : 'none');

function zonesOf(sounding: Sounding, ownHz: number, aroundHz: readonly number[], surveyHz: number): Zones {
  const nearFieldHz = agreedOnsetHz(ownHz, aroundHz);
  const suspectHz = Math.max(ownHz, surveyHz);
  const transitionHz = transitionTopHz(sounding, nearFieldHz, suspectHz);
  const evidence =
    `onset of a 1/f rise with low phase: ${onsetText(ownHz)} here, ${onsetText(nearFieldHz)} agreed with the neighbours, ` +
    `${onsetText(surveyHz)} at the survey's median station`;
  return { station: sounding.station, nearFieldHz, transitionHz, suspectHz, evidence };
}

function reasonAt(frequency: number, zones: Zones): FlagReason | null {
  if (isAtOrBelow(frequency, zones.nearFieldHz)) return 'near_field';
  if (isAtOrBelow(frequency, zones.transitionHz)) return 'transition_zone';
  if (isAtOrBelow(frequency, zones.suspectHz)) return 'suspect_near_field';
  return null;
}

function flagsOf(zones: Zones): Flag[] {
  return zones.station.frequencies.flatMap((frequency, index) => {
    const reason = reasonAt(frequency, zones);
    if (!reason) return [];
    const extent = reason === 'transition_zone' ? `; the transition reaches ${hertz(zones.transitionHz)}` : '';
    const flag = {
      index,
      reason,
      evidence: zones.evidence + extent,
      ...(zones.station.transmitter && { isModelled: true }),
    };
    return COMPONENTS.map((component): Flag => ({ ...flag, component }));
  });
}

/** The near-field flags of each station. They take in every component, since all see the same source. */
export function controlledSourceFlags(soundings: readonly Sounding[]): [Station, Flag[]][] {
  const onsets = soundings.map((sounding) => {
    const { xy, yx } = sounding.curves;
    return { ...sounding, onsetHz: Math.max(nearFieldOnsetHz(xy), nearFieldOnsetHz(yx)) };
  });
  const surveyHz = median(onsets.map(({ onsetHz }) => onsetHz));
  const zones = withNeighbours(onsets).map(({ own, around }) => {
    const aroundHz = around.map(({ onsetHz }) => onsetHz);
    return zonesOf(own, own.onsetHz, aroundHz, surveyHz);
  });
  return withNeighbours(zones).map(({ own, around }) => {
    const sharedHz = majorityHz(around.map(({ transitionHz }) => transitionHz));
    return [own.station, flagsOf({ ...own, transitionHz: Math.max(own.transitionHz, sharedHz) })];
  });
}
