/** A table of masks may have columns of the user's own. But to pass over one that narrows a row would mask too much. */
import type { MaskRule } from '../../../mt/quality/user-masks';
import { FormatError } from '../../format-error';
import { quoteShort } from '../../text/messages';
import { normalHeading } from '../reading/headings';
import { isBlank } from './mask-bands';
import type { Row } from '../reading/table';

interface Cell {
  heading: string;
  text: string;
}

const FREE_TEXT_HEADING = /note|comment|remark|reason|evidence|description|why/;

/** Frequency or period, however it is cut short or misspelt. */
const QUANTITY = '(?:f|fr[a-z]*|t|p|per[a-z]*)';
const LIMIT = '(?:from|to|min|max|lo|low|lower|hi|high|upper|start|begin|end|stop|until|above|below)';

/** Headings that seem to be about a band. */
const BAND_HEADINGS = [
  /freq|period|hz$|^(?:band|range|cutoff|seconds|minutes)/,
  new RegExp(`^${QUANTITY}?${LIMIT}(?:s|ms|sec|imum)?$`),
  new RegExp(`^${LIMIT}${QUANTITY}$`),
  new RegExp(`^${QUANTITY}(?:min|max|\\d$)`),
];

const BAND_UNIT = /[([]\s*(?:[km]?hz|m?s|secs?|seconds|min)\s*[)\]]/i;

const COMPONENT_WORD = /^(?:(?:z|rho|phase)?[xy][xy]|tz?[xy]|te|tm|tipper)$/;
const KEEP_WORD = /^(?:keep|retain|unmask|include)$/;

/** Columns of yes and no, with the answer that means to keep. */
const KEEP_ANSWERS = [
  { heading: /^(?:keep|kept|use|include|retain)/, answer: /^(?:y|yes|true|1)$/ },
  { heading: /^(?:mask|exclude|drop|remove)/, answer: /^(?:n|no|false|0)$/ },
];

function givesBand({ heading, text }: Cell, rule: MaskRule): boolean {
  const name = normalHeading(heading);
  const isAboutBand = BAND_UNIT.test(heading) || BAND_HEADINGS.some((pattern) => pattern.test(name));
  // Beside a band that was read, a cell without a number is only its label.
  return isAboutBand && (rule.band === null || /\d/.test(text));
}

function givesComponent({ text }: Cell): boolean {
  const words = text.toLowerCase().split(/[\s,;/+&]+/);
  return words.every((word) => COMPONENT_WORD.test(word));
}

function saysKeep(cell: Cell): boolean {
  const name = normalHeading(cell.heading);
  const word = cell.text.toLowerCase();
  return KEEP_WORD.test(word) || KEEP_ANSWERS.some(({ heading, answer }) => heading.test(name) && answer.test(word));
}

/** How to make a cell count, if it says something that the rule lacks. */
function fixFor(cell: Cell, rule: MaskRule): string | null {
  if (givesBand(cell, rule)) {
    return 'Call it frequency, frequency_min or frequency_max for Hz, or period, period_min or period_max for seconds.';
  }
  if (rule.component === null && givesComponent(cell)) return 'Call it component, and name one, such as xy, in a row.';
  if (rule.action === 'mask' && saysKeep(cell)) return 'Call it action, and write keep or mask in it.';
  return null;
}

/** Refuses a row whose band, component or action stands in a column that is not read. */
export function checkUnreadCells(row: Row<string>, rule: MaskRule, file: string): void {
  for (const cell of row.otherCells()) {
    if (isBlank(cell.text) || FREE_TEXT_HEADING.test(normalHeading(cell.heading))) continue;
    const fix = fixFor(cell, rule);
    if (!fix) continue;
    const problem = `the column ${quoteShort(cell.heading)} is not known, so its ${quoteShort(cell.text)} would be ignored.`;
    throw new FormatError(file, row.line, problem, `${fix} If it is only a remark, call it note.`);
  }
}
