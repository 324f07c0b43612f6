/** The codes that agents use in tables and warnings, as a reader would say them. */
import { FLAG_NAMES } from '../../figures/names';
import { inWords, type Finding } from '../../mt/finding';
import { FLAG_REASONS, type FlagReason } from '../../mt/quality/flag';
import type { Cell } from '../../plan/results/provenance';
import { capitalised } from './columns';

const FLAG_CODE = `\\b(${Object.keys(FLAG_REASONS).join('|')})\\b`;

const withFlagWords = (text: string): string =>
  text.replace(new RegExp(FLAG_CODE, 'g'), (code) => FLAG_NAMES[code as FlagReason]);

/** The names of these only repeat their explanations. */
const SELF_EXPLAINING: readonly string[] = ['high_skew', 'low_coverage', 'suspect_near_field', 'user_mask'];

const PART_WORDS: Record<string, string> = {
  te: 'TE',
  tm: 'TM',
  det: 'determinant',
  rho: 'resistivity',
  re: 'real part',
  im: 'imaginary part',
};

/** `te_rho` is "TE resistivity". */
function componentWords(code: string): string {
  const parts = code.split('_').map((part) => (Object.hasOwn(PART_WORDS, part) ? PART_WORDS[part] : part));
  return parts.join(' ');
}

export function cellInWords(column: string, cell: Cell): Cell {
  if (typeof cell !== 'string') return cell;
  if (column === 'flags' || column === 'reason') return withFlagWords(cell);
  if (column === 'component' || column === 'verdict') return componentWords(cell);
  if (column === 'dimensionality') return cell.replace(/^(\d)D$/, '$1-D');
  return cell;
}

const isFlag = (code: string): code is FlagReason => Object.hasOwn(FLAG_REASONS, code);

function flagInWords(code: FlagReason): string {
  const explanation = FLAG_REASONS[code];
  return capitalised(SELF_EXPLAINING.includes(code) ? explanation : `${FLAG_NAMES[code]} (${explanation})`);
}

/** For someone who cannot run the plan again, and so needs neither its codes nor the fix. */
export function forClient(finding: Finding, parts: readonly ('text' | 'detail')[]): string {
  const { code, text, values } = finding;
  const { reasons } = values;
  const named = typeof reasons === 'object' ? { ...values, reasons: reasons.map(withFlagWords) } : values;
  return inWords({ ...finding, text: isFlag(code) ? `${flagInWords(code)}: {stations}.` : text, values: named }, parts);
}
