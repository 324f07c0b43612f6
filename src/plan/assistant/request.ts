/** Reads a request in plain words by patterns, with no model. */
import type { RequestConfig } from './request-config';

const NUMBER = String.raw`(\d*\.?\d+(?:e[+-]?\d+)?)`;
const UNIT = String.raw`(khz|hz|hertz|ms|milliseconds?|s|secs?|seconds?)\b`;
const QUANTITY = String.raw`(?:\b(periods?|frequenc(?:y|ies)|band)\W+(?:(?:range|band|of|from|between)\s+)*)?`;
const TO = String.raw`\s*(?:to|and|[-–]|\.\.|,)\s*`;
/** "periods from 0.01 to 10 s", "1 kHz - 10 Hz". */
const BAND = new RegExp(String.raw`${QUANTITY}(?<![\w.])${NUMBER}\s*(?:${UNIT})?${TO}${NUMBER}(?:\s*${UNIT})?`, 'gi');

const QUOTED = /"([^"]+)"|(?<!\w)'([^']+)'|“([^”]+)”|`([^`]+)`/.source;
const WITH_FOLDER = String.raw`(?:[a-z]:[\\/]|\\\\|~?\/|\.\.?[\\/]|[\p{L}\p{N}_.-]+[\\/])[^\s,;]*`;
const SIDE_ENDINGS = 'csv|tsv|txt|usf|las|asc|tiff?';
const FIELD_FILE = String.raw`[\p{L}\p{N}_*.-]+\.(?:edi|xml|avg|zmm|zss|zrr|j|dat|data|${SIDE_ENDINGS})\b`;
const PATH = new RegExp(`${QUOTED}|(?<bare>${WITH_FOLDER}|${FIELD_FILE})`, 'giu');
const SLASHED_WORDS = /^(te\/tm|xy\/yx|and\/or|qa\/qc|amt\/mt|mt\/amt)\W?$/i;
const CLOSING_PUNCTUATION = /(?<=[^./\\])[.!?:)]+$/;
/** The words before a path that make it the output folder. */
const BEFORE_OUTPUT =
  /\b(?:(?:out|output|outputs|results?|save|write|put|export)\b[\w\s]{0,24}?\b(?:to|in|into|under)|output(?: dir\w*| folder)?:?|into)\s+$/i;
const OUTPUT_WORDS = /\b(?:out|outputs?|results?|save|put|dir|directory)\b/gi;
/** "from line18": a folder with no slash in its name. */
const PLAIN_FOLDER =
  /\b(?:from|in|folder|directory|on)\s+(?!(?:the|my|an?|this|these|it)\b)([\p{L}\p{N}_.-]*[\p{L}\p{N}])/iu;

/** A station's name is known by the digit in it. */
const STATION = String.raw`(?=[\w-]*\d)[\w-]+`;
const STATIONS = String.raw`(${STATION}(?:\s*(?:,\s*and|,|and|&)\s*${STATION})*)`;
const INCLUDED_STATIONS = new RegExp(String.raw`\b(?:stations?|sites?)\s+${STATIONS}`, 'i');
const EXCLUDED_STATIONS = new RegExp(
  String.raw`\b(?:without|except|exclud\w+|skip\w*|drop|leave out)\s+(?:(?:stations?|sites?)\s+)?${STATIONS}`,
  'i',
);

/** "strike 30", "strike of N30°W". */
const STRIKE = /\bstrike\s*(?:of|=|is|at)?\s*n?(-?\d+(?:\.\d+)?)\s*(?:°|degrees?|deg)?\s*([ew]\b)?/i;
const ONE_D = /\b1-?d\b/i;
const TWO_D = /\b2-?d\b/i;
const THREE_D = /\b3-?d\b/i;
const SHIFT_METHOD = /\b(kriging|ama|loess|refmedian|bilateral)\b/i;

/** Before the path of a table or a grid, whose place the semicolon has taken, these only say what it holds. */
const ROLE_BEFORE_PATH =
  /\b(?:boreholes?|wells?|logs?|horizons?|positions?|coordinates|masks?|topography)\s+(?:(?:in|from|of)\s+)?(?=;)/gi;

/** These ask for the least that an assistant does. */
const CHECKING = /\b(?:qc|qa|check|clean|quality|process|load|read|correct|export|report|static|strike|phase)/i;

/** Words that ask for nothing beyond what is done anyway. */
const FILLER = new Set(
  `a all also an and as at between build by check clean compute control correct corrected correction create data deck decks do edi edis
   export file files find folder for from generate give i in input inputs into it its line lines load make me mesh mode model mt amt csamt of on only
   please prepare process qc quality range read report run set shift shifts site sites so static station stations strike survey surveys
   that the them then these this to up use using want with write analysis phase tensor component solver`.split(/\s+/),
);

/** The part of a request that no pattern has taken yet. */
class RemainingText {
  constructor(public text: string) {}

  remove(part: string): void {
    this.text = this.text.replace(part, ' ; ');
  }

  /** Finds a pattern, and removes what it matched. */
  take(pattern: RegExp): RegExpExecArray | null {
    const match = pattern.exec(this.text);
    if (match) this.remove(match[0]);
    return match;
  }

  /** The phrases that hold more than filler. */
  unreadPhrases(): string[] {
    const phrases = this.text.split(/[,;]|[.!?](?=\s|$)/).map((phrase) => phrase.trim().replace(/\s+/g, ' '));
    return phrases.filter((phrase) => tellingWords(phrase).length > 0);
  }
}

/** In lower case. */
export const wordsIn = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/** Those that are no filler. */
export const tellingWords = (text: string): string[] => wordsIn(text).filter((word) => !FILLER.has(word));

/** Whether a path is more likely that of a table or a grid which goes with a survey than a survey's. */
export const isSideFile = (path: string): boolean => new RegExp(`\\.(?:${SIDE_ENDINGS})$`, 'i').test(path);

export interface NamedPath {
  path: string;
  /** Where it stands in the request, with its quotes. */
  from: number;
  to: number;
  isOutput: boolean;
}

export function pathsNamedIn(request: string): NamedPath[] {
  const matches = [...request.matchAll(PATH)].filter(([text]) => !SLASHED_WORDS.test(text));
  return matches.map(({ 0: text, index: from, groups }) => {
    const bare = groups?.bare?.replace(CLOSING_PUNCTUATION, '');
    const isOutput = BEFORE_OUTPUT.test(request.slice(0, from));
    return { path: bare ?? text.slice(1, -1), from, to: from + (bare ?? text).length, isOutput };
  });
}

/** The request with other words in the place of each path. */
export function withPathsReplaced(request: string, wordsFor: (named: NamedPath) => string): string {
  const replace = (text: string, named: NamedPath) =>
    text.slice(0, named.from) + wordsFor(named) + text.slice(named.to);
  return pathsNamedIn(request).reduceRight(replace, request);
}

function takePaths(remaining: RemainingText): { paths: string[]; outputDir: string | null } {
  const named = pathsNamedIn(remaining.text);
  const outputDir = named.findLast(({ isOutput }) => isOutput)?.path ?? null;
  remaining.text = withPathsReplaced(remaining.text, () => ' ; ');
  if (outputDir !== null) remaining.text = remaining.text.replace(OUTPUT_WORDS, ' ');
  return { paths: named.filter(({ isOutput }) => !isOutput).map(({ path }) => path), outputDir };
}

function periodSeconds(value: number, unit: string): number {
  if (/^khz/i.test(unit)) return 0.001 / value;
  if (/^(hz|hertz)/i.test(unit)) return 1 / value;
  if (/^(ms|milli)/i.test(unit)) return value / 1000;
  return value;
}

function usualUnitOf(quantity: string): string | undefined {
  if (/^frequenc/i.test(quantity)) return 'hz';
  return /^period/i.test(quantity) ? 's' : undefined;
}

function periodsOf(band: RegExpMatchArray): number[] | null {
  const [, quantity = '', first, firstUnit, second, secondUnit] = band;
  const unit = secondUnit ?? firstUnit ?? usualUnitOf(quantity);
  if (!unit) return null;
  const periods = [periodSeconds(Number(first), firstUnit ?? unit), periodSeconds(Number(second), unit)];
  return periods.every((period) => period > 0 && period < Infinity) ? periods.sort((a, b) => a - b) : null;
}

/** The same length of text, with no word of a band that could be taken for the end of a clause. */
export const withBandsMasked = (text: string): string => text.replace(BAND, (band) => '_'.repeat(band.length));

function takePeriodRange(remaining: RemainingText): number[] | null {
  for (const band of remaining.text.matchAll(BAND)) {
    const periods = periodsOf(band);
    const following = remaining.text.slice(band.index + band[0].length);
    // mHz and MHz differ only by case, so neither is guessed at: they are left over as not understood.
    if (!periods || /^\s*mhz/i.test(following)) continue;
    remaining.remove(band[0]);
    return periods;
  }
  return null;
}

function takeStrike(remaining: RemainingText): number | null {
  const match = remaining.take(STRIKE);
  if (!match) return null;
  const [, degrees, side] = match;
  return side?.toLowerCase() === 'w' ? -Number(degrees) : Number(degrees);
}

function takeStations(remaining: RemainingText, pattern: RegExp): string[] {
  const list = remaining.take(pattern)?.[1];
  return list?.split(/\s*(?:,\s*and\b|,|\band\b|&)\s*/i) ?? [];
}

/** `mode` is the word for the one mode that is named, if just one is. */
function takeComponent(remaining: RemainingText): { component: RequestConfig['component']; mode?: string } {
  const both = remaining.take(/\bboth\b(?: modes| components)?/i);
  const yx = remaining.take(/\b(?:z?yx|tm)\b/i);
  const xy = remaining.take(/\b(?:z?xy|te)\b/i);
  if (both || (yx && xy)) return { component: 'both' };
  return { component: yx ? 'yx' : 'xy', mode: (yx ?? xy)?.[0] };
}

function takeShiftMethod(remaining: RemainingText): RequestConfig['shiftMethod'] {
  const match = remaining.take(SHIFT_METHOD);
  return match && (match[1]!.toLowerCase() as RequestConfig['shiftMethod']);
}

type Workflow = RequestConfig['workflow'];

/** These take the whole tensor. */
const WITHOUT_MODES: readonly (Workflow | null)[] = ['invert3d', 'modem', 'modem-invert', 'basement'];

/** Null if the words name no model or deck. Words that ask for a second one are left in the text. */
function takeWorkflow(remaining: RemainingText): Workflow | null {
  const take = (pattern: RegExp) => remaining.take(pattern) !== null;
  const invert = take(/\binvert(?![23]d)\w*|\brun the (?:inversion|solver)\b/i);
  const inversion = take(/\binversions?\b/i);
  const prepare = take(/\b(?:prepar\w+|decks?|inputs?|input files)\b/i);
  // "Prepare an inversion" asks for the deck alone.
  const runsSolver = invert || (inversion && !prepare);
  function named(workflow: Workflow, dimensions: RegExp): Workflow {
    take(dimensions);
    return workflow;
  }

  if (take(/\bmare2dem\b/i)) return named('mare2dem', TWO_D);
  if (take(/\bmodem\b/i)) return named(runsSolver ? 'modem-invert' : 'modem', THREE_D);
  if (take(/\b(?:depths? (?:to|of) (?:the )?basement|basement depths?|cover thickness)\b/i)) return 'basement';
  if (take(/\boccam\W?1-?d\b/i)) return named('occam1d', ONE_D);
  if (take(/\boccam(?:\W?2-?d)?\b/i))
    return take(ONE_D) ? 'occam1d' : named(runsSolver ? 'occam2d-invert' : 'occam2d', TWO_D);

  const builtIn = take(/\bbuilt.?in(?: solver)?\b/i);
  const isBuiltIn = builtIn || runsSolver || !prepare;
  if (take(/\binvert3d\b/i)) return named('invert3d', THREE_D);
  if (take(/\binvert2d\b/i)) return named('invert2d', TWO_D);
  if (take(THREE_D)) return isBuiltIn ? 'invert3d' : 'modem';
  if (take(ONE_D)) return 'occam1d';
  if (take(TWO_D) || builtIn || invert || inversion) return isBuiltIn ? 'invert2d' : 'occam2d';
  return null;
}

export interface Reading {
  config: RequestConfig;
  /** Whatever no pattern takes, and is more than filler. */
  unread: string[];
  /** Whether the words ask for the config's workflow. If not, that is only the default. */
  namesWorkflow: boolean;
  /** Whether any of the words set something, such as a band or a strike. */
  hasSettings: boolean;
  /** The phrases that say what to make: all but the paths, the settings and the filler. */
  job: string[];
}

export function readRequest(request: string): Reading {
  // The order matters: each pattern sees only what the earlier ones left.
  const remaining = new RemainingText(request);
  const { paths, outputDir } = takePaths(remaining);
  const withSettings = remaining.text;
  const periodRange = takePeriodRange(remaining);
  const strike = takeStrike(remaining);
  const excludedStations = takeStations(remaining, EXCLUDED_STATIONS);
  const stations = takeStations(remaining, INCLUDED_STATIONS);
  const { component, mode } = takeComponent(remaining);
  const shiftMethod = takeShiftMethod(remaining);
  const jobText = new RemainingText(remaining.text);
  const hasSettings = remaining.text !== withSettings;
  const asksForCheck = CHECKING.test(remaining.text);
  const workflow = takeWorkflow(remaining);
  if (workflow?.includes('2d')) remaining.take(/\bsections?\b/i);
  if (paths.some(isSideFile)) remaining.text = remaining.text.replace(ROLE_BEFORE_PATH, '');
  if (mode && WITHOUT_MODES.includes(workflow)) remaining.text += ` ; ${mode}`;
  const plainFolder = paths.length === 0 ? remaining.take(PLAIN_FOLDER) : null;
  if (plainFolder) jobText.remove(plainFolder[0]);
  const config: RequestConfig = {
    workflow: workflow ?? 'qc',
    dataPath: paths[0] ?? plainFolder?.[1] ?? null,
    otherPaths: paths.slice(1),
    outputDir,
    periodRange,
    component,
    stations,
    excludedStations,
    shiftMethod,
    strike,
  };
  const namesWorkflow = workflow !== null || asksForCheck;
  return { config, unread: remaining.unreadPhrases(), namesWorkflow, hasSettings, job: jobText.unreadPhrases() };
}
