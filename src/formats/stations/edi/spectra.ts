import { indicesWhere } from '../../../mt/numerics/arrays';
import { add, conj, div, mul, negate, sub, type Complex } from '../../../mt/numerics/complex';
import { regressionCorrelations, type PairPowers } from '../../../mt/survey/correlations';
import type { Component } from '../../../mt/survey/station';
import { damagedFile, FormatError } from '../../format-error';
import { numbersIn, parseScalar } from '../../text/numbers';
import { errorOfEachPart, stationFromEstimates, type Estimate, type ValueAndError } from '../station-draft';
import type { Block } from './blocks';
import { channelTypeOf, numericOption, optionsOf, type Options } from './options';
import type { SectionReading } from './section';
import { fromSensorAxes, hxAzimuthDeg, type Sensors } from './sensors';
import { blockData, blockValues, type NumberStyle } from './values';

/** Each output channel, and the elements that are its response to Hx and to Hy. */
const OUTPUTS = [
  { type: 'EX', components: ['xx', 'xy'] },
  { type: 'EY', components: ['yx', 'yy'] },
  { type: 'HZ', components: ['tx', 'ty'] },
] as const;

/** Any horizontal magnetic channel, local or remote: HX, RHX, RRHX, RX and their Y. */
const HORIZONTAL_MAGNETIC = /^(R*H[XY]|R[XY])$/;

/** Something's x and y. */
type Pair<T> = readonly [T, T];

/** ⟨a b*⟩, for two channels by their rows in the spectra. */
type CrossPower = (a: number, b: number) => Complex;

interface Channels {
  /** Each channel's type, in the order of the spectra's rows. */
  types: string[];
  /** The rows of the local Hx and Hy. */
  magnetic: Pair<number>;
  /** The rows of the remote Hx and Hy, if there are any. */
  remote: Pair<number> | null;
  sensors: Sensors;
}

/** Each channel's definition, in the order of the spectra's rows. */
function listedChannels(
  heading: Block,
  measurements: readonly Block[],
  { file, decimalComma }: NumberStyle,
): Options[] {
  const defined = measurements.map(optionsOf).map((options) => ({
    id: parseScalar(options.get('ID')?.value ?? ''),
    options,
  }));
  const listed: Options[] = [];
  for (const line of blockData(heading).lines) {
    for (const id of numbersIn(line, file, 'the channel list', decimalComma)) {
      const channel = defined.find((candidate) => candidate.id === id);
      if (!channel) {
        const hint = 'Add its definition, or export the file as impedances.';
        throw new FormatError(file, line.number, `channel ${id} has no >HMEAS or >EMEAS line.`, hint);
      }
      listed.push(channel.options);
    }
  }
  return listed;
}

/** The first Hx and Hy are the local field. The next two horizontal magnetic channels are the remote reference. */
function readChannels(heading: Block, measurements: readonly Block[], style: NumberStyle): Channels {
  const listed = listedChannels(heading, measurements, style);
  const types = listed.map(channelTypeOf);
  const magnetic = [types.indexOf('HX'), types.indexOf('HY')] as const;
  if (magnetic.includes(-1)) throw damagedFile(style.file, heading.line, '>=SPECTRASECT lists no HX and HY channels.');
  const others = indicesWhere(types, (type, row) => HORIZONTAL_MAGNETIC.test(type) && !magnetic.includes(row));
  const sensorOf = (type: string) => listed[types.indexOf(type)];
  const sensors = { hx: sensorOf('HX'), hy: sensorOf('HY'), ex: sensorOf('EX'), ey: sensorOf('EY') };
  return { types, magnetic, remote: others.length >= 2 ? [others[0]!, others[1]!] : null, sensors };
}

/** A block's n × n numbers hold the real parts on and below the diagonal, and the imaginary parts above it. */
function readCrossPowers(block: Block, n: number, style: NumberStyle): CrossPower {
  const numbers = blockValues(block, style, { count: n * n, because: `${n} channels need ${n * n}` });
  const at = (row: number, column: number) => numbers[row * n + column] ?? NaN;
  return (a, b) => {
    if (a === b) return [at(a, a), 0];
    if (a > b) return [at(a, b), at(b, a)];
    return conj([at(b, a), at(a, b)]);
  };
}

/** a₀ b₀ + a₁ b₁ */
const sumOfProducts = (a: Pair<Complex>, b: Pair<Complex>): Complex => add(mul(a[0], b[0]), mul(a[1], b[1]));

/** The real cross power of the signals u₀ c₀ + u₁ c₁ and v₀ c₀ + v₁ c₁ made from two channels c: Re Σ uᵢ ⟨cᵢ cⱼ*⟩ vⱼ*. */
function sharedPower(u: Pair<Complex>, v: Pair<Complex>, channels: Pair<number>, cross: CrossPower): number {
  const term = (i: 0 | 1, j: 0 | 1) => mul(mul(u[i], cross(channels[i], channels[j])), conj(v[j]))[0];
  const firstRow = term(0, 0) + term(0, 1);
  const secondRow = term(1, 0) + term(1, 1);
  return firstRow + secondRow;
}

/** The two columns of ⟨H R*⟩⁻¹. */
function inverseColumns(cross: CrossPower, [hx, hy]: Pair<number>, [rx, ry]: Pair<number>): Pair<Pair<Complex>> {
  const xx = cross(hx, rx);
  const xy = cross(hx, ry);
  const yx = cross(hy, rx);
  const yy = cross(hy, ry);
  const determinant = sub(mul(xx, yy), mul(xy, yx));
  return [
    [div(yy, determinant), div(negate(yx), determinant)],
    [div(negate(xy), determinant), div(xx, determinant)],
  ];
}

/** An output channel's row in the spectra, and its response to Hx and Hy. */
interface Response {
  row: number;
  t: Pair<Complex>;
}

/** t = ⟨o R*⟩⟨H R*⟩⁻¹ (Gamble, Goubau and Clarke 1979, Geophysics 44, 53). */
function responseOf(cross: CrossPower, row: number, { magnetic, remote }: Channels): Response {
  const reference = remote ?? magnetic;
  const [firstColumn, secondColumn] = inverseColumns(cross, magnetic, reference);
  const withReference: Pair<Complex> = [cross(row, reference[0]), cross(row, reference[1])];
  return { row, t: [sumOfProducts(withReference, firstColumn), sumOfProducts(withReference, secondColumn)] };
}

/** Re ⟨(a − t H)(b − u H)*⟩, for two outputs a and b with the responses t and u. */
function residualPower(cross: CrossPower, a: Response, b: Response, magnetic: Pair<number>): number {
  const predictedWith = ({ t }: Response, row: number) =>
    sumOfProducts(t, [cross(magnetic[0], row), cross(magnetic[1], row)])[0];
  const [outputPower] = cross(a.row, b.row);
  return outputPower - predictedWith(a, b.row) - predictedWith(b, a.row) + sharedPower(a.t, b.t, magnetic, cross);
}

/** ⟨R H*⟩⁻¹ ⟨R R*⟩ ⟨H R*⟩⁻¹ */
function inverseSignalPowers(cross: CrossPower, { magnetic, remote }: Channels): PairPowers {
  const reference = remote ?? magnetic;
  const conjugated = ([first, second]: Pair<Complex>): Pair<Complex> => [conj(first), conj(second)];
  const [firstColumn, secondColumn] = inverseColumns(cross, magnetic, reference);
  const x = conjugated(firstColumn);
  const y = conjugated(secondColumn);
  const power = (u: Pair<Complex>, v: Pair<Complex>) => sharedPower(u, v, reference, cross);
  return { xx: power(x, x), yy: power(y, y), xy: power(x, y) };
}

/** One >SPECTRA block. A complex variance is the residual power times the inverse signal power, over the averages. */
function readEstimate(block: Block, channels: Channels, style: NumberStyle): Estimate {
  const options = optionsOf(block);
  const frequency = numericOption(options, 'FREQ', style.file) ?? 0;
  if (frequency <= 0) throw damagedFile(style.file, block.line, '>SPECTRA has no FREQ above zero.');
  const nAverages = numericOption(options, 'AVGT', style.file) ?? NaN;
  const cross = readCrossPowers(block, channels.types.length, style);
  const inverseSignal = inverseSignalPowers(cross, channels);
  const residual = (a: Response, b: Response) => residualPower(cross, a, b, channels.magnetic);

  const responses = new Map<string, Response>();
  const measurements = new Map<Component, ValueAndError>();
  for (const { type, components } of OUTPUTS) {
    const row = channels.types.indexOf(type);
    if (row < 0) continue;
    const response = responseOf(cross, row, channels);
    const errorWith = (power: number) => errorOfEachPart(Math.abs(residual(response, response) * power) / nAverages);
    responses.set(type, response);
    measurements.set(components[0], { value: response.t[0], error: errorWith(inverseSignal.xx) });
    measurements.set(components[1], { value: response.t[1], error: errorWith(inverseSignal.yy) });
  }
  const ex = responses.get('EX');
  const ey = responses.get('EY');
  const electric = ex && ey ? { xx: residual(ex, ex), yy: residual(ey, ey), xy: residual(ex, ey) } : null;
  return { line: block.line, frequency, measurements, correlations: regressionCorrelations(electric, inverseSignal) };
}

/** A station from a `>=SPECTRASECT`. Spectra without `ROTSPEC` are in the directions of the sensors. */
export function stationFromSpectra(
  id: string,
  section: readonly Block[],
  measurements: readonly Block[],
  style: NumberStyle,
): SectionReading {
  const heading = section[0]!;
  const channels = readChannels(heading, measurements, style);
  const spectra = section.filter((block) => block.keyword === 'SPECTRA');
  const statedCount = numericOption(optionsOf(heading), 'NFREQ', style.file);
  if (statedCount !== null && spectra.length < statedCount) {
    throw damagedFile(
      style.file,
      heading.line,
      `NFREQ is ${statedCount}, but ${spectra.length} >SPECTRA blocks follow.`,
    );
  }
  const estimates = spectra.map((block) => readEstimate(block, channels, style));
  const station = stationFromEstimates(style.file, id, estimates);
  const anglesDeg = spectra.map((block) => numericOption(optionsOf(block), 'ROTSPEC', style.file));
  station.rotation = anglesDeg.map((angleDeg) => angleDeg ?? hxAzimuthDeg(channels.sensors));
  station.history.push(`Computed from spectra, with ${channels.remote ? 'the remote' : 'a local'} reference.`);

  const warnings = new Set<string>();
  const isAsMeasured = anglesDeg.every((angleDeg) => angleDeg === null);
  const orthogonal = isAsMeasured ? fromSensorAxes(station, channels.sensors, warnings) : station;
  return { station: orthogonal, warnings: [...warnings], findings: [] };
}
