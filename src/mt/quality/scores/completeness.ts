import { isPresent } from '../../numerics/arrays';
import { abs } from '../../numerics/complex';
import { mean, populationDeviation, extent, median } from '../../numerics/statistics';
import { periodExtent } from '../../survey/frequencies';
import { hasImpedance, hasPosition, hasTipper, type Station, type Survey } from '../../survey/station';

export interface Completeness {
  station: string;
  hasZ: boolean;
  hasTipper: boolean;
  hasCoords: boolean;
  nFreq: number;
  tMinS: number;
  tMaxS: number;
  /** The mean of |Zxy| over its standard deviation across the band. */
  snrProxy: number | null;
  qcScore: number;
}

/** The parts of `qcScore`, which add up to 100. They are a convention. */
const POINTS = {
  impedance: 40,
  position: 20,
  perFrequency: 2,
  maxForFrequencies: 20,
  perUnitSnr: 3,
  maxForSnr: 10,
  tipper: 5,
  goodSnr: 5,
};

/** The `snrProxy` that earns `POINTS.goodSnr`. */
const GOOD_SNR = 5;

function snrProxyOf(station: Station): number | null {
  const amplitudes = station.values.xy.filter(isPresent).map(abs);
  const spread = populationDeviation(amplitudes);
  return spread > 0 ? mean(amplitudes) / spread : null;
}

function scoreOf(station: Station, snr: number): number {
  let score = Math.min(POINTS.maxForFrequencies, POINTS.perFrequency * station.frequencies.length);
  score += Math.min(POINTS.maxForSnr, Math.floor(POINTS.perUnitSnr * snr));
  if (hasImpedance(station)) score += POINTS.impedance;
  if (hasPosition(station)) score += POINTS.position;
  if (hasTipper(station)) score += POINTS.tipper;
  if (snr >= GOOD_SNR) score += POINTS.goodSnr;
  return score;
}

/** Scores what a station holds, out of 100. It says nothing of whether the values are right. */
function completeness(station: Station): Completeness {
  const snrProxy = snrProxyOf(station);
  const [tMinS, tMaxS] = periodExtent([station]);
  return {
    station: station.name,
    hasZ: hasImpedance(station),
    hasTipper: hasTipper(station),
    hasCoords: hasPosition(station),
    nFreq: station.frequencies.length,
    tMinS,
    tMaxS,
    snrProxy,
    qcScore: scoreOf(station, snrProxy ?? 0),
  };
}

/** What each station holds, and what the survey holds in all. Neither says whether the values are right. */
export function surveyContents(survey: Survey) {
  const byStation = survey.map(completeness);
  const scores = byStation.map(({ qcScore }) => qcScore);
  const [minQcScore] = extent(scores);
  const [globalTMinS, globalTMaxS] = periodExtent(survey);
  const overall = {
    nStations: survey.length,
    nWithZ: byStation.filter(({ hasZ }) => hasZ).length,
    nWithCoords: byStation.filter(({ hasCoords }) => hasCoords).length,
    nWithTipper: byStation.filter(({ hasTipper }) => hasTipper).length,
    meanQcScore: mean(scores),
    minQcScore,
    medianNFreq: median(byStation.map(({ nFreq }) => nFreq)),
    globalTMinS,
    globalTMaxS,
  };
  return { byStation, overall };
}
