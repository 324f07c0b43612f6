/** Reading field files in the command's own process. */
import { localFiles } from '../client/local-files';
import type { SourceFile } from '../formats/source-file';
import { selectStations } from '../formats/stations/selection';
import { readFieldFiles, type ShownSurvey } from '../formats/stations/survey';

/** As the loader's inputs of the same names. */
export interface ReadingOptions {
  include?: string[];
  exclude?: string[];
  coordinates?: string;
  matchBy?: 'name' | 'order';
  utmZone?: string;
  zongeZUp?: boolean;
  signConvention?: '+' | '-';
}

export async function readLocalSurvey(files: readonly SourceFile[], options: ReadingOptions): Promise<ShownSurvey> {
  const { matchBy, utmZone, zongeZUp, signConvention } = options;
  const [coordinates] = options.coordinates ? await localFiles([options.coordinates]) : [];
  const selection = selectStations(options.include, options.exclude);
  return readFieldFiles(files, { selection, coordinates, matchBy, utmZone, zongeZUp, signConvention });
}
