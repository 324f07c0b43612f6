import { diagnose, type Diagnosis } from '../../../client/maintenance/diagnosis';
import { EXIT } from '../../exit';
import { paint, print, printable, printJson } from '../../output/terminal';

const COLOURS = { ok: 'green', note: 'yellow', problem: 'red' } as const;
const LEVEL_WIDTH = 8;
const CHECK_WIDTH = 16;

function printFinding({ check, level, found, fix }: Diagnosis): void {
  print(paint(COLOURS[level], level.padEnd(LEVEL_WIDTH)) + check.padEnd(CHECK_WIDTH) + printable(found));
  if (fix) print(' '.repeat(LEVEL_WIDTH + CHECK_WIDTH) + fix);
}

export default async function doctor(flags: { json?: boolean }): Promise<number> {
  const findings = await diagnose();
  if (flags.json) printJson(findings);
  else findings.forEach(printFinding);
  return findings.some(({ level }) => level === 'problem') ? EXIT.failed : EXIT.ok;
}
