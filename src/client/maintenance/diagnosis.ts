/** Checks what a run needs, and says how to fix each thing that is wrong. */
import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { configuredTarget } from '../../../worker/connection';
import { findTemporal } from '../../host/binary';
import { TASK_QUEUE } from '../../plan/definition/limits';
import { hintOf, messageOf } from '../../plan/plan-error';
import { Store } from '../../store/artifacts/store';
import { mtflowCache, mtflowHome } from '../../store/locations';
import { withServer } from '../connection/server-connection';
import { loadRegistry } from '../installation';

export interface Diagnosis {
  check: string;
  /** `note` is for what is absent but not needed. */
  level: 'ok' | 'note' | 'problem';
  found: string;
  fix?: string;
}

type CheckResult = Omit<Diagnosis, 'check'>;
type Check = () => CheckResult | Promise<CheckResult>;

/** As `engines` in package.json, which the dependencies set. */
const MIN_NODE = { major: 20, minor: 19 };

const ok = (found: string): CheckResult => ({ level: 'ok', found });
const note = (found: string, fix?: string): CheckResult => ({ level: 'note', found, fix });
const problem = (found: string, fix: string): CheckResult => ({ level: 'problem', found, fix });

function checkNode(): CheckResult {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  const isNewEnough = major > MIN_NODE.major || (major === MIN_NODE.major && minor >= MIN_NODE.minor);
  if (isNewEnough) return ok(process.version);
  return problem(process.version, `Install Node ${MIN_NODE.major}.${MIN_NODE.minor} or later.`);
}

function checkBinary(): CheckResult {
  const binary = findTemporal(mtflowCache());
  if (!binary) {
    const fix = 'The first run fetches it. Or install the Temporal CLI, and put it on the PATH or in MTFLOW_TEMPORAL.';
    return note('not installed yet', fix);
  }
  const { stdout, status } = spawnSync(binary, ['--version'], { encoding: 'utf8', windowsHide: true });
  if (status === 0) return ok(`${binary}: ${stdout.trim()}`);
  return problem(`${binary} does not run`, 'Delete it, or point MTFLOW_TEMPORAL at a working Temporal CLI.');
}

async function checkServer(): Promise<CheckResult> {
  if (!(await configuredTarget()) && !findTemporal(mtflowCache())) return note('not tried, for want of the binary');
  return withServer({}, async (server) => {
    const { connection, namespace } = server.target;
    await server.client.workflowService.describeNamespace({ namespace });
    const place = `at ${connection.address}, namespace ${namespace}`;
    if (server.lease) return ok(`embedded, in ${mtflowHome()}, ${place}`);
    if (await server.isServed(TASK_QUEUE)) return ok(place);
    return note(`${place}, with no worker`, 'Start mtflow worker.');
  });
}

async function checkStore(): Promise<CheckResult> {
  const store = await Store.open();
  const name = `doctor/${randomUUID()}`;
  await store.writeNote(name, name);
  const readBack = await store.readNote<string>(name);
  await store.removeNote(name);
  if (readBack === name) return ok(store.bucket.location);
  return problem(`${store.bucket.location} does not give back what was written`, 'Check MTFLOW_STORE.');
}

async function checkProgram(program: { variable: string; locate(): Promise<string> }): Promise<CheckResult> {
  const given = process.env[program.variable];
  try {
    await program.locate();
    return ok(given!);
  } catch (error) {
    if (given) throw error;
    return note('not set; decks and the built-in inversions work without it', hintOf(error));
  }
}

async function resultOf(check: Check): Promise<CheckResult> {
  try {
    return await check();
  } catch (error) {
    return problem(messageOf(error), hintOf(error) ?? 'Check the settings that docs/recipes/cluster.md lists.');
  }
}

export async function diagnose(): Promise<Diagnosis[]> {
  const checks: Record<string, Check> = {
    Node: checkNode,
    'Temporal binary': checkBinary,
    Server: checkServer,
    Store: checkStore,
  };
  const { programs } = await loadRegistry();
  for (const program of programs) checks[program.title] = () => checkProgram(program);
  const findings: Diagnosis[] = [];
  for (const [name, check] of Object.entries(checks)) findings.push({ check: name, ...(await resultOf(check)) });
  return findings;
}
