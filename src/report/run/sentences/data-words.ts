/** The first page's sentences on which data were set aside, and which were used. */
import { FLAG_NAMES } from '../../../figures/names';
import type { DataUsed } from '../../../mt/model/fit';
import { groupBy } from '../../../mt/numerics/arrays';
import { significant } from '../../../mt/numerics/rounding';
import { sum } from '../../../mt/numerics/statistics';
import type { FlagReason } from '../../../mt/quality/flag';
import { counted } from '../../../plan/counted';
import { allOf, percentInWords, periodsInWords } from '../../words/quantities';
import { factsOf, type Masking, type ReportedStep } from '../reported-step';
import { lastTelling, topicOf } from '../topics';

const MAX_STATIONS_NAMED = 3;

/** Where a flag's name does not read well after "for". */
const REASON_WORDS: Partial<Record<FlagReason, string>> = {
  outlier: 'outliers',
  high_error: 'large errors',
  dead_band: 'a dead band',
  off_curve: 'lying off the curve',
  phase_out_of_quadrant: 'phases out of range',
  rho_phase_inconsistent: 'curves that disagree',
  near_field: 'the near field',
  transition_zone: 'the transition zone',
  suspect_near_field: 'a suspected near field',
  junk_station: 'curves that are noise',
  low_snr: 'noise',
  low_coverage: 'too few values',
  user_mask: 'masks set by hand',
};

const reasonInWords = (reason: FlagReason): string => REASON_WORDS[reason] ?? FLAG_NAMES[reason];

function stationsInWords(maskings: readonly Masking[]): string {
  const names = [...new Set(maskings.map(({ station }) => station))];
  return names.length > MAX_STATIONS_NAMED ? counted(names.length, 'station') : allOf(names);
}

/** Each reason with the stations that it touches, those that took whole stations first and then the commonest. */
function reasonsInWords(maskings: readonly Masking[]): string {
  const takesStations = (own: readonly Masking[]) => Number(own.some(({ isOfStation }) => isOfStation));
  const byReason = [...groupBy(maskings, ({ reason }) => reason)];
  const ranked = byReason.sort(([, a], [, b]) => takesStations(b) - takesStations(a) || b.length - a.length);
  return allOf(ranked.map(([reason, own]) => `${reasonInWords(reason as FlagReason)} (at ${stationsInWords(own)})`));
}

export function maskingInWords(steps: readonly ReportedStep[]): string {
  const step = lastTelling('quality', steps);
  const quality = factsOf(step, 'quality');
  if (!quality) return '';
  if (quality.nMasked === 0) return 'Quality control set aside none of its values.';
  const percent = (100 * quality.nMasked) / sum(quality.qcTable, ({ nValues }) => nValues);
  const share = percent < 0.1 ? 'under 0.1' : percent.toFixed(1);
  const reasons = reasonsInWords(step!.maskings ?? []);
  const emptied = step!.findings.find(({ code }) => code === 'stations_emptied')?.values.stations;
  const lost = Array.isArray(emptied) ? ` That left nothing of ${counted(emptied.length, 'station')}.` : '';
  return `Quality control set aside ${share}\u00a0% of its values${reasons && `, for ${reasons}`}.${lost}`;
}

const MODE_WORDS = new Map([
  ['te', 'TE'],
  ['tm', 'TM'],
  ['det', 'the determinant'],
]);

function modesInWords(modes: readonly string[]): string {
  const isTipper = (mode: string) => /^(tipper|tx|ty)/.test(mode);
  const impedances = modes.filter((mode) => !isTipper(mode)).map((mode) => MODE_WORDS.get(mode) ?? `Z${mode}`);
  return allOf([...impedances, ...(modes.some(isTipper) ? ['the tipper'] : [])]);
}

function floorsInWords({ te, tm, impedance, tipper }: NonNullable<DataUsed['errorFloors']>): string {
  const [ofTe, ofTm] = [te, tm].map(
    (floors) =>
      floors && `${percentInWords(floors.rho)} in resistivity and ${significant(floors.phaseDeg, 3)}° in phase`,
  );
  const ofModes = ofTe && ofTm && ofTe !== ofTm ? `${ofTe} for TE, ${ofTm} for TM` : (ofTe ?? ofTm);
  const ofImpedance = impedance && `${percentInWords(impedance)} of the impedance`;
  const all = [ofModes, ofImpedance, tipper && `${tipper} in the tipper`].filter(Boolean);
  const isOne = !ofModes && all.length === 1;
  return `The error ${isOne ? 'floor is' : 'floors are'} ${all.join(', and ')}.`;
}

/** ModEM's files hold no floors, so its model does not know them. The one deck of the plan does. */
function floorsOfDeck(steps: readonly ReportedStep[]): DataUsed['errorFloors'] {
  const makers = steps.filter(({ result }) => 'deck' in result.data || 'models' in result.data);
  return makers.length === 1 ? factsOf(makers[0], 'dataUsed')?.dataUsed?.errorFloors : undefined;
}

/** Of `model`, or of the last deck where there is no model. Empty where neither records it. */
export function dataUsedInWords(steps: readonly ReportedStep[], model: ReportedStep | undefined): string {
  const step = model ?? lastTelling('dataUsed', steps);
  const used = factsOf(step, 'dataUsed')?.dataUsed;
  if (!used) return '';
  const { modes, nStations, periodsS, errorFloors = floorsOfDeck(steps) } = used;
  const subject = model ? 'The model was fitted to' : "The solver's input holds";
  const data = `${subject} ${modesInWords(modes)} at ${counted(nStations, 'station')}, with periods from ${periodsInWords(periodsS)}.`;
  return errorFloors ? `${data} ${floorsInWords(errorFloors)}` : data;
}

const isRange = (value: unknown): value is [number, number] => Array.isArray(value) && value.length === 2;

/** The part of a survey's band that its steps were asked to keep. */
export function periodsKept(steps: readonly ReportedStep[], measuredS: [number, number]): [number, number] {
  // A step that seeks the strike or the static shift in a band hands on all periods.
  const cutting = steps.filter((step) => topicOf(step) !== 'strike' && !factsOf(step, 'staticShift'));
  const ranges = cutting.map(({ provenance }) => provenance?.options.periodRange);
  const all = [measuredS, ...ranges.filter(isRange)];
  return [Math.max(...all.map(([shortestS]) => shortestS)), Math.min(...all.map(([, longestS]) => longestS))];
}
