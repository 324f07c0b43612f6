import { hasTipper, IMPEDANCE, isTipper, TIPPER, type Component, type Station } from '../../../mt/survey/station';
import { toDms } from '../../text/angles';
import { oneLine } from '../../text/messages';
import { joinLines, plainDecimal, scientific, wrapValues } from '../../text/output';
import { AXES_KEYS, AXES_NOTE } from './declination';

/** Written for a missing value, and declared in >HEAD. */
const EMPTY = 1e32;

/** Five numbers of this width fit in 80 columns. */
const NUMBER_WIDTH = 14;
const NUMBERS_PER_LINE = 5;

/** Header options that describe the numbers as they are written here, so the original's no longer hold. */
const REWRITTEN_OPTION = /^(DATAID|LAT|LATITUDE|LON|LONG|LONGITUDE|ELEV|ELEVATION|UNITS|EMPTY|STDVERS)$/;

const CHANNEL_TYPES = ['HX', 'HY', 'HZ', 'EX', 'EY'];

const USUAL_MEASUREMENTS = [
  '>HMEAS ID=1001.001 CHTYPE=HX X=0.0 Y=0.0 Z=0.0 AZM=0.0',
  '>HMEAS ID=1002.001 CHTYPE=HY X=0.0 Y=0.0 Z=0.0 AZM=90.0',
  '>HMEAS ID=1003.001 CHTYPE=HZ X=0.0 Y=0.0 Z=0.0 AZM=0.0',
  '>EMEAS ID=1004.001 CHTYPE=EX X=0.0 Y=0.0 Z=0.0 X2=0.0 Y2=0.0 Z2=0.0',
  '>EMEAS ID=1005.001 CHTYPE=EY X=0.0 Y=0.0 Z=0.0 X2=0.0 Y2=0.0 Z2=0.0',
];

/** Other programs take any `>` for the start of a block, even in free text. */
const freeText = (text: string): string => oneLine(text).replaceAll('>', ')');
const quoted = (text: string): string => `"${freeText(text).replaceAll('"', "'")}"`;

function optionLine([key, value]: [string, string]): string {
  const isPlain = /^[\w/.:+-]+$/.test(value);
  return `  ${key}=${isPlain ? value : quoted(value)}`;
}

function positionLines({ latitude, longitude, elevation }: Station, prefix: '' | 'REF'): string[] {
  const lines: string[] = [];
  if (latitude !== null && longitude !== null) {
    lines.push(`  ${prefix}LAT=${toDms(latitude)}`, `  ${prefix}LONG=${toDms(longitude)}`);
  }
  if (elevation !== null) lines.push(`  ${prefix}ELEV=${plainDecimal(elevation, 3)}`);
  return lines;
}

/** The lines of >=MTSECT that name each type of channel by the ID of its first definition. */
function channelIdLines(measurements: readonly string[]): string[] {
  const lines: string[] = [];
  for (const type of CHANNEL_TYPES) {
    const definition = measurements.find((line) => line.toUpperCase().includes(`CHTYPE=${type}`));
    const id = /\bID=([\d.]+)/i.exec(definition ?? '')?.[1];
    if (id) lines.push(`  ${type}=${id}`);
  }
  return lines;
}

/** The original's channel definitions, where they are complete enough for other programs to use. */
function measurementLines(station: Station): string[] {
  const original = station.header?.measurements ?? [];
  const tidied = original.map((line) => line.replace(/\s+/g, ' ').replace(/ ?= ?/g, '='));
  const nNeeded = hasTipper(station) ? CHANNEL_TYPES.length : CHANNEL_TYPES.length - 1;
  return channelIdLines(tidied).length >= nNeeded ? tidied : USUAL_MEASUREMENTS;
}

/** The original's options that still hold. Once a declination has been added, the angles count from true north. */
function keptOptions({ header, declinationDeg }: Station): [string, string][] {
  const kept = (header?.options ?? []).filter(([key]) => !REWRITTEN_OPTION.test(key));
  if (declinationDeg === undefined) return kept;
  const others = kept.filter(([key]) => !AXES_KEYS.includes(key));
  return [...others, ['COORDINATE_SYSTEM', 'geographic']];
}

function headBlock(station: Station): string[] {
  return [
    '>HEAD',
    `  DATAID=${quoted(station.id)}`,
    ...keptOptions(station).map(optionLine),
    ...positionLines(station, ''),
    '  UNITS=M',
    '  STDVERS="SEG 1.0"',
    '  EMPTY=1.0E+32',
  ];
}

/** The original's notes, then what was done to the data, then the sign convention that now holds. */
function infoBlock({ header, history, declinationDeg }: Station): string[] {
  const isOutdated = (note: string) =>
    /sign[ _]?convention/i.test(note) || (declinationDeg !== undefined && AXES_NOTE.test(note));
  const original = (header?.notes ?? []).filter((note) => !isOutdated(note));
  const notes = [...original, ...history.map((step) => `mtflow - ${step}`), 'SIGNCONVENTION=exp(+iwt)'];
  return ['>INFO', ...notes.map((note) => `  ${freeText(note)}`)];
}

function definitionsHeading(station: Station, measurements: readonly string[]): string[] {
  return [
    '>=DEFINEMEAS',
    `  MAXCHAN=${measurements.length}`,
    '  MAXRUN=999',
    '  MAXMEAS=9999',
    '  UNITS=M',
    '  REFTYPE=CART',
    ...positionLines(station, 'REF'),
  ];
}

function sectionHeading(station: Station, measurements: readonly string[]): string[] {
  return [
    '>=MTSECT',
    `  SECTID=${quoted(station.id)}`,
    `  NFREQ=${station.frequencies.length}`,
    ...channelIdLines(measurements),
  ];
}

function dataBlock(heading: string, values: readonly (number | null | undefined)[]): string[] {
  const numbers = values.map((value) => scientific(value ?? EMPTY, 7).padStart(NUMBER_WIDTH));
  return [`>${heading} //${values.length}`, ...wrapValues(numbers, NUMBERS_PER_LINE)];
}

function blockHeadings(component: Component): { real: string; imaginary: string; variance: string } {
  const name = component.toUpperCase();
  if (isTipper(component)) {
    return { real: `${name}R.EXP ROT=TROT`, imaginary: `${name}I.EXP ROT=TROT`, variance: `${name}VAR.EXP ROT=TROT` };
  }
  return { real: `Z${name}R ROT=ZROT`, imaginary: `Z${name}I ROT=ZROT`, variance: `Z${name}.VAR ROT=ZROT` };
}

function componentBlocks(station: Station, component: Component): string[] {
  const headings = blockHeadings(component);
  const realParts = station.values[component].map((value) => value?.[0]);
  const imaginaryParts = station.values[component].map((value) => value?.[1]);
  const variances = station.errors[component].map((error) => (error === null ? null : error ** 2));
  return [
    ...dataBlock(headings.real, realParts),
    ...dataBlock(headings.imaginary, imaginaryParts),
    ...dataBlock(headings.variance, variances),
  ];
}

function tipperBlocks(station: Station): string[] {
  if (!hasTipper(station)) return [];
  return [
    ...dataBlock('TROT', station.rotation),
    ...TIPPER.flatMap((component) => componentBlocks(station, component)),
  ];
}

/** SEG 1.0 with impedances, in the form that WinGLink imports. */
export function writeEdi(station: Station): string {
  const measurements = measurementLines(station);
  return joinLines([
    ...headBlock(station),
    '',
    ...infoBlock(station),
    '',
    ...definitionsHeading(station, measurements),
    '',
    ...measurements,
    '',
    ...sectionHeading(station, measurements),
    '',
    ...dataBlock('FREQ', station.frequencies),
    ...dataBlock('ZROT', station.rotation),
    ...IMPEDANCE.flatMap((component) => componentBlocks(station, component)),
    ...tipperBlocks(station),
    '>END',
  ]);
}
