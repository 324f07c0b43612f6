/** How the values that steps pass to each other are laid out in the store. Each carries its format's version. */
import type { Station, Survey } from '../../mt/survey/station';
import { checkFormatVersion, FORMAT_VERSION } from '../../plan/definition/limits';
import type { ArtifactRef } from '../../plan/results/artifact';
import { VALUE_VERSION, upgradeValue, type StoredValue } from '../../plan/upgrades';
import { Store } from '../../store/artifacts/store';
import { putValue, getValue } from '../../store/artifacts/values';

export const toJsonLine = (value: unknown): Buffer => Buffer.from(`${JSON.stringify(value)}\n`);

export const fromJsonLine = <T>(line: Buffer): T => JSON.parse(line.toString()) as T;

/** Stores lines of JSON after a line with the format version, so that no one string need hold them all. */
export function storeLines<Kind extends string>(
  store: Store,
  kind: Kind,
  lines: readonly Buffer[],
): Promise<ArtifactRef<Kind>> {
  const header = toJsonLine({ formatVersion: FORMAT_VERSION });
  return store.put(Buffer.concat([header, ...lines]), kind);
}

/** The lines that `storeLines` was given. They are not parsed, since a reader may want only a few. */
export async function loadLines(store: Store, ref: ArtifactRef): Promise<Buffer[]> {
  const bytes = await store.get(ref);
  const lines: Buffer[] = [];
  let start = 0;
  while (bytes.includes('\n', start)) {
    const end = bytes.indexOf('\n', start);
    lines.push(bytes.subarray(start, end));
    start = end + 1;
  }
  const header = lines.shift();
  if (header) {
    const { formatVersion } = fromJsonLine<{ formatVersion: number }>(header);
    checkFormatVersion(formatVersion, `The stored ${ref.kind}`);
  }
  return lines;
}

export function storeSurvey(store: Store, survey: Survey): Promise<ArtifactRef<'survey'>> {
  return storeLines(store, 'survey', survey.map(toJsonLine));
}

export async function loadSurvey(store: Store, ref: ArtifactRef<'survey'>): Promise<Survey> {
  const lines = await loadLines(store, ref);
  return lines.map((line) => fromJsonLine<Station>(line));
}

export function storeVersioned<Kind extends string>(
  store: Store,
  kind: Kind,
  value: object,
): Promise<ArtifactRef<Kind>> {
  return putValue(store, { formatVersion: VALUE_VERSION, value }, kind);
}

export async function loadVersioned<T>(store: Store, ref: ArtifactRef): Promise<T> {
  return upgradeValue(ref.kind, await getValue<StoredValue>(store, ref));
}

/** The stations behind a `sites` reference, for scripts. */
export const readSurvey = async (ref: ArtifactRef<'survey'>): Promise<Survey> => loadSurvey(await Store.open(), ref);

/** Stores stations that a script made or changed, to give to an agent as `sites`. */
export const saveSurvey = async (survey: Survey): Promise<ArtifactRef<'survey'>> =>
  storeSurvey(await Store.open(), survey);
