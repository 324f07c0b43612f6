import { spawnSync } from 'node:child_process';
import { accessSync, constants, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { HostError, type Places } from './protocol';

const WINDOWS = process.platform === 'win32';

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

const onPath = (name: string): string | undefined =>
  (process.env.PATH ?? '')
    .split(path.delimiter)
    .filter(Boolean)
    .map((folder) => path.resolve(folder, WINDOWS ? `${name}.exe` : name))
    .find(isProgram);

const cached = (cache: string): string => path.join(cache, WINDOWS ? 'temporal.exe' : 'temporal');

/** The Temporal CLI from MTFLOW_TEMPORAL, the PATH or mtflow's cache. */
export function findTemporal({ cache }: Pick<Places, 'cache'>): string | undefined {
  const named = process.env.MTFLOW_TEMPORAL;
  if (named && !isProgram(named))
    throw new HostError(
      `MTFLOW_TEMPORAL is ${named}, which is no program that can be run.`,
      'Correct it, or unset it.',
    );
  return named ? path.resolve(named) : (onPath('temporal') ?? [cached(cache)].find(isProgram));
}

function fromCondaForge(manager: string, folder: string): void {
  const { status, stderr } = spawnSync(
    manager,
    [
      'create',
      '--yes',
      '--quiet',
      '--prefix',
      path.join(folder, 'env'),
      '--override-channels',
      '--channel',
      'conda-forge',
      'temporalio-cli',
    ],
    { encoding: 'utf8' },
  );
  if (status !== 0) throw new Error(stderr.trim().split('\n').at(-1));
}

async function fromSdk(folder: string): Promise<void> {
  await (await import('../../worker/download')).downloadTemporal(folder);
}

/** Finds the Temporal CLI, or fetches it into the cache: from conda-forge where there is a package manager for it, else by the SDK. */
export async function ensureTemporal(
  places: Pick<Places, 'cache'>,
  notify: (message: string) => void,
): Promise<string> {
  const found = findTemporal(places);
  if (found) return found;
  const manager = ['micromamba', 'mamba', 'conda'].map(onPath).find(Boolean);
  const sources: [string, (folder: string) => void | Promise<void>][] = [["the SDK's download", fromSdk]];
  if (manager) sources.unshift(['conda-forge', (folder) => fromCondaForge(manager, folder)]);
  mkdirSync(places.cache, { recursive: true });
  const failures: string[] = [];
  for (const [name, fetchInto] of sources) {
    notify(`Fetching the Temporal server from ${name}. This happens once.`);
    const folder = mkdtempSync(path.join(places.cache, 'fetch-'));
    try {
      await fetchInto(folder);
      const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((file) => path.join(folder, file));
      renameSync(
        files.find((file) => path.basename(file).startsWith('temporal') && isProgram(file))!,
        cached(places.cache),
      );
      return cached(places.cache);
    } catch (error) {
      failures.push(`${name}: ${(error as Error).message}`);
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  }
  throw new HostError(
    `The Temporal server is not installed, and could not be fetched (${failures.join('; ')}).`,
    'Install the Temporal CLI (docs.temporal.io/cli), and put it on the PATH or in MTFLOW_TEMPORAL.',
  );
}
