import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { readBuiltIns } from '../../../client/installation';
import { resolvePlan } from '../../../plan/definition/catalogue';
import { PlanError } from '../../../plan/plan-error';
import { packageFile } from '../../../store/locations';
import { EXIT } from '../../exit';
import { print } from '../../output/terminal';

const HEADER = `# An mtflow plan. Run it with:  mtflow run FILE SURVEY --out DIR
#
# A value of the form "\${{ config.KEY }}" or "\${{ steps.NAME.data.KEY }}" is a reference. Add any input that
# "mtflow agents AGENT" lists under a step's input, or set it for one run with --set STEP.KEY=VALUE.
# A step may also have: required: false, approval: true, reuse: false, retry: 3, timeout: 2h, taskQueue: NAME.
`;

export default function init(file: string, flags: { preset: string }): number {
  // This refuses a name that is no preset's, before it becomes part of a path.
  resolvePlan(flags.preset, readBuiltIns().presets);
  if (existsSync(file)) throw new PlanError(`${file} already exists.`, 'Give another name.');
  const schemaUrl = pathToFileURL(packageFile('dist', 'plan.schema.json')).href;
  const preset = readFileSync(packageFile('presets', `${flags.preset}.yaml`), 'utf8');
  writeFileSync(file, `# yaml-language-server: $schema=${schemaUrl}\n${HEADER}${preset}`);
  print(`Wrote ${file}. Next: mtflow run ${file} SURVEY --out out`);
  return EXIT.ok;
}
