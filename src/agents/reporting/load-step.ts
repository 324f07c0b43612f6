/** Reads from the store what a report needs of one step. */
import { csvParse } from 'd3-dsv';
import { unescapeFormula } from '../../formats/tables/formulas';
import { plainNote } from '../../mt/finding';
import { MASKED_BY_DEFAULT } from '../../mt/quality/check';
import { checkFormatVersion } from '../../plan/definition/limits';
import type { Provenance } from '../../plan/results/provenance';
import type { AgentResult } from '../../plan/results/result';
import { upgradeProvenance } from '../../plan/upgrades';
import { filesToEmbed, type ReportedProvenance, type Masking, type ReportedStep } from '../../report/run/reported-step';
import type { Store } from '../../store/artifacts/store';
import { loadFigures } from '../framework/stored-figures';

/** QC's flags say what it found, and only its table of evidence says which of them masked a value. */
async function maskingsOf(
  store: Store,
  { inReport, files, options }: ReportedProvenance,
): Promise<Masking[] | undefined> {
  const evidence = inReport?.tells?.includes('quality') && files.find(({ name }) => name === 'evidence.csv');
  if (!evidence) return undefined;
  // The table is ours and long. d3 reads it several times as fast as the reader of users' tables would.
  const rows = csvParse((await store.get(evidence.content)).toString());
  // A flag that only advises counts as masked too, where others have removed all its values.
  const masking: unknown[] = ['user_mask', ...(Array.isArray(options.mask) ? options.mask : MASKED_BY_DEFAULT)];
  return rows
    .filter(({ outcome, reason }) => outcome === 'masked' && masking.includes(reason))
    .map(({ station, frequency, reason }) => ({
      station: unescapeFormula(station!),
      reason: reason!,
      isOfStation: frequency === '',
    }));
}

/** `choose` picks the files whose figures are read. */
export async function loadStep(
  store: Store,
  name: string,
  result: AgentResult,
  choose = filesToEmbed,
): Promise<ReportedStep> {
  if (!result.provenance)
    return { name, result, provenance: null, findings: result.warnings.map(plainNote), figures: new Map() };
  const stored = await store.getJson<Provenance>(result.provenance);
  checkFormatVersion(stored.formatVersion, `The record of step '${name}'`);
  const provenance = upgradeProvenance(stored, result) as ReportedProvenance;
  const files = choose(result, provenance);
  const figures = await loadFigures(store, provenance, files);
  const maskings = await maskingsOf(store, provenance);
  return {
    name,
    result,
    provenance,
    findings: provenance.findings,
    figures: new Map(files.map((file, i) => [file, figures[i]!])),
    maskings,
  };
}
