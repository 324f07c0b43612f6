import type { Finding } from '../../../mt/finding';
import { indicesWhere } from '../../../mt/numerics/arrays';
import { keepFrequencies, type Station } from '../../../mt/survey/station';
import { damagedFile } from '../../format-error';
import { quoteShort } from '../../text/messages';
import { isBlank, numberWords, usesDecimalComma } from '../../text/numbers';
import { splitBefore, type Line, type TextFile } from '../../text/text';
import { withStatedSign } from '../sign-convention';
import type { Reading } from '../station-draft';
import { findBlock, splitBlocks, type Block } from './blocks';
import { fromTrueNorth } from './declination';
import { stationFromImpedances } from './impedance';
import { numericOption, optionsOf, type Options } from './options';
import { ediPosition } from './position';
import { offsetFromReference, sensorsOf } from './sensors';
import { stationFromSpectra } from './spectra';
import { blockData, type NumberStyle } from './values';

const DATA_KEYWORD = /^(FREQ|SPECTRA$|Z[XY]|T[XY]|RHO[XY]|PHS[XY])/;

const MEAN_SECTION_ID = /(^|[\W_])(avg|average|mean)$/i;
const SENSOR_KEYS = ['HX', 'HY', 'EX', 'EY'];

/** Everything from one >HEAD to the next. A file is usually one, but several may have been joined. */
interface EdiDocument {
  blocks: readonly Block[];
  head: Options;
  /** The >HMEAS and >EMEAS blocks. */
  measurements: Block[];
  /** The lines of >INFO. */
  notes: string[];
  style: NumberStyle;
}

export const isEdi = (text: string): boolean => /^[ \t]*>[ \t]*(HEAD|=[ \t]*MTSECT|=[ \t]*SPECTRASECT)\b/im.test(text);

const isDataBlock = (block: Block): boolean => DATA_KEYWORD.test(block.keyword);
const dataLinesOf = (blocks: readonly Block[]): Line[] => blocks.flatMap((block) => blockData(block).lines);

/**
 * A file that stops inside its last number would otherwise be read, with that number wrong. Numbers in exponent form
 * are all of one width, so a last one that is shorter than the one before it has been cut.
 */
function checkLastNumber(source: TextFile, blocks: readonly Block[]): void {
  const last = blocks.at(-1)!;
  const endsInBlank = /\s/.test(source.text.slice(-1));
  if (endsInBlank || !isDataBlock(last)) return;
  const lastTwo = numberWords(dataLinesOf(blocks.slice(-2))).slice(-2);
  const [previous = '', final = ''] = lastTwo.map((word) => word.replace(/^[+-]/, ''));
  if (/[ed]/i.test(previous) && final.length < previous.length) {
    const problem = `the file ends inside a number of >${last.keyword}, at ${quoteShort(final)}.`;
    throw damagedFile(source.name, last.lines.at(-1)!.number, problem);
  }
}

function notesOf(blocks: readonly Block[]): string[] {
  const lines = findBlock(blocks, 'INFO')?.lines ?? [];
  return lines.map(({ text }) => text).filter((text) => text !== '' && !/^MAX(INFO|LINES)\s*=/i.test(text));
}

function toDocument(blocks: readonly Block[], file: string): EdiDocument {
  const head = optionsOf(findBlock(blocks, 'HEAD'));
  return {
    blocks,
    head,
    measurements: blocks.filter(({ keyword }) => keyword === 'HMEAS' || keyword === 'EMEAS'),
    notes: notesOf(blocks),
    style: {
      file,
      empty: numericOption(head, 'EMPTY', file),
      decimalComma: usesDecimalComma(dataLinesOf(blocks.filter(isDataBlock))),
    },
  };
}

/** The format has no field for the sign convention, but some programs state it in the notes. */
function statedConvention({ notes }: EdiDocument): string {
  const convention = notes.map((note) => /sign[ _]?convention\s*[=:](.*)/i.exec(note)?.[1]).find(Boolean);
  return convention ?? '';
}

/** The sections with impedances; or else those with spectra; or else, where the file marks none, all of its blocks. */
function dataSections({ blocks }: EdiDocument): (readonly Block[])[] {
  const sections = splitBefore(blocks, (block) => block.keyword.startsWith('=')).parts;
  const withImpedances = sections.filter((section) => section[0]!.keyword === '=MTSECT' && section.length > 1);
  if (withImpedances.length > 0) return withImpedances;
  const withSpectra = sections.filter((section) => section[0]!.keyword === '=SPECTRASECT');
  if (withSpectra.length > 0) return withSpectra;
  return [blocks];
}

/** Programs write `None` for a name that was never set. */
function nameIn(options: Options, key: string): string {
  const name = options.get(key)?.value ?? '';
  return isBlank(name) ? '' : name;
}

const sectionIdOf = (section: readonly Block[]): string => nameIn(optionsOf(section[0]), 'SECTID');

/** The section that says it is the mean, where all the others are estimates from the same sensors. */
function meanOfSections(sections: readonly (readonly Block[])[]): readonly Block[] | undefined {
  const means = sections.filter((section) => MEAN_SECTION_ID.test(sectionIdOf(section)));
  const sensorIds = sections.map((section) => SENSOR_KEYS.map((key) => nameIn(optionsOf(section[0]), key)).join());
  const isOneSite = sections.length > 1 && new Set(sensorIds).size === 1;
  return isOneSite && means.length === 1 ? means[0] : undefined;
}

/** DATAID names the whole document, so where that has several sections, their own SECTID comes first. */
function stationId(document: EdiDocument, section: readonly Block[], isOnlySection: boolean): string {
  const sectionId = sectionIdOf(section);
  const dataId = nameIn(document.head, 'DATAID');
  return isOnlySection ? dataId || sectionId : sectionId || dataId;
}

/** What the file says about itself, for export. */
function headerOf({ head, notes, measurements }: EdiDocument): Station['header'] {
  const asOneLine = ({ keyword, lines }: Block) => `>${keyword} ${lines.map(({ text }) => text).join(' ')}`;
  return {
    options: [...head].map(([key, { value }]) => [key, value]),
    notes,
    measurements: measurements.map(asOneLine),
  };
}

function readSection(document: EdiDocument, section: readonly Block[], isOnlySection: boolean): Reading {
  const { blocks, head, measurements, style } = document;
  const id = stationId(document, section, isOnlySection);
  const asWritten =
    section[0]!.keyword === '=SPECTRASECT'
      ? stationFromSpectra(id, section, measurements, style)
      : stationFromImpedances(id, section, measurements, style);
  const read = fromTrueNorth(asWritten, head, document.notes);

  const withFrequency = indicesWhere(read.station.frequencies, (frequency) => !Number.isNaN(frequency));
  const definitions = optionsOf(findBlock(blocks, '=DEFINEMEAS'));
  const offsetM = offsetFromReference(sensorsOf(measurements, optionsOf(section[0])));
  // Several sections lie at offsets of their own from the document's reference point, which is not their position.
  const position = isOnlySection ? ediPosition(head, definitions, offsetM, style.file) : {};
  const station = { ...keepFrequencies(read.station, withFrequency), ...position, header: headerOf(document) };
  return {
    stations: [withStatedSign(station, statedConvention(document))],
    warnings: read.warnings,
    findings: read.findings,
  };
}

/** The documents that hold data. If none does, the whole file is one, so that the error says what it lacks. */
function splitDocuments(blocks: readonly Block[]): (readonly Block[])[] {
  const { header, parts } = splitBefore(blocks, (block) => block.keyword === 'HEAD');
  const withData = [header, ...parts].filter((part) => part.some(isDataBlock));
  return withData.length > 0 ? withData : [blocks];
}

/** Reads EDI with impedances, with resistivity and phase, or with spectra. */
export function readEdi(source: TextFile): Reading {
  const blocks = splitBlocks(source);
  const reading: Reading & { findings: Finding[] } = { stations: [], warnings: [], findings: [] };
  if (!findBlock(blocks, 'END')) {
    checkLastNumber(source, blocks);
    reading.warnings.push('there is no >END, so the file may have been cut short.');
  }
  for (const documentBlocks of splitDocuments(blocks)) {
    const document = toDocument(documentBlocks, source.name);
    const allSections = dataSections(document);
    const mean = meanOfSections(allSections);
    if (mean) reading.warnings.push('the section that is the mean is read, and not the partial estimates beside it.');
    const sections = mean ? [mean] : allSections;
    for (const section of sections) {
      const { stations, warnings, findings = [] } = readSection(document, section, sections.length === 1);
      reading.stations.push(...stations);
      reading.warnings.push(...warnings);
      reading.findings.push(...findings);
    }
  }
  return reading;
}
