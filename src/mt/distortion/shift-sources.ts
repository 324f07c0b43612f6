/** Where a survey's static-shift factors come from, and the words for each source. */
import { compareNeighbours, scatterByBand, type BandScatter } from './neighbour-scatter';
import { safeShare } from './safe-shift';
import { inShiftAxes, type ShiftAxes } from './shift-axes';
import { MIN_STATIONS } from './kriging/shift-part';
import {
  estimateShifts,
  scaleFactors,
  unitFactors,
  type SHIFT_METHODS,
  type ShiftFactors,
  type ShiftOptions,
} from './static-shift';
import { areNegligible, type CorrectionSource } from './survey-correction';
import { tiedShifts } from './tied-shifts';
import { note, doubt, listed, type Finding } from '../finding';
import { layoutOf } from '../geometry/layout';
import { significant } from '../numerics/rounding';
import { periodExtent } from '../survey/frequencies';
import type { Survey } from '../survey/station';
import { strikeText } from '../tensor/strike';

type Method = (typeof SHIFT_METHODS)[number];

interface SourceOptions extends Pick<ShiftOptions, 'halfWindow' | 'periodRange'> {
  method: Method;
  estimateRest?: boolean;
}

interface Curves {
  /** What is corrected. */
  survey: Survey;
  /** Its stations before their periods were cut. A shift is the same at every period, and all help to find it. */
  whole: Survey;
  /** Those of the band that goes on, since its strike is the one that later steps take. */
  axes: ShiftAxes;
}

/** The user's table. */
interface GivenFactors {
  file: string;
  factors: ShiftFactors[];
}

export interface FactorSource extends CorrectionSource {
  factors: ShiftFactors[];
  scatter: BandScatter[];
  /** For the summary. */
  description: string;
  /** For the report's methods. */
  method: string;
  /** The method that estimated them, if one did. */
  estimator?: ShiftOptions['method'];
  /** Why some stations may have no factors. */
  whyMissing: string;
  /** The summary, where every factor is 1. */
  whyUnchanged?: string;
  /** The given factors, where the method left every other station as it was. */
  onlyChanged?: readonly ShiftFactors[];
  findings: Finding[];
}

const METHODS: Record<Exclude<Method, 'none'>, string> = {
  kriging:
    'Resistivity and phase give several properties of the ground at each station. Those that are most continuous between stations are split into ground and shift by factorial kriging (after Tournerie, Chouteau and Marcotte 2007, Geophysics 72, F25). The factors are applied only so far as they bring neighbours together at middle and long periods.',
  ama: 'Shift is the departure from an adaptive moving average (after Torres-Verdín and Bostick 1992, Geophysics 57, 603).',
  loess: 'Shift is the departure from a local regression along the line (Cleveland 1979, JASA 74, 829).',
  refmedian: "Shift is the departure from the survey's median curve (after Jones 1988, Geophysics 53, 967).",
  bilateral: 'Shift is the departure from an edge-preserving average (Tomasi and Manduchi 1998, ICCV, 839).',
};

/** On known 2-D earths, a narrower band than this leaves two or three times as much shift as the whole one. */
const MIN_SPAN_DECADES = 3.5;

/** With less, a few noisy frequencies would decide a CSAMT station's whole level. */
const MIN_FAR_FIELD_DECADES = 1;

function axesText({ kind, azimuthDeg }: ShiftAxes): string {
  if (kind === 'measured') return 'the measured axes';
  return `${kind === 'given' ? 'the given axes' : 'strike axes'} (${strikeText(azimuthDeg, 1)})`;
}

function asGiven(survey: Survey, factors: ShiftFactors[]) {
  return { factors, scatter: scatterByBand(compareNeighbours(survey, factors), 1), findings: [] };
}

function measuredFactors(survey: Survey, { file, factors }: GivenFactors): FactorSource {
  return {
    ...asGiven(survey, factors),
    name: 'measured factors',
    description: 'measured factors',
    method: "Static shift is removed with the user's measured factors.",
    whyMissing: `${file} has no row for them`,
  };
}

function noFactors(survey: Survey): FactorSource {
  return {
    ...asGiven(survey, unitFactors(survey)),
    name: 'none',
    description: 'none',
    method: 'Static shift was not corrected.',
    whyMissing: 'the method is none',
    whyUnchanged: 'Left the data as they are: the method is none.',
  };
}

function leftToInversion(survey: Survey): FactorSource {
  const finding = note(
    'shift_not_corrected',
    'Static shift was NOT corrected: the far field is too narrow to show it.',
    {
      detail: 'The built-in inversions solve for it.',
    },
  );
  return {
    ...noFactors(survey),
    whyUnchanged: 'Left the data as they are: the far field is too narrow.',
    findings: [finding],
  };
}

/** Holds back as much of kriging's estimate as would do harm. A filter is the user's own choice, and is applied whole. */
function checked(survey: Survey, source: FactorSource, looksLikeGround = false): FactorSource {
  const bands = compareNeighbours(survey, source.factors);
  const foundNone = areNegligible(source.factors);
  const share = safeShare({ factors: source.factors, looksLikeGround }, bands);
  if (share === 1) return { ...source, scatter: scatterByBand(bands, 1) };

  const factors = source.factors.map((one) => scaleFactors(one, share));
  const heldBack = { ...source, factors, scatter: scatterByBand(bands, share) };
  if (foundNone) return { ...heldBack, whyUnchanged: 'Found no static shift, and left the data as they are.' };
  const harm = 'would raise the scatter between neighbours at middle or long periods';
  if (share > 0) {
    return {
      ...heldBack,
      findings: [
        note('shift_partly_removed', 'Only {percent} % of the estimated shift is removed: the whole {harm}.', {
          percent: 100 * share,
          harm,
        }),
      ],
    };
  }
  const why = looksLikeGround
    ? 'neighbours differ alike in both modes, and in the shapes of their curves too, as they do over a changing cover'
    : `the best estimate ${harm}`;
  return {
    ...heldBack,
    whyUnchanged: 'Left the data as they are: they cannot tell static shift from geology.',
    findings: [
      doubt('shift_not_corrected', 'Static shift was NOT corrected: {why}.', {
        why,
        fix: 'Give measured factors, or let the inversion solve for the shifts.',
      }),
    ],
  };
}

function withBandJudged(source: FactorSource, spanDecades: number | undefined): FactorSource {
  const isApplied = source.whyUnchanged === undefined;
  if (!isApplied || spanDecades === undefined || spanDecades >= MIN_SPAN_DECADES) return source;
  const narrow = doubt(
    'shift_band_narrow',
    'The factors rest on only {spanDecades:1} decades of period, where a buried body can pass for shift.',
    { spanDecades, fix: 'Measured factors would be better.' },
  );
  return { ...source, findings: [...source.findings, narrow] };
}

function whyNotEstimated(survey: Survey): string {
  if (layoutOf(survey).placed.length < MIN_STATIONS) {
    return `that needs ${MIN_STATIONS} or more stations with a position (load.coordinates)`;
  }
  return 'each lacks a position, or usable values at periods that most stations share';
}

function periodsNote({ survey, whole }: Curves, { periodRange }: SourceOptions): string {
  const [shortestS, longestS] = periodExtent(whole);
  const [firstS, lastS] = periodExtent(survey);
  if (periodRange || (shortestS === firstS && longestS === lastS)) return '';
  return ` The factors are found from the uncut curves, of ${significant(shortestS, 2)} to ${significant(longestS, 2)} s.`;
}

function estimatedFactors(curves: Curves, method: ShiftOptions['method'], options: SourceOptions): FactorSource {
  const { survey, whole, axes } = curves;
  const { factors, reference, looksLikeGround, spanDecades } = estimateShifts(whole, { ...options, method, axes });
  const readFrom = reference === undefined ? '' : ` Here ${reference} counted most.`;
  const words = {
    name: method,
    strikeDeg: axes.kind === 'measured' ? undefined : axes.azimuthDeg,
    description: `${method} in ${axesText(axes)}`,
    method: `${METHODS[method]}${readFrom}${periodsNote(curves, options)} A shift common to all stations cannot be seen in MT data, and remains.`,
    estimator: method,
    whyMissing: whyNotEstimated(survey),
  };
  const hasNearField = survey.some(({ nearFieldHz }) => nearFieldHz);
  if (method === 'kriging' && hasNearField && (spanDecades ?? 0) < MIN_FAR_FIELD_DECADES)
    return leftToInversion(survey);
  if (method !== 'kriging' || factors.length === 0) return { ...words, ...asGiven(whole, factors) };
  const source = checked(whole, { ...words, factors, scatter: [], findings: [] }, looksLikeGround);
  return withBandJudged(source, spanDecades);
}

/** The user's factors at the stations that have them, and the method's at the rest. */
function overruled({ survey, whole }: Curves, estimate: FactorSource, given: readonly ShiftFactors[]): FactorSource {
  const byStation = new Map([...estimate.factors, ...given].map((factors) => [factors.station, factors]));
  const factors = survey.flatMap(({ name }) => byStation.get(name) ?? []);
  if (given.length === 0) return { ...estimate, factors };
  const names = listed(given.map(({ station }) => station));
  const isInOtherAxes = given.some(({ axes }) => axes !== estimate.strikeDeg);
  const ofAxes = isInOtherAxes && estimate.strikeDeg !== undefined ? ', not all of them in the axes of the rest' : '';
  return {
    ...estimate,
    factors,
    scatter: asGiven(whole, factors).scatter,
    name: `${estimate.name}, or given factors`,
    description: `given factors at ${given.length} of them and ${estimate.description} at the rest`,
    method: `The user gave the static-shift factors of ${names}${ofAxes}. At the other stations: ${estimate.method}`,
    whyUnchanged: undefined,
    onlyChanged: estimate.whyUnchanged === undefined ? undefined : given,
  };
}

/** Those that TEM measured, and unless the method is none, what they tell of the stations around them. */
function temFactors({ whole, axes }: Curves, measured: readonly ShiftFactors[], method: Method): FactorSource {
  const turned = whole.map((station) => inShiftAxes(station, axes));
  const tied = method === 'none' ? [] : tiedShifts(turned, measured);
  const atRest = tied.length > 0 ? ` at ${measured.length} of them and their neighbours' curves at the rest` : '';
  return {
    ...asGiven(whole, [...measured, ...tied]),
    name: 'TEM',
    strikeDeg: axes.kind === 'measured' ? undefined : axes.azimuthDeg,
    description: `TEM${atRest}, in ${axesText(axes)}`,
    method:
      tied.length > 0
        ? 'A station with no TEM sounding is held against its corrected neighbours, by the properties of the ground that best predict those from each other.'
        : 'Static shift is removed where TEM has measured it.',
    whyMissing: 'they have no TEM sounding',
  };
}

function estimateOf(curves: Curves, options: SourceOptions, ofTem?: readonly ShiftFactors[]): FactorSource {
  if (ofTem) return temFactors(curves, ofTem, options.method);
  return options.method === 'none' ? noFactors(curves.survey) : estimatedFactors(curves, options.method, options);
}

/** A table of measured factors takes the place of any method: at all stations, or with `estimateRest` or TEM at its own. */
export function chooseFactors(
  curves: Curves,
  options: SourceOptions,
  { given, ofTem }: { given?: GivenFactors; ofTem?: readonly ShiftFactors[] } = {},
): FactorSource {
  if (given && !options.estimateRest && !ofTem) return measuredFactors(curves.survey, given);
  return overruled(curves, estimateOf(curves, options, ofTem), given?.factors ?? []);
}
