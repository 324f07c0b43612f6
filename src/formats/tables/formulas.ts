/** A spreadsheet would run text that starts like a formula, so such text gets a leading apostrophe. */
export const escapeFormula = (text: string): string => (/^[=+\-@\t\r]/.test(text) ? `'${text}` : text);

/** The text that `escapeFormula` was given. */
export function unescapeFormula(cell: string): string {
  const rest = cell.slice(1);
  return escapeFormula(rest) === cell ? rest : cell;
}
