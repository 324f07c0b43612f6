/** The averages of Zonge's TEMAVG: times in ms from the end of the ramp, and magnitudes in µV/A. */
import { groupBy } from '../../mt/numerics/arrays';
import type { Loop } from '../../mt/sources/loop';
import type { Gate, TemSounding } from '../../mt/tem/sounding';
import { FormatError } from '../format-error';
import { SKP_ACCEPTED } from '../stations/avg/reader';
import { numberIn, parseRow, type DataRow, type Heading } from '../stations/avg/rows';
import { quoteShort } from '../text/messages';
import { parseScalar } from '../text/numbers';
import { linesOf, type Line, type TextFile } from '../text/text';
import { METRES_PER_FOOT } from '../units';

const HEADING = /^skp\s.*\bstation\b.*\btime\b.*\bmagnitude\b/im;
const KEYWORD_LINE = /^\$\s*TEM:\s*(\w+)\s*=\s*(.*)$/i;

/** By key in lower case. A value holds until a later line changes it. */
type Keywords = ReadonlyMap<string, Line>;

type Row = DataRow & { keywords: Keywords };

const UNITS = {
  length: { m: 1, ft: METRES_PER_FOOT },
  area: { 'm^2': 1, 'ft^2': METRES_PER_FOOT ** 2 },
  time: { us: 1e-6, ms: 1e-3 },
};

export const isZongeTem = (text: string): boolean => HEADING.test(text);

/** In metres or seconds. */
function quantityIn({ file, keywords }: Row, key: string, units: Record<string, number | undefined>): number {
  const line = keywords.get(key.toLowerCase());
  const [number = '', unit = ''] = line?.text.split(/\s+/) ?? [];
  const value = (parseScalar(number) ?? NaN) * (units[unit.toLowerCase()] ?? NaN);
  if (value > 0) return value;
  const problem = line ? `${key} is ${quoteShort(line.text)}.` : `it has no ${key}.`;
  throw new FormatError(
    file,
    line?.number ?? null,
    problem,
    `Give it as "$ TEM: ${key}= NUMBER ${Object.keys(units)[0]}".`,
  );
}

function loopOf(row: Row): Loop {
  const array = row.keywords.get('array');
  const sidesM = [quantityIn(row, 'TXdx', UNITS.length), quantityIn(row, 'TXdy', UNITS.length)] as const;
  if (/^coincident/i.test(array?.text ?? '')) return { sidesM, receiver: 'coincident' };
  if (/^in.?loop|central/i.test(array?.text ?? '')) return { sidesM, receiver: [0, 0] };
  const problem = `the array ${quoteShort(array?.text ?? '')} is not read.`;
  throw new FormatError(row.file, array?.number ?? null, problem, 'Give in-loop or coincident-loop soundings.');
}

function gateOf(row: Row, { sidesM }: Loop): Gate | [] {
  const [timeMs, magnitude] = [numberIn(row, 'time'), numberIn(row, 'magnitude')];
  if (timeMs === null || magnitude === null || (numberIn(row, 'skp') ?? 0) < SKP_ACCEPTED) return [];
  // TXarea counts every turn.
  const nTurns = Math.max(1, Math.round(quantityIn(row, 'TXarea', UNITS.area) / (sidesM[0] * sidesM[1])));
  const voltage = (magnitude * 1e-6) / (nTurns * quantityIn(row, 'RXarea', UNITS.area));
  return {
    timeS: timeMs / 1000,
    rampS: quantityIn(row, 'TXramp', UNITS.time),
    repetitionHz: numberIn(row, 'freq') ?? undefined,
    voltage,
    error: (Math.abs(voltage) * (numberIn(row, '%mag') ?? 0)) / 100 || null,
  };
}

/** Its soundings have no positions. Only the vertical component is read. */
export function readZongeTem({ name: file, text }: TextFile): TemSounding[] {
  let keywords = new Map<string, Line>();
  let heading: Heading | undefined;
  const rows: Row[] = [];
  for (const line of linesOf(text)) {
    const [, key, value = ''] = KEYWORD_LINE.exec(line.text) ?? [];
    if (key) keywords = new Map(keywords).set(key.toLowerCase(), { ...line, text: value });
    if (/^[$\\/!]/.test(line.text)) continue;
    if (HEADING.test(line.text)) heading = { columns: line.text.toLowerCase().split(/\s+/), separator: /\s+/ };
    else if (heading) rows.push({ ...parseRow(line, heading, file), keywords });
  }
  const vertical = rows.filter(({ cells }) => /^hz$/i.test(cells.get('cmp') ?? 'Hz'));
  if (vertical.length === 0)
    throw new FormatError(file, null, 'it has no values of Hz.', 'Export the vertical component.');
  // 150. and 150 are one station.
  const nameOf = ({ cells }: Row) => String(parseScalar(cells.get('station')!) ?? cells.get('station'));
  return [...groupBy(vertical, nameOf)].map(([name, own]) => {
    const loop = loopOf(own[0]!);
    return { name, file, latitude: null, longitude: null, loop, gates: own.flatMap((row) => gateOf(row, loop)) };
  });
}
