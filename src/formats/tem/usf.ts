/** The Universal Sounding Format, as Interpex, WalkTEM, sTEM and terraTEM write it. */
import { fromUtm, zoneFromEpsg } from '../../mt/geometry/utm';
import { isPresent } from '../../mt/numerics/arrays';
import { rounded } from '../../mt/numerics/rounding';
import { maximum, median } from '../../mt/numerics/statistics';
import type { Loop } from '../../mt/sources/loop';
import type { Gate, TemSounding } from '../../mt/tem/sounding';
import { damagedFile, FormatError } from '../format-error';
import { stemOf } from '../stations/station-names';
import { quoteShort } from '../text/messages';
import { numbersIn, usesDecimalComma } from '../text/numbers';
import { linesOf, type Line, type TextFile } from '../text/text';
import { METRES_PER_FOOT } from '../units';

/** By key in upper case, without its slashes. A value holds until a later line changes it. */
type Keywords = ReadonlyMap<string, Line>;

interface Sweep {
  file: string;
  keywords: Keywords;
  heading: Line;
  rows: Line[];
}

const KEYWORD_LINE = /^\/+\s*([\w ]+?)\s*:\s*(.*)$/;
const WGS84_EPSG = '4326';

/** What a file has where it has no value, unless it names another number. */
const USUAL_DUMMY = 99999;

export const isUsf = (text: string): boolean => /^\s*\/+\s*(?:USF|SOUNDINGS|ARRAY)\s*:/im.test(text);

const textOf = ({ keywords }: Sweep, key: string): string => keywords.get(key)?.text.replaceAll('"', '') ?? '';

/** With null for the file's dummy value. */
function valuesIn({ file, keywords }: Sweep, line: Line, what: string, decimalComma = false): (number | null)[] {
  const dummy = Number(keywords.get('DUMMY')?.text ?? USUAL_DUMMY);
  return numbersIn(line, file, what, decimalComma).map((value) => (value === dummy ? null : value));
}

/** None if one is missing. */
function numbersOf(sweep: Sweep, key: string): number[] {
  const line = sweep.keywords.get(key);
  const values = line ? valuesIn(sweep, line, key) : [];
  return values.every(isPresent) ? values : [];
}

function positiveIn(sweep: Sweep, key: string, why: string): number {
  const [value = 0] = numbersOf(sweep, key);
  if (value > 0) return value;
  throw new FormatError(sweep.file, sweep.heading.number, `these data have no /${key} above zero.`, `Add it: ${why}.`);
}

function metresPerUnit(sweep: Sweep): number {
  const unit = textOf(sweep, 'LENGTH_UNITS') || 'M';
  if (/^m(?:et(?:er|re)s?)?$/i.test(unit)) return 1;
  if (/^(?:ft|feet)$/i.test(unit)) return METRES_PER_FOOT;
  throw new FormatError(
    sweep.file,
    sweep.keywords.get('LENGTH_UNITS')!.number,
    `the lengths are in ${quoteShort(unit)}.`,
    'Use M or FT.',
  );
}

function loopOf(sweep: Sweep): Loop {
  const array = textOf(sweep, 'ARRAY');
  if (!/loop/i.test(array)) {
    const line = sweep.keywords.get('ARRAY')?.number ?? null;
    throw new FormatError(
      sweep.file,
      line,
      `the array ${quoteShort(array)} is not read.`,
      'Give central-loop or coincident-loop TEM.',
    );
  }
  const inMetres = (length: number) => length * metresPerUnit(sweep);
  const first = positiveIn(sweep, 'LOOP_SIZE', "the loop's two sides");
  const sidesM = [inMetres(first), inMetres(numbersOf(sweep, 'LOOP_SIZE')[1] || first)] as const;
  if (/coincident|single/i.test(array)) return { sidesM, receiver: 'coincident' };
  const [x = 0, y = 0] = numbersOf(sweep, 'COIL_LOCATION');
  return { sidesM, receiver: [inMetres(x), inMetres(y)] };
}

const PREFIXES: Record<string, number> = { '': 1, M: 1e-3, U: 1e-6, N: 1e-9, P: 1e-12 };

/** What takes its voltages to V/(A·m²). */
function voltageFactor(sweep: Sweep, { sidesM, receiver }: Loop): number {
  const units = textOf(sweep, 'VOLTAGE_UNITS');
  const [, prefix, perAmpere, perArea] =
    /^([MUNP]?)V\/?(AMP|A)?(M2)?$/.exec(units.toUpperCase().replace(/[\s()*^·.]/g, '')) ?? [];
  if (prefix === undefined) {
    const line = sweep.keywords.get('VOLTAGE_UNITS')?.number ?? sweep.heading.number;
    throw new FormatError(sweep.file, line, `/VOLTAGE_UNITS is ${quoteShort(units)}.`, 'Give V/AM2, V/AMP, V/M2 or V.');
  }
  const [nTurns = 1] = numbersOf(sweep, 'LOOP_TURNS');
  const currentA = perAmpere ? 1 : positiveIn(sweep, 'CURRENT', 'the current in amperes');
  const receiverM2 = () =>
    receiver === 'coincident'
      ? nTurns * sidesM[0] * sidesM[1]
      : positiveIn(sweep, 'COIL_SIZE', "the coil's effective area in m²");
  const [calibration = 1] = numbersOf(sweep, 'FIELD_SHIFT_FACTOR');
  return (calibration * PREFIXES[prefix]!) / (nTurns * currentA * (perArea ? 1 : receiverM2()));
}

/** Instruments that describe their whole waveform count the time from the start of the ramp, and others from its end. */
function timingOf(sweep: Sweep) {
  const [rampS = 0] = numbersOf(sweep, 'RAMP_TIME');
  const [delayS = 0] = numbersOf(sweep, 'TIME_DELAY');
  const countsFromStart = sweep.keywords.has('TX_TURNONTIME') || sweep.keywords.has('TX_RAMP');
  const [repetitionHz] = numbersOf(sweep, 'FREQUENCY');
  return { offsetS: delayS - (countsFromStart ? rampS : 0), rampS, repetitionHz: repetitionHz || undefined };
}

function gatesOf(sweep: Sweep): Gate[] {
  const { file, heading, rows } = sweep;
  if (numbersOf(sweep, 'SWEEP_IS_NOISE')[0]) return [];
  const columns = heading.text
    .toUpperCase()
    .split(/[\s,;]+/)
    .filter(Boolean);
  const [nPoints = rows.length] = numbersOf(sweep, 'POINTS');
  if (rows.length !== nPoints)
    throw damagedFile(file, heading.number, `${rows.length} gates follow, but /POINTS is ${nPoints}.`);
  const decimalComma = usesDecimalComma(rows);
  const cells = rows.map((row) => {
    const values = valuesIn(sweep, row, 'a gate', decimalComma);
    if (values.length !== columns.length)
      throw damagedFile(
        file,
        row.number,
        `this row has ${values.length} values, but the heading has ${columns.length}.`,
      );
    return (...names: string[]) => values[columns.findIndex((column) => names.includes(column))] ?? null;
  });
  const good = cells.filter((of) => of('QUALITY', 'MASK') !== 0 && of('TIME') !== null && of('VOLTAGE') !== null);

  // ERROR_BAR is in per cent or in the voltage's units, as the writer chose. No voltage is as large as a percentage.
  const largest = maximum(good.map((of) => Math.abs(of('VOLTAGE')!)));
  const isPercent = median(good.map((of) => of('ERROR_BAR') ?? 0)) > largest;
  const factor = voltageFactor(sweep, loopOf(sweep));
  const { offsetS, ...waveform } = timingOf(sweep);
  return good.map((of) => {
    const voltage = factor * of('VOLTAGE')!;
    const error = (of('ERROR_BAR', 'ST_DEV') ?? 0) * (isPercent ? Math.abs(voltage) / 100 : factor);
    return { timeS: of('TIME')! + offsetS, ...waveform, voltage, error: error || null };
  });
}

function placeOf(sweep: Sweep): Pick<TemSounding, 'latitude' | 'longitude' | 'grid'> {
  const [x = 0, y = 0] = numbersOf(sweep, 'LOCATION');
  const epsg = textOf(sweep, 'EPSG');
  const nowhere = { latitude: null, longitude: null };
  if (x === 0 && y === 0) return nowhere;
  // Nobody places a sounding in degrees to two decimals, or in metres to three.
  const looksLikeDegrees =
    Math.abs(x) <= 180 && Math.abs(y) <= 90 && [x, y].some((value) => rounded(value, 2) !== value);
  if (epsg === WGS84_EPSG || (!Number(epsg) && looksLikeDegrees)) return { latitude: y, longitude: x };
  if (!Number(epsg)) return { ...nowhere, grid: { eastingM: x, northingM: y } };
  const zone = zoneFromEpsg(epsg);
  if (zone) return fromUtm({ eastM: x, northM: y }, zone);
  const hint = 'Remove the line, and put a table of the latitudes and longitudes in the folder.';
  throw new FormatError(
    sweep.file,
    sweep.keywords.get('EPSG')!.number,
    `its place is in EPSG ${epsg}, which is no UTM zone.`,
    hint,
  );
}

/** These begin a further sounding, once the last has had data. */
const STARTS_SOUNDING = ['ARRAY', 'SOUNDING_NAME', 'SOUNDING_NUMBER', 'LOCATION'];

/** These do not hold for the next. */
const OF_ONE_SOUNDING = [
  'SOUNDING_NAME',
  'LOCATION',
  'COIL_LOCATION',
  'SWEEP_IS_NOISE',
  'TX_TURNONTIME',
  'TX_RAMP',
  'POINTS',
];

function sweepsBySounding({ name: file, text }: TextFile): Sweep[][] {
  const keywords = new Map<string, Line>();
  const soundings: Sweep[][] = [[]];
  let open: Sweep | undefined;
  for (const line of linesOf(text)) {
    if (/^[/!]/.test(line.text)) {
      open = undefined;
      const [, name, value = ''] = KEYWORD_LINE.exec(line.text) ?? [];
      const key = name?.toUpperCase() ?? '';
      if (STARTS_SOUNDING.includes(key) && soundings.at(-1)!.length > 0) {
        const earlier = soundings.at(-1)!.at(-1)!.keywords;
        for (const own of OF_ONE_SOUNDING) if (keywords.get(own) === earlier.get(own)) keywords.delete(own);
        soundings.push([]);
      }
      keywords.set(key, { ...line, text: value });
    } else if (open) {
      open.rows.push(line);
    } else if (/\bTIME\b/i.test(line.text) && /\bVOLTAGE\b/i.test(line.text)) {
      open = { file, keywords: new Map(keywords), heading: line, rows: [] };
      soundings.at(-1)!.push(open);
    } else {
      throw damagedFile(
        file,
        line.number,
        `${quoteShort(line.text)} is no keyword, and no heading with TIME and VOLTAGE.`,
      );
    }
  }
  return soundings.filter((sweeps) => sweeps.length > 0);
}

export function readUsf(source: TextFile): TemSounding[] {
  const soundings = sweepsBySounding(source);
  if (soundings.length === 0) throw damagedFile(source.name, null, 'it has no data.');
  return soundings.map((sweeps, i) => {
    const first = sweeps[0]!;
    const stated = textOf(first, 'SOUNDING_NAME');
    const ofFile = stemOf(source.name) + (soundings.length > 1 ? `_${i + 1}` : '');
    // Some instruments write 0.0000 for a name that nobody gave.
    const name = Number(stated) === 0 ? ofFile : stated;
    return { name, file: source.name, ...placeOf(first), loop: loopOf(first), gates: sweeps.flatMap(gatesOf) };
  });
}
