import { scale } from '../../../mt/numerics/complex';
import type { Component, Station } from '../../../mt/survey/station';
import { FIELD_UNITS_PER_OHM } from '../../../mt/tensor/impedance';
import { damagedFile, FormatError } from '../../format-error';
import { parseCoordinate, type Axis } from '../../text/angles';
import { counted, quoteShort } from '../../text/messages';
import { numbersIn, parseScalar, usesDecimalComma } from '../../text/numbers';
import type { TextFile } from '../../text/text';
import { elevationInMetres, FIELD_UNITS_PER_V_M_T } from '../../units';
import { USUAL_LABELS } from '../component-labels';
import { orthogonalised, type SensorAzimuths } from '../sensor-axes';
import { parseElevation, readSitePosition } from '../site-position';
import { withStatedSign } from '../sign-convention';
import { complexOrNull, stationFromSamples, type Reading, type Sample } from '../station-draft';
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
  const bare = units.toLowerCase().replace(/[[\]\s()]/g, '');
  if (bare === '' || bare === 'mv/km/nt') return 1;
  if (bare === 'v/m/t') return FIELD_UNITS_PER_V_M_T;
  if (bare === 'ohm' || bare === 'ohms' || bare === 'v/m/a/m') return FIELD_UNITS_PER_OHM;
  const problem = `the impedance's unit ${quoteShort(units)} is not known.`;
  throw new FormatError(file, line, problem, 'Use [mV/km]/[nT], [V/m]/[T] or Ohm.');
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

/** A period's impedance (`z`) or tipper (`t`), multiplied by `factor`. */
function readSamples(period: Period, tag: 'z' | 't', factor: number): Sample[] {
  const frequency = frequencyOfPeriod(period);
  const variances = new Map(readValues(period, `${tag}.var`, 1));
  return readValues(period, tag, 2).map(([component, [re, im]]) => {
    const value = complexOrNull(re, im);
    const variance = variances.get(component)?.[0] ?? NaN;
    return {
      line: period.line,
      frequency,
      component,
      value: value && scale(value, factor),
      error: Math.sqrt(variance) * factor,
    };
  });
}

/** The impedance's units as the file declares them once, for the periods that state none. */
function declaredUnits(root: XmlElement | undefined): string {
  const dataTypes = childrenOf(childAt(root, 'datatypes'), 'datatype');
  const impedance = dataTypes.find((type) => attributeOf(type, 'name').toLowerCase() === 'z');
  return attributeOf(impedance, 'units');
}

function sensorAzimuths(root: XmlElement | undefined): SensorAzimuths {
  const sensors = ['inputchannels', 'outputchannels']
    .map((group) => childAt(root, 'sitelayout', group) ?? childAt(root, group))
    .flatMap((group) => [...childrenOf(group, 'magnetic'), ...childrenOf(group, 'electric')]);
  function azimuthOf(name: string): number | null | undefined {
    const sensor = sensors.find((candidate) => attributeOf(candidate, 'name').toLowerCase() === name);
    return parseScalar(attributeOf(sensor, 'orientation'));
  }
  const hx = azimuthOf('hx') ?? 0;
  return { hx, hy: azimuthOf('hy') ?? hx + 90, ex: azimuthOf('ex') ?? hx, ey: azimuthOf('ey') ?? hx + 90 };
}

/** `orthogonal` data state their angle; `sitelayout` data are in the directions of the sensors. */
function withAxes(station: Station, root: XmlElement | undefined): Station {
  const orientation = childAt(root, 'site', 'orientation');
  if (!/orthogonal/i.test(contentOf(orientation))) return orthogonalised(station, sensorAzimuths(root));
  const angleDeg = parseScalar(attributeOf(orientation, 'angle_to_geographic_north')) ?? 0;
  return { ...station, rotation: station.frequencies.map(() => angleDeg) };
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
  const samples = periodsOf(root, source).flatMap((period) => {
    const units = attributeOf(childAt(period.element, 'z'), 'units') || usualUnits;
    const impedances = readSamples(period, 'z', fieldUnitFactor(units, period));
    return [...impedances, ...readSamples(period, 't', 1)];
  });
  const id = unescapeXml(contentOf(childAt(root, 'site', 'id')));
  const measured = stationFromSamples(source.name, id, samples);
  const station = withAxes(withPosition(measured, root), root);
  const convention = contentOf(childAt(root, 'processinginfo', 'signconvention'));
  return { stations: [withStatedSign(station, convention)], warnings: [] };
}
