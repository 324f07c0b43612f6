import { isPresent } from '../../../mt/numerics/arrays';
import { scale } from '../../../mt/numerics/complex';
import { regressionCorrelations, type PairPowers } from '../../../mt/survey/correlations';
import { isTipper, type Component, type Station } from '../../../mt/survey/station';
import { damagedFile, FormatError } from '../../format-error';
import { parseCoordinate, type Axis } from '../../text/angles';
import { counted, quoteShort } from '../../text/messages';
import { numbersIn, parseScalar, usesDecimalComma } from '../../text/numbers';
import type { TextFile } from '../../text/text';
import { elevationInMetres, IMPEDANCE_UNITS_HINT, impedanceUnitFactor } from '../../units';
import { listedAzimuths, orthogonalised, type SensorAzimuths } from '../sensor-axes';
import { withStatedSign } from '../sign-convention';
import { parseElevation, readSitePosition } from '../site-position';
import {
  USUAL_LABELS,
  complexOrNull,
  errorOfEachPart,
  stationFromEstimates,
  type Estimate,
  type Reading,
  type ValueAndError,
} from '../station-draft';
import {
  attributeOf,
  childAt,
  childrenOf,
  contentOf,
  lineCounter,
  parseXml,
  unescapeXml,
  type XmlElement,
} from './xml';

/** By a value's output and input channels, or else by its name. */
const COMPONENT_OF_LABEL = new Map<string, Component>([...USUAL_LABELS, ['tx', 'tx'], ['ty', 'ty']]);

/** A variance and the covariances that it was made from agree to within this, after rounding. */
const VARIANCE_TOLERANCE = 0.01;

/** A `<Period>`, and where it is. */
interface Period {
  element: XmlElement;
  file: string;
  line: number;
}

export const isEmtfXml = (text: string): boolean => /<EM_TF[\s>]/i.test(text);

function readRoot(source: TextFile): XmlElement | undefined {
  const { name, text } = source;
  if (/<!ENTITY/i.test(text)) {
    throw new FormatError(name, null, 'it declares XML entities, which are not expanded.', 'Remove the DOCTYPE.');
  }
  if (!/<\/Data\s*>/i.test(text)) throw damagedFile(name, text.split('\n').length, 'the file ends before </Data>.');
  return childAt(parseXml(source), 'em_tf');
}

/** The parser forgives unclosed tags, so the periods that it finds are counted against those in the text. */
function periodsOf(root: XmlElement | undefined, { name: file, text }: TextFile): Period[] {
  const elements = childrenOf(childAt(root, 'data'), 'period');
  const withoutComments = text.replace(/<!--.*?(-->|$)/gs, '');
  const openingTags = withoutComments.match(/<Period\s/gi) ?? [];
  if (elements.length !== openingTags.length) {
    throw damagedFile(file, null, 'its tags are not nested properly, so some periods would be lost.');
  }
  const lineOf = lineCounter(text);
  return elements.map((element) => ({ element, file, line: lineOf(element) }));
}

function fieldUnitFactor(units: string, { file, line }: Period): number {
  const isUnstated = /^[[\]\s]*$/.test(units);
  const factor = isUnstated ? 1 : impedanceUnitFactor(units);
  if (factor !== null) return factor;
  const problem = `the impedance's unit ${quoteShort(units)} is not known.`;
  throw new FormatError(file, line, problem, IMPEDANCE_UNITS_HINT);
}

/** The `<value>`s under one tag of a period. Each must be `count` numbers. */
function readValues({ element, file, line }: Period, tag: string, count: number): [Component, (number | null)[]][] {
  const what = `<${tag.toUpperCase()}> of this period`;
  return childrenOf(childAt(element, tag), 'value').map((value) => {
    const channels = attributeOf(value, 'output') + attributeOf(value, 'input');
    const label = channels || attributeOf(value, 'name');
    const component = COMPONENT_OF_LABEL.get(label.toLowerCase());
    const content = { number: line, text: contentOf(value) };
    const numbers = numbersIn(content, file, what, usesDecimalComma([content]));
    if (!component || numbers.length !== count) {
      throw damagedFile(
        file,
        line,
        `${what} has a value that lacks its channels or is not ${counted(count, 'number')}.`,
      );
    }
    return [component, numbers];
  });
}

function frequencyOfPeriod({ element }: Period): number {
  const value = parseScalar(attributeOf(element, 'value')) ?? NaN;
  const inHertz = /^h/i.test(attributeOf(element, 'units'));
  return inHertz ? value : 1 / value;
}

/** The real part of one element of a period's covariance matrix, such as `z.residcov`. NaN if it is not there. */
function covarianceOf({ element }: Period, tag: string, output: string, input: string): number {
  const isWanted = (value: XmlElement) =>
    attributeOf(value, 'output').toLowerCase() === output && attributeOf(value, 'input').toLowerCase() === input;
  const [realPart = ''] = contentOf(childrenOf(childAt(element, tag), 'value').find(isWanted)).split(/\s+/);
  return parseScalar(realPart) ?? NaN;
}

/** Of the electric (`e`) or the magnetic (`h`) pair of channels. */
function powersOf(period: Period, tag: string, field: 'e' | 'h'): PairPowers {
  const x = `${field}x`;
  const y = `${field}y`;
  return {
    xx: covarianceOf(period, tag, x, x),
    yy: covarianceOf(period, tag, y, y),
    xy: covarianceOf(period, tag, x, y),
  };
}

/**
 * The format's variance is that of the complex value, which is N S. Early files converted from Z files have half of it,
 * the variance of each part, and their own N and S show that.
 */
function errorOf(period: Period, tag: 'z' | 't', component: Component, variance: number | null | undefined): number {
  const output = isTipper(component) ? 'hz' : `e${component[0]}`;
  const input = `h${component[1]}`;
  const residual = covarianceOf(period, `${tag}.residcov`, output, output);
  const complexVariance = residual * covarianceOf(period, `${tag}.invsigcov`, input, input);
  if (!isPresent(variance)) return errorOfEachPart(complexVariance);
  const isOfEachPart = Math.abs((2 * variance) / complexVariance - 1) < VARIANCE_TOLERANCE;
  return isOfEachPart ? Math.sqrt(variance) : errorOfEachPart(variance);
}

/** A period's impedance (`z`) or tipper (`t`), multiplied by `factor`. */
function readMeasurements(period: Period, tag: 'z' | 't', factor: number): [Component, ValueAndError][] {
  const variances = new Map(readValues(period, `${tag}.var`, 1));
  return readValues(period, tag, 2).map(([component, [re, im]]) => {
    const value = complexOrNull(re, im);
    const error = errorOf(period, tag, component, variances.get(component)?.[0]);
    return [component, { value: value && scale(value, factor), error: error * factor }];
  });
}

function readEstimate(period: Period, usualUnits: string): Estimate {
  const units = attributeOf(childAt(period.element, 'z'), 'units') || usualUnits;
  const listed = [
    ...readMeasurements(period, 'z', fieldUnitFactor(units, period)),
    ...readMeasurements(period, 't', 1),
  ];
  const measurements = new Map(listed);
  if (measurements.size < listed.length)
    throw damagedFile(period.file, period.line, 'this period has an element twice.');
  const correlations = regressionCorrelations(
    powersOf(period, 'z.residcov', 'e'),
    powersOf(period, 'z.invsigcov', 'h'),
    powersOf(period, 't.invsigcov', 'h'),
  );
  return { line: period.line, frequency: frequencyOfPeriod(period), measurements, correlations };
}

/** The impedance's units as the file declares them once, for the periods that state none. */
function declaredUnits(root: XmlElement | undefined): string {
  const dataTypes = childrenOf(childAt(root, 'datatypes'), 'datatype');
  const impedance = dataTypes.find((type) => attributeOf(type, 'name').toLowerCase() === 'z');
  return attributeOf(impedance, 'units');
}

function sensorAzimuths(root: XmlElement | undefined): Partial<SensorAzimuths> {
  const sensors = ['inputchannels', 'outputchannels']
    .map((group) => childAt(root, 'sitelayout', group) ?? childAt(root, group))
    .flatMap((group) => [...childrenOf(group, 'magnetic'), ...childrenOf(group, 'electric')]);
  function azimuthOf(name: string): number | undefined {
    const sensor = sensors.find((candidate) => attributeOf(candidate, 'name').toLowerCase() === name);
    return parseScalar(attributeOf(sensor, 'orientation')) ?? undefined;
  }
  return { hx: azimuthOf('hx'), hy: azimuthOf('hy'), ex: azimuthOf('ex'), ey: azimuthOf('ey') };
}

/** `orthogonal` data state their angle; `sitelayout` data are in the directions of the sensors. */
function withAxes(station: Station, root: XmlElement | undefined): { station: Station; warnings: string[] } {
  const orientation = childAt(root, 'site', 'orientation');
  if (!/orthogonal/i.test(contentOf(orientation))) {
    const { azimuths, warnings } = listedAzimuths(sensorAzimuths(root));
    return { station: orthogonalised(station, azimuths), warnings };
  }
  const angleDeg = parseScalar(attributeOf(orientation, 'angle_to_geographic_north')) ?? 0;
  return { station: { ...station, rotation: station.frequencies.map(() => angleDeg) }, warnings: [] };
}

function withPosition(station: Station, root: XmlElement | undefined): Station {
  const location = childAt(root, 'site', 'location');
  const coordinate = (axis: Axis) => parseCoordinate(contentOf(childAt(location, axis)), axis, station.file, null);
  const elevation = childAt(location, 'elevation');
  const inFeet = /^f/i.test(attributeOf(elevation, 'units'));
  const position = readSitePosition({
    latitude: () => coordinate('latitude'),
    longitude: () => coordinate('longitude'),
    elevation: () => elevationInMetres(parseElevation(contentOf(elevation), station.file, null), inFeet),
  });
  return { ...station, ...position };
}

/** Reads EMTF XML (Kelbert 2020, Geophysics 85, F1). */
export function readEmtfXml(source: TextFile): Reading {
  const root = readRoot(source);
  const usualUnits = declaredUnits(root);
  const estimates = periodsOf(root, source).map((period) => readEstimate(period, usualUnits));
  const id = unescapeXml(contentOf(childAt(root, 'site', 'id')));
  const measured = stationFromEstimates(source.name, id, estimates);
  const { station, warnings } = withAxes(withPosition(measured, root), root);
  const convention = contentOf(childAt(root, 'processinginfo', 'signconvention'));
  return { stations: [withStatedSign(station, convention)], warnings };
}
