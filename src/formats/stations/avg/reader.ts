import { DEG } from '../../../mt/numerics/angles';
import { polar } from '../../../mt/numerics/complex';
import { isTipper, type Component, type Station } from '../../../mt/survey/station';
import { FormatError } from '../../format-error';
import { checkSurveySize } from '../../limits';
import { parseCoordinate } from '../../text/angles';
import { quoteShort } from '../../text/messages';
import { parseScalar } from '../../text/numbers';
import { linesOf, type TextFile } from '../../text/text';
import { elevationInMetres } from '../../units';
import { parseElevation, readSitePosition } from '../site-position';
import {
  USUAL_LABELS,
  fromResistivity,
  NO_MEASUREMENT,
  stationFromNamedRows,
  type Reading,
  type Sample,
  type ValueAndError,
} from '../station-draft';
import { fittedTo, numberIn, parseHeading, parseRow, type DataRow, type Heading } from './rows';
import { wireIn, type StatedWire } from './wire';

const COMPONENT_OF_LABEL = new Map<string, Component>([...USUAL_LABELS, ['tzx', 'tx'], ['tzy', 'ty']]);

/** The `Skp` of a value that the operator accepted. */
export const SKP_ACCEPTED = 2;

/** The magnetic field here over that at the remote site, which is no part of the sounding. */
const REMOTE_FIELD_LABEL = /^r[xy][xy]r?$/i;

/** By the value of `$Unit.Phase`. */
const PHASE_UNITS = [
  { name: /^m(?:illi)?rad/i, perRadian: 1000 },
  { name: /^rad/i, perRadian: 1 },
  { name: /^deg/i, perRadian: 1 / DEG },
];

const KEYWORD_LINE = /^\$\s*([^=]*)=(.*)$/;
const COMMENT_OR_KEYWORD = /^[$\\/!#"]/;

/** The `$Key=value` lines, by key in lower case. A value holds until a later line changes it. */
type Keywords = Map<string, string>;

const labelOf = ({ cells }: DataRow, keywords: Keywords): string =>
  cells.get('comp') ?? cells.get('cmp') ?? keywords.get('rx.cmp') ?? '';

/** A last `r` says that a remote reference was used. */
function componentOf(row: DataRow, keywords: Keywords): Component {
  const { file, line } = row;
  const label = labelOf(row, keywords);
  const component = COMPONENT_OF_LABEL.get(label.toLowerCase().replace(/r$/, ''));
  if (component) return component;
  const problem = `the component ${quoteShort(label)} is not known.`;
  throw new FormatError(file, line, problem, 'Use ExHy, EyHx, Zxy, Tzx and the like.');
}

function stationIdOf({ cells }: DataRow, keywords: Keywords): string {
  const fromRow = cells.get('station') ?? cells.get('stn');
  const fromKeywords = keywords.get('rx.stn') ?? keywords.get('rx.gdpstn') ?? keywords.get('stn.name');
  const label = fromRow ?? fromKeywords ?? '';
  // 150.0 and 150 are one station.
  return String(parseScalar(label) ?? label);
}

/** The file's angles are in milliradians, unless it says otherwise. */
function radiansIn(row: DataRow, keywords: Keywords, ...columns: string[]): number | null {
  const stated = keywords.get('unit.phase') || 'mrad';
  const unit = PHASE_UNITS.find(({ name }) => name.test(stated));
  if (!unit) {
    throw new FormatError(row.file, null, `Unit.Phase is ${quoteShort(stated)}.`, 'Use mrad, rad or deg.');
  }
  const angle = numberIn(row, ...columns);
  return angle === null ? null : angle / unit.perRadian;
}

function tipperOf(row: DataRow, phaseRad: number, phaseErrorRad: number | null): ValueAndError {
  const modulus = numberIn(row, 'z.mag');
  if (modulus === null) return NO_MEASUREMENT;
  return { value: polar(modulus, phaseRad), error: phaseErrorRad === null ? null : modulus * phaseErrorRad };
}

/** Resistivity gives |Z| whatever units the fields were recorded in. */
function impedanceFrom(row: DataRow, frequency: number, phaseRad: number, phaseErrorRad: number | null): ValueAndError {
  const resistivity = numberIn(row, 'ares.mag', 'resistivity');
  const errorPercent = numberIn(row, 'ares.%err', '%rho') ?? 0;
  const errors = { resistivity: ((resistivity ?? 0) * errorPercent) / 100, phaseDeg: (phaseErrorRad ?? 0) / DEG };
  return fromResistivity(frequency, resistivity, phaseRad / DEG, errors);
}

function sampleOf(row: DataRow, keywords: Keywords): Sample & { rejected: boolean } {
  const component = componentOf(row, keywords);
  const frequency = numberIn(row, 'freq') ?? NaN;
  const wasSkipped = (numberIn(row, 'skp') ?? SKP_ACCEPTED) < SKP_ACCEPTED;
  const rejected = wasSkipped || numberIn(row, 'z.mwgt') === 0 || numberIn(row, 'z.pwgt') === 0;
  const phaseRad = radiansIn(row, keywords, 'z.phz', 'phase');
  const phaseErrorRad = radiansIn(row, keywords, 'z.perr', 'sphz');

  const place = { line: row.line, frequency, component, rejected };
  if (rejected || phaseRad === null) return { ...place, ...NO_MEASUREMENT };
  if (isTipper(component)) return { ...place, ...tipperOf(row, phaseRad, phaseErrorRad) };
  return { ...place, ...impedanceFrom(row, frequency, phaseRad, phaseErrorRad) };
}

/** `Rx.Center` is `east:north:elevation unit`. */
function elevationFrom(keywords: Keywords, file: string): number | null {
  const [centre = '', unit = 'm'] = keywords.get('rx.center')?.split(/\s+/) ?? [];
  const elevation = parseElevation(centre.split(':')[2] ?? '', file, null);
  return elevationInMetres(elevation, /^f/i.test(unit));
}

function stationOf(file: string, id: string, samples: readonly Sample[], keywords: Keywords): Station {
  const station = stationFromNamedRows(file, id, samples);
  // `Rx.HPR` is heading, pitch and roll.
  const [heading = ''] = keywords.get('rx.hpr')?.split(',') ?? [];
  station.rotation.fill(parseScalar(heading) ?? 0);
  // ASTATIC writes `Tx.Type=Natural` into CSAMT files too.
  const sourceType = keywords.get('survey.type') ?? keywords.get('tx.type') ?? '';
  const isNaturalSource = /natural|^nsamt|^a?mt/i.test(sourceType);
  const position = readSitePosition({
    latitude: () => parseCoordinate(keywords.get('gps.lat') ?? '', 'latitude', file, null),
    longitude: () => parseCoordinate(keywords.get('gps.lon') ?? '', 'longitude', file, null),
    elevation: () => elevationFrom(keywords, file),
  });
  return { ...station, ...position, controlledSource: !isNaturalSource };
}

/** Reads both forms of Zonge's AVG: fixed columns, and `$Key=value` lines with commas. */
export function readZongeAvg({ name: file, text }: TextFile): Reading {
  const keywords: Keywords = new Map();
  /** Each station's samples, and the keywords as they stood at its first row. */
  const byStation = new Map<string, { samples: Sample[]; keywords: Keywords }>();
  let heading: Heading | undefined;
  let isFirstRow = false;
  let nRejected = 0;

  for (const line of linesOf(text)) {
    const [, key, value = ''] = KEYWORD_LINE.exec(line.text) ?? [];
    if (key) keywords.set(key.trim().toLowerCase(), value.trim().replace(/^"(.*)"$/, '$1'));
    if (COMMENT_OR_KEYWORD.test(line.text)) continue;
    const newHeading = parseHeading(line.text);
    if (newHeading) {
      heading = newHeading;
      isFirstRow = true;
      continue;
    }
    if (!heading) continue;
    if (isFirstRow) heading = fittedTo(line, heading);
    isFirstRow = false;

    const row = parseRow(line, heading, file);
    if (REMOTE_FIELD_LABEL.test(labelOf(row, keywords))) continue;
    const id = stationIdOf(row, keywords);
    if (!byStation.has(id)) byStation.set(id, { samples: [], keywords: new Map(keywords) });
    checkSurveySize(byStation.size);
    const sample = sampleOf(row, keywords);
    byStation.get(id)!.samples.push(sample);
    if (sample.rejected) nRejected++;
  }

  const wires = new Map<string, StatedWire>();
  for (const [id, found] of byStation) {
    const wire = wireIn(found.keywords);
    if (wire) wires.set(id, wire);
  }
  const warnings: string[] = [];
  if (nRejected > 0) {
    warnings.push(
      `${nRejected} values that the operator rejected (Skp below ${SKP_ACCEPTED}, or a weight of 0) are left out.`,
    );
  }
  return {
    stations: [...byStation].map(([id, found]) => stationOf(file, id, found.samples, found.keywords)),
    warnings,
    zonge: { givesAzimuth: keywords.has('rx.hpr'), wires },
  };
}
