/** A survey's field files, read as the loader reads them, and again only when they or its options have changed. */
import { statSync } from 'node:fs';
import path from 'node:path';
import { localFiles } from '../../../client/local-files';
import { selectStations } from '../../../formats/stations/selection';
import { skippedFinding, readFieldFiles, readStations } from '../../../formats/stations/survey';
import { withTransmitters } from '../../../mt/csamt/transmitter';
import { applicable, asWarning } from '../../../mt/finding';
import { findingsOnSites, mergeSites } from '../../../mt/merging/survey';
import { limitToPeriods, type PeriodRange } from '../../../mt/survey/frequencies';
import { namesOf, type Survey } from '../../../mt/survey/station';
import { checkWithin } from './folders';
import { keyOf } from './key';
import type { LoadOptions } from './step-options';

export interface ShownSurvey {
  key: string;
  /** Within the plan's period range. */
  stations: Survey;
  warnings: string[];
}

interface Reading {
  key: string;
  /** With those that `include` and `exclude` leave out, and those that are merged, whose edits must not be forgotten. */
  all: Survey;
  loaded: Survey;
  warnings: string[];
}

export interface ReadSurvey extends Reading {
  shown: ShownSurvey;
}

type Files = Awaited<ReturnType<typeof localFiles>>;

function stampOf(locations: readonly string[]): string {
  const entries = locations.map((location) => statSync(location, { throwIfNoEntry: false }));
  return keyOf(entries.map((entry, i) => [locations[i], entry?.size, entry?.mtimeMs]));
}

/** It changes when a file that these paths name does. */
export const stampOfPaths = async (paths: readonly string[]): Promise<string> =>
  stampOf(locationsOf(await localFiles(paths)));

const locationsOf = (files: Files): string[] => files.map(({ location }) => location);

export class SurveyReader {
  /** A folder's own time changes when a file comes or goes. */
  private files?: { found: Files; stamp: string; folders: string[]; folderStamp: string };
  private last?: Reading;

  constructor(
    private readonly location: string,
    private readonly folder: string,
  ) {}

  /** If a file has changed, come or gone, the next reading finds the files anew. */
  lookAtFiles(): void {
    if (!this.files) return;
    const { found, stamp, folders, folderStamp } = this.files;
    if (stampOf(folders) !== folderStamp || stampOf(locationsOf(found)) !== stamp) this.files = undefined;
  }

  async read(options: LoadOptions, periodRange: PeriodRange | undefined): Promise<ReadSurvey> {
    const { found, stamp } = (this.files ??= await this.findFiles());
    const tables = options.coordinates ? await localFiles([options.coordinates]) : [];
    const key = keyOf(stamp, stampOf(locationsOf(tables)), options);
    if (this.last?.key !== key) this.last = { key, ...(await readAll(found, tables, options)) };

    const { loaded, warnings } = this.last;
    const stations = limitToPeriods(loaded, periodRange).map((station) => ({ ...station, header: undefined }));
    return { ...this.last, shown: { key: keyOf(key, periodRange), stations, warnings } };
  }

  private async findFiles() {
    const found = await localFiles([this.location]);
    await checkWithin([this.folder], locationsOf(found));
    const folders = [...new Set([this.folder, ...found.map(({ location }) => path.dirname(location))])];
    return { found, folders, folderStamp: stampOf(folders), stamp: stampOf(locationsOf(found)) };
  }
}

async function readAll(files: Files, [coordinates]: Files, options: LoadOptions): Promise<Omit<Reading, 'key'>> {
  const { include, exclude, matchBy, utmZone, zongeZUp, signConvention, trustPlaces } = options;
  const conventions = { utmZone, zongeZUp, signConvention, trustPlaces };
  const selection = selectStations(include, exclude);
  const { stations, skipped, warnings } = await readFieldFiles(files, {
    ...conventions,
    selection,
    coordinates,
    matchBy,
  });
  const isWhole = include === undefined && exclude === undefined;
  const names = new Set(stations.map(({ name }) => name));
  const leftOut = isWhole
    ? []
    : (await readStations(files, conventions)).stations.filter(({ name }) => !names.has(name));
  const merged = mergeSites(stations, options.merge);
  const { stations: loaded } = await withTransmitters(merged.stations, options.transmitter);
  const loadedNames = new Set(namesOf(loaded));
  const findings = [...skipped.map(skippedFinding), ...applicable(findingsOnSites(merged.sites))];
  return {
    all: [...loaded, ...[...stations, ...leftOut].filter(({ name }) => !loadedNames.has(name))],
    loaded,
    warnings: [...findings.map(asWarning), ...warnings],
  };
}
