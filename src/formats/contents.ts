/** What a file of a survey's folder holds. Where a wrong guess would change a result, its name must say so too. */
import { FormatError } from './format-error';
import { SURVEY_LIMITS } from './limits';
import { readTextFile, type SourceFile } from './source-file';
import { readTransferFunction } from './stations/transfer-function';
import { STATION } from './tables/reading/columns';
import { findHeader } from './tables/reading/header';
import { isTableOfBoreholes, isTableOfHorizons } from './tables/overlays';
import { isTableOfPositions } from './tables/positions';
import { isTemTable } from './tem/table';
import { isUsf } from './tem/usf';
import { isZongeTem } from './tem/zonge';
import type { TextFile } from './text/text';

export type FileContent = 'soundings' | 'positions' | 'masks' | 'boreholes' | 'horizons' | 'tem' | 'elevation';

const SOUNDING_ENDING = /\.(edi|j|zmm|zss|zrr)$/i;
const TEXT_ENDING = /\.(xml|avg|usf|csv|tsv|txt|dat|data)$/i;

/** A raster may as well be a satellite's picture, or gravity. */
const ELEVATION_GRID = /(?<![a-z])(?:(?:dem|dtm)(?![a-z])|srtm|elev|e?topo|bathy|gebco|relief).*\.(?:asc|tiff?)$/i;

/** Any table with a column of stations can be read as masks, and would mask them all. */
const MASKS_NAME = /(?<![a-z])mask/i;

/** The places of planned sites or of collars look just like the stations', so a table's name must have no other word. */
const POSITIONS_NAME =
  /^(?:(?:positions?|coord(?:inate)?s?|locations?|gps|stations?|sites?|mt|utm|final)|[\W\d_])+\.\w+$/i;

function contentOfText(source: TextFile): FileContent | null {
  if (isUsf(source.text) || isZongeTem(source.text) || isTemTable(source)) return 'tem';
  if (/\.avg$/i.test(source.name) || readTransferFunction(source)) return 'soundings';
  if (MASKS_NAME.test(source.name) && findHeader(source, { station: STATION }, (has) => has('station'))) return 'masks';
  if (isTableOfHorizons(source)) return 'horizons';
  if (isTableOfBoreholes(source)) return 'boreholes';
  return isTableOfPositions(source) ? 'positions' : null;
}

/** Null for anything else, and for a file that is too faulty to tell. The loader then names it. */
export async function contentOf(file: SourceFile): Promise<FileContent | null> {
  if (SOUNDING_ENDING.test(file.name)) return 'soundings';
  if (ELEVATION_GRID.test(file.name)) return 'elevation';
  if (!TEXT_ENDING.test(file.name) || file.size > SURVEY_LIMITS.fileBytes) return null;
  try {
    return contentOfText(await readTextFile(file));
  } catch (error) {
    if (error instanceof FormatError) return null;
    throw error;
  }
}

interface Seen {
  path: string;
  isFolder: boolean;
  holds: FileContent | null;
  /** It may be meant for something else, and is used only if the user names it. */
  isDoubtful?: boolean;
}

export interface Folder {
  path: string;
  files: readonly (SourceFile & { path: string })[];
}

/** A folder's files, and the folder itself: once for soundings and once for TEM, if it holds them. */
export async function contentsOf({ path, files }: Folder): Promise<Seen[]> {
  const ofFiles: Seen[] = [];
  for (const file of files) {
    const holds = await contentOf(file);
    ofFiles.push({
      path: file.path,
      isFolder: false,
      holds,
      isDoubtful: holds === 'positions' && !POSITIONS_NAME.test(file.name),
    });
  }
  const ofFolder = (['soundings', 'tem'] as const).filter((kind) => ofFiles.some(({ holds }) => holds === kind));
  return [...ofFolder.map((holds) => ({ path, isFolder: true, holds })), ...ofFiles];
}

/**
 * What goes with the survey in a chosen folder. Its soundings are the folder's own, or else those of the subfolders. In
 * other subfolders all but TEM is doubtful, since they may as well hold older tables or a run's results.
 */
export async function surveyContentsOf(chosen: Folder, subfolders: readonly Folder[]): Promise<Seen[]> {
  const isSurvey = ({ isFolder, holds }: Seen) => isFolder && holds === 'soundings';
  const found = await contentsOf(chosen);
  const hasOwnSurvey = found.some(isSurvey);
  for (const subfolder of subfolders) {
    const within = await contentsOf(subfolder);
    const isTaken = !hasOwnSurvey && within.some(isSurvey);
    const tables = within.filter(({ holds }) => holds !== null && holds !== 'soundings' && holds !== 'tem');
    if (isTaken) found.push(...within);
    else
      found.push(
        ...within.filter(({ isFolder, holds }) => isFolder && holds === 'tem'),
        ...tables.map((table) => ({ ...table, isDoubtful: true })),
      );
  }
  return found;
}
