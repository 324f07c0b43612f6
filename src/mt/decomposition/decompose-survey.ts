/** The decomposition of a whole survey: its strike, each station's distortion, and where the model fails. */
import { layoutOf } from '../geometry/layout';
import { significant } from '../numerics/rounding';
import { inPeriodRange, limitToPeriods, type PeriodRange } from '../survey/frequencies';
import { editableCopy, hasImpedance, type Station, type Survey } from '../survey/station';
import { DEFAULT_DIMENSIONALITY_LIMITS, surveyDimensionality } from '../tensor/dimensionality';
import { phaseTensors } from '../tensor/phase-tensor';
import {
  acrossLineDeg,
  isWellDetermined,
  rulesOutAxis,
  settleAmbiguity,
  SIGMAS_FOR_95_PERCENT,
  surveyStrike,
  type FoundStrike,
} from '../tensor/strike';
import { TWIST_AND_SHEAR } from './angle-fit';
import { commonStrike } from './common-strike';
import type { Angles } from './groom-bailey';
import { overallRms, tensorMisfits, type TensorMisfit } from './misfit';
import { fitEachPeriod, type PeriodFit } from './period-fit';
import { regionalStation, type MaskedValue } from './regional-station';
import { fitStation, withStrikeError, type Omission, type StationFit } from './station-fit';
import { weightedTensors, type WeightedTensor } from './weighted-tensor';

export interface DecompositionOptions {
  strike?: number;
  /** The band to fit. The distortion is removed at every period. */
  periodRange?: PeriodRange;
  /** A fraction of the tensor's size. */
  errorFloor: number;
}

/** One complete tensor: how the station's angles fit it, and the angles that it has by itself. */
export interface DecomposedPeriod extends TensorMisfit, PeriodFit {
  isInBand: boolean;
}

export interface DecomposedStation {
  name: string;
  twistDeg: number;
  shearDeg: number;
  twistErrorDeg: number;
  shearErrorDeg: number;
  /** Over the band. */
  rms: number;
  periods: DecomposedPeriod[];
  masked: MaskedValue[];
}

export interface Decomposition extends FoundStrike {
  /** The given strike, or else the data's, or else the normal to the line. */
  axesDeg: number;
  /** Whether the data rule out the given strike, and its normal too, which would fit as well. */
  axesAreRuledOut: boolean;
  /** Whether the errors are so large that 3-D data would fit too. */
  isTooNoisyToTest: boolean;
  stations: DecomposedStation[];
  omitted: { station: string; reason: Omission }[];
  /** Every station, in the order given. One that is omitted is as it was measured. */
  regional: Station[];
}

interface Site {
  station: Station;
  tensors: WeightedTensor[];
  /** The complete tensors in the band. */
  fitted: WeightedTensor[];
}

/** The strike is rounded before it is used, so that a later step that is given it finds the data exactly in its axes. */
const STRIKE_DIGITS = 5;

const NO_STRIKE: FoundStrike = { strike: null, uncertaintyDeg: null };

function siteOf(station: Station, { periodRange, errorFloor }: DecompositionOptions): Site {
  const tensors = weightedTensors(station, errorFloor);
  const isInBand = ({ frequency }: WeightedTensor) => !periodRange || inPeriodRange(frequency, periodRange);
  return { station, tensors, fitted: tensors.filter((tensor) => tensor.isComplete && isInBand(tensor)) };
}

/**
 * Over a 1-D earth every strike fits equally, and a search would still end somewhere. So the phase tensors, which
 * distortion does not affect, must have a common axis first. Stations of noise or with crossed wires have no vote.
 */
function findStrike(inBand: Survey, sites: readonly Site[]): FoundStrike {
  const ofPhases = surveyStrike(inBand);
  if (!ofPhases) return NO_STRIKE;
  if (!isWellDetermined(ofPhases)) return { strike: null, uncertaintyDeg: ofPhases.uncertaintyDeg };
  const voters = sites
    .map(({ fitted }) => fitted)
    .filter((fitted) => typeof fitStation(fitted, ofPhases.axisDeg) !== 'string');
  if (voters.length === 0) return NO_STRIKE;

  const { axisDeg, uncertaintyDeg } = commonStrike(voters);
  if (!isWellDetermined({ uncertaintyDeg })) return { strike: null, uncertaintyDeg };
  const { strikeDeg, settledBy } = settleAmbiguity(inBand, axisDeg);
  return { strike: { strikeDeg: significant(strikeDeg, STRIKE_DIGITS), uncertaintyDeg, settledBy }, uncertaintyDeg };
}

function periodsOf({ station, tensors, fitted }: Site, angles: Angles): DecomposedPeriod[] {
  const complete = tensors.filter(({ isComplete }) => isComplete);
  const inBand = new Set(fitted);
  const misfits = tensorMisfits(complete, angles);
  const ownFits = fitEachPeriod(station, complete, angles.strikeDeg);
  return complete.map((tensor, i) => ({ ...misfits[i]!, ...ownFits[i]!, isInBand: inBand.has(tensor) }));
}

function decomposeSite(site: Site, fit: StationFit): { decomposed: DecomposedStation; regional: Station } {
  const { angles, twistErrorDeg, shearErrorDeg } = fit;
  const { twistDeg, shearDeg } = angles;
  const periods = periodsOf(site, angles);
  const inBand = periods.filter(({ isInBand }) => isInBand);
  const rms = overallRms(inBand, TWIST_AND_SHEAR.length);
  const { regional, masked } = regionalStation(site.station, site.tensors, angles, periods);
  const { name } = site.station;
  return { decomposed: { name, twistDeg, shearDeg, twistErrorDeg, shearErrorDeg, rms, periods, masked }, regional };
}

type Axes = FoundStrike & Pick<Decomposition, 'axesDeg'>;

function axesOf(survey: Survey, sites: readonly Site[], { strike, periodRange }: DecompositionOptions): Axes {
  const found = findStrike(limitToPeriods(survey, periodRange), sites);
  return { ...found, axesDeg: strike ?? found.strike?.strikeDeg ?? acrossLineDeg(layoutOf(survey)) };
}

/** Just the strike that `decomposeSurvey` finds, and the axes that it takes. */
export function decompositionAxes(survey: Survey, options: DecompositionOptions): Axes {
  const sites = survey.map((station) => siteOf(station, options));
  return axesOf(survey, sites, options);
}

/** One station's angles at a given strike. Null for a station that `decomposeSurvey` leaves as it was measured. */
export function anglesAt(station: Station, options: DecompositionOptions & { strike: number }): Angles | null {
  const fit = fitStation(siteOf(station, options).fitted, options.strike);
  return typeof fit === 'string' ? null : fit.angles;
}

/** What `decomposeSurvey` makes of a station that has these angles. */
export function withoutDistortion(station: Station, angles: Angles, { errorFloor }: DecompositionOptions): Station {
  const tensors = weightedTensors(station, errorFloor);
  const complete = tensors.filter(({ isComplete }) => isComplete);
  return regionalStation(station, tensors, angles, tensorMisfits(complete, angles)).regional;
}

export function decomposeSurvey(survey: Survey, options: DecompositionOptions): Decomposition {
  const sites = survey.map((station) => siteOf(station, options));
  const inBand = limitToPeriods(survey, options.periodRange);
  const { axesDeg, ...finding } = axesOf(survey, sites, options);
  const { overall } = surveyDimensionality(inBand.flatMap(phaseTensors), DEFAULT_DIMENSIONALITY_LIMITS);
  const { strike } = finding;
  const axesAreRuledOut = strike !== null && rulesOutAxis(strike, axesDeg);
  // Axes that are given or assumed have no error.
  const strikeErrorDeg = strike && options.strike === undefined ? strike.uncertaintyDeg / SIGMAS_FOR_95_PERCENT : 0;

  const result: Decomposition = {
    ...finding,
    axesDeg,
    axesAreRuledOut,
    isTooNoisyToTest: overall === 'undetermined',
    stations: [],
    omitted: [],
    regional: [],
  };
  for (const site of sites) {
    const { station, fitted } = site;
    const outcome = fitStation(fitted, axesDeg);
    if (!hasImpedance(station)) {
      result.regional.push(station);
    } else if (typeof outcome === 'string') {
      result.omitted.push({ station: station.name, reason: outcome });
      result.regional.push(editableCopy(station, 'Twist and shear were NOT removed.'));
    } else {
      const { decomposed, regional } = decomposeSite(site, withStrikeError(outcome, fitted, strikeErrorDeg));
      result.stations.push(decomposed);
      result.regional.push(regional);
    }
  }
  return result;
}
