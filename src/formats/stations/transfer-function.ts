import { note } from '../../mt/finding';
import { range } from '../../mt/numerics/arrays';
import { hasData, keepFrequencies, type Station } from '../../mt/survey/station';
import { hasRepeats, withoutRepeats } from '../../mt/tensor/repeats';
import { FormatError, NOT_UTF8_HINT } from '../format-error';
import { readSoundingTable } from '../tables/sounding-table';
import { quoteShort } from '../text/messages';
import { UNREADABLE, type TextFile } from '../text/text';
import { readZongeAvg } from './avg/reader';
import { isZongeAvg } from './avg/rows';
import { isEdi, readEdi } from './edi/reader';
import { isEmtfXml, readEmtfXml } from './emtf/reader';
import { isJFile, readJFile } from './j/reader';
import { isModemData, readModemSurvey } from './modem/reader';
import { clearCopiedTipper, clearPlaceholders } from './placeholders';
import type { Reading, StationDraft } from './station-draft';
import { isZFile, readZFile } from './z/reader';

/** In the order in which they are tried. A file that none recognises may still be a table. */
const FORMATS = [
  { recognises: isEmtfXml, read: readEmtfXml },
  { recognises: isEdi, read: readEdi },
  { recognises: isModemData, read: readModemSurvey },
  { recognises: isZFile, read: readZFile },
  { recognises: isJFile, read: readJFile },
  { recognises: isZongeAvg, read: readZongeAvg },
];

const XML_DECLARATION = /^\s*<\?xml/;

const REPEAT_WARNING = 'a frequency is listed twice, and the fuller or more precise estimate is kept.';
const COPIED_TIPPER_WARNING = 'its Hz is a copy of a horizontal channel, so that tipper is left out.';

function byFallingFrequency(station: Station): Station {
  const { frequencies } = station;
  const order = range(frequencies.length).sort((a, b) => frequencies[b]! - frequencies[a]!);
  return keepFrequencies(station, order);
}

/** Applies the rules that every format shares, and refuses a file in which no station has a value. */
function finishReading(file: string, reading: Reading): Reading {
  const warnings = [...reading.warnings];
  const findings = [...(reading.findings ?? [])];
  for (const station of reading.stations) {
    if (clearCopiedTipper(station)) warnings.push(COPIED_TIPPER_WARNING);
    clearPlaceholders(station);
  }
  const withData = reading.stations.filter(hasData);
  if (withData.length === 0) {
    const problem = 'it holds no impedance, resistivity or tipper values.';
    throw new FormatError(file, null, problem, 'Export the transfer functions again.');
  }
  const empty = reading.stations.filter((station) => !hasData(station));
  warnings.push(...empty.map(({ id }) => `station ${id} has no values and is left out.`));
  const stations: StationDraft[] = [];
  for (const { positionProblems = [], ...station } of withData) {
    const ordered = byFallingFrequency(station);
    if (hasRepeats(ordered)) warnings.push(REPEAT_WARNING);
    stations.push(withoutRepeats(ordered));
    findings.push(...positionProblems);
  }
  const garbled = stations.find(({ id }) => id.includes(UNREADABLE));
  if (garbled) {
    const name = quoteShort(garbled.id);
    findings.push(note('name_garbled', 'a station is called {name}.', { name, fix: NOT_UTF8_HINT }));
  }
  return { ...reading, stations, warnings: [...new Set(warnings)], findings };
}

/** Reads any supported format, recognised by its content. Null if the file is none of them. */
export function readTransferFunction(source: TextFile): Reading | null {
  const format = FORMATS.find(({ recognises }) => recognises(source.text));
  // The prose of a survey's metadata may have words that look like headings.
  if (!format && XML_DECLARATION.test(source.text)) return null;
  const reading = format ? format.read(source) : readSoundingTable(source);
  if (!reading) return null;
  return finishReading(source.name, reading);
}

function describeUnrecognised(text: string): string {
  if (text.trim() === '') return 'the file is empty.';
  if (/^\s*<(!doctype html|html)/i.test(text)) return 'this is a web page, not data: the download may have failed.';
  if (text.startsWith('PK')) return 'this is a zip archive or a spreadsheet, not text.';
  if (text.includes('\0')) return 'this is a binary file, or UTF-16 without its byte-order mark.';
  return 'its content is no transfer function that mtflow knows.';
}

/** The error for a file that was meant as data, and that `readTransferFunction` does not recognise. */
export function unrecognisedFile({ name, text }: TextFile): FormatError {
  return new FormatError(
    name,
    null,
    describeUnrecognised(text),
    'Give EDI, EMTF XML, J, Z, Zonge AVG or ModEM data files, or a CSV table with a frequency column and columns such as rho_xy and phase_xy.',
  );
}
