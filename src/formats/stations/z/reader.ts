import { isPresent } from '../../../mt/numerics/arrays';
import type { Complex } from '../../../mt/numerics/complex';
import { regressionCorrelations, type PairPowers } from '../../../mt/survey/correlations';
import type { Component } from '../../../mt/survey/station';
import { damagedFile } from '../../format-error';
import { parseCoordinate } from '../../text/angles';
import { numbersIn, parseScalar, usesDecimalComma } from '../../text/numbers';
import { linesOf, splitBefore, type Line, type TextFile } from '../../text/text';
import { listedAzimuths, orthogonalised, type SensorAzimuths } from '../sensor-axes';
import { readSitePosition } from '../site-position';
import {
  errorOfEachPart,
  stationFromEstimates,
  type Estimate,
  type Reading,
  type ValueAndError,
} from '../station-draft';

/** The two elements that each output channel gives: its response to Hx, and to Hy. */
const COMPONENTS_OF_OUTPUT: Record<string, readonly Component[] | undefined> = {
  hz: ['tx', 'ty'],
  ex: ['xx', 'xy'],
  ey: ['yx', 'yy'],
};

/** The three matrices of each period, in the order of the file. */
const MATRICES = [
  { name: 'Transfer Functions', heading: /^transfer\s+functions/i },
  { name: 'Inverse Coherent Signal Power Matrix', heading: /^inverse\s+coherent/i },
  { name: 'Residual Covariance', heading: /^residual\s+cov/i },
];

/** Hx and Hy. */
const INPUT_CHANNELS = 2;

/** The position and, optionally, the declination, which holds whatever has become of the position. */
const COORDINATE_LINE = /^coordinate\w*(.*?)(?:declination\s*(\S*).*)?$/i;

/** Latitude and longitude, which may touch, and perhaps an elevation. */
const POSITION = /^(\S+?)(?:\s+|(?<=\d)(?=-))(\S+)(?:\s+\S+)?$/;

const CHANNEL_COUNT = /number of channels/i;

/** A channel's number, azimuth, tilt and name. */
const CHANNEL_LINE = /^\d+\s+(\S+)\s+\S+\s(.*[he][xyz].*)$/i;

/** Where a channel's name may have its type: `PKDHx`, `TS1 HxTS1`, `TS1 Hx 01` or `TS1HxTS1`. */
const TYPE_IN_NAME = [/([he][xyz])$/i, /\b([he][xyz])\S*$/i, /\b([he][xyz])\b/i, /([he][xyz])/i];

interface Channel {
  /** In lower case, as `hx`. */
  type: string;
  /** East of true north. */
  azimuthDeg: number;
}

interface Site {
  id: string;
  /** The line of the coordinates, which are still text. */
  line: number | null;
  latitude: string;
  longitude: string;
  declinationDeg: number;
}

export const isZFile = (text: string): boolean => CHANNEL_COUNT.test(text) && /^[ \t]*period[ \t]*:/im.test(text);

/** How many numbers the lower triangle of a complex n × n matrix has. */
const triangleSize = (n: number): number => n * (n + 1);

/** The real part of element (i, j) of such a triangle, stored by rows. */
const realPartOf = (triangle: readonly number[], i: number, j: number): number =>
  triangle[triangleSize(Math.max(i, j)) + 2 * Math.min(i, j)]!;

/** Null unless both channels are there. */
function powersOf(triangle: readonly number[], x: number, y: number): PairPowers | null {
  if (x < 0 || y < 0) return null;
  return { xx: realPartOf(triangle, x, x), yy: realPartOf(triangle, y, y), xy: realPartOf(triangle, x, y) };
}

/** The numbers between the heading of `MATRICES[k]` and the next one. */
function readMatrix(period: readonly Line[], k: number, size: number, file: string): number[] {
  const { name } = MATRICES[k]!;
  const headingLines = MATRICES.map(({ heading }) => period.findIndex(({ text }) => heading.test(text)));
  const start = headingLines[k]!;
  const body = start < 0 ? [] : period.slice(start + 1, headingLines[k + 1]);
  const decimalComma = usesDecimalComma(body);
  const numbers = body.flatMap((line) => numbersIn(line, file, name, decimalComma));
  if (numbers.length !== size) {
    throw damagedFile(file, period[0]!.number, `this period's ${name} has ${numbers.length} numbers, not ${size}.`);
  }
  return numbers.map((value) => value ?? NaN);
}

/** One period: the transfer functions, then S and N as lower triangles. The complex variance of element ij is Nᵢᵢ Sⱼⱼ. */
function readPeriod(period: readonly Line[], outputs: readonly string[], file: string): Estimate {
  const { number: line, text } = period[0]!;
  const periodS = parseScalar(/:\s*(\S+)/.exec(text)?.[1] ?? '') ?? NaN;
  const functions = readMatrix(period, 0, 2 * INPUT_CHANNELS * outputs.length, file);
  const inverseSignal = readMatrix(period, 1, triangleSize(INPUT_CHANNELS), file);
  const residual = readMatrix(period, 2, triangleSize(outputs.length), file);

  const measurements = new Map<Component, ValueAndError>();
  for (const [output, type] of outputs.entries()) {
    // Only the first channel of a type is this station's.
    if (outputs.indexOf(type) !== output) continue;
    const components = COMPONENTS_OF_OUTPUT[type] ?? [];
    for (const [input, component] of components.entries()) {
      const realAt = 2 * (INPUT_CHANNELS * output + input);
      const value: Complex = [functions[realAt]!, functions[realAt + 1]!];
      const error = errorOfEachPart(realPartOf(residual, output, output) * realPartOf(inverseSignal, input, input));
      measurements.set(component, { value, error });
    }
  }
  const electric = powersOf(residual, outputs.indexOf('ex'), outputs.indexOf('ey'));
  const correlations = regressionCorrelations(electric, powersOf(inverseSignal, 0, 1));
  return { line, frequency: 1 / periodS, measurements, correlations };
}

/** The station's name is on the line above its coordinates. */
function readSite(header: readonly Line[]): Site {
  const index = header.findIndex((line) => /^coordinate/i.test(line.text));
  const [, position = '', declination] = COORDINATE_LINE.exec(header[index]?.text ?? '') ?? [];
  // Any other text is left for the latitude's reader to complain of.
  const [, latitude = position, longitude = ''] = POSITION.exec(position.trim()) ?? [];
  return {
    id: header[index - 1]?.text.replace(/^station\s*:\s*/i, '') ?? '',
    line: header[index]?.number ?? null,
    latitude,
    longitude,
    declinationDeg: parseScalar(declination || '0') ?? NaN,
  };
}

/** A station's own name may look like a type, as in `HxKEY`. The first two names, Hx and Hy, show where to look. */
function typesIn(names: readonly string[]): string[] {
  const typeAt = (place: RegExp, name = '') => place.exec(name)?.[1]?.toLowerCase();
  const fitting = TYPE_IN_NAME.filter((place) => typeAt(place, names[0]) === 'hx' && typeAt(place, names[1]) === 'hy');
  return names.map((name) => fitting.map((place) => typeAt(place, name)).find(isPresent) ?? '');
}

/** The file's orientations are from magnetic north, so the declination is added. */
function readChannels(header: readonly Line[], declinationDeg: number, file: string): Channel[] {
  const belowCount = header.slice(header.findIndex(({ text }) => CHANNEL_COUNT.test(text)) + 1);
  const matches = belowCount.map(({ text }) => CHANNEL_LINE.exec(text)).filter(isPresent);
  const types = typesIn(matches.map(([, , name]) => name!));
  const channels = matches.map(([, azimuth], i) => ({
    type: types[i]!,
    azimuthDeg: (parseScalar(azimuth!) ?? NaN) + declinationDeg,
  }));
  const startsWithInputs = channels[0]?.type === 'hx' && channels[1]?.type === 'hy';
  if (!startsWithInputs || channels.some(({ azimuthDeg }) => Number.isNaN(azimuthDeg))) {
    throw damagedFile(
      file,
      null,
      'the header does not list Hx, Hy and then the other channels, with their orientations.',
    );
  }
  return channels;
}

function sensorAzimuths(channels: readonly Channel[]): Partial<SensorAzimuths> {
  const azimuthOf = (type: string) => channels.find((channel) => channel.type === type)?.azimuthDeg;
  return { hx: azimuthOf('hx'), hy: azimuthOf('hy'), ex: azimuthOf('ex'), ey: azimuthOf('ey') };
}

/** Reads EMTF's .zmm, .zrr and .zss (Eisel and Egbert 2001). */
export function readZFile({ name: file, text }: TextFile): Reading {
  const lines = linesOf(text);
  const { header, parts: periods } = splitBefore(lines, (line) => /^period\s*:/i.test(line.text));
  const site = readSite(header);
  const channels = readChannels(header, site.declinationDeg, file);
  const statedCount = Number(/number of frequencies\s*(\d+)/i.exec(text)?.[1] ?? 0);
  if (periods.length < statedCount) {
    throw damagedFile(
      file,
      lines.at(-1)!.number,
      `the file ends after ${periods.length} of its ${statedCount} periods.`,
    );
  }

  const outputs = channels.slice(INPUT_CHANNELS).map(({ type }) => type);
  const estimates = periods.map((period) => readPeriod(period, outputs, file));
  const measured = stationFromEstimates(file, site.id, estimates);
  const position = readSitePosition({
    latitude: () => parseCoordinate(site.latitude, 'latitude', file, site.line),
    longitude: () => parseCoordinate(site.longitude, 'longitude', file, site.line),
    elevation: () => null,
  });
  const { azimuths, warnings } = listedAzimuths(sensorAzimuths(channels));
  const declinationDeg = site.declinationDeg || undefined;
  return { stations: [{ ...orthogonalised(measured, azimuths), ...position, declinationDeg }], warnings };
}
