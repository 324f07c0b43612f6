import { DataError } from '../../../mt/data-error';
import { isResistivity } from '../../../mt/inversion/data';
import { range, repeated } from '../../../mt/numerics/arrays';
import { indexerOf, type LineData } from '../../../mt/section/data/line-data';
import { brickOfCells, type Mesh2D } from '../../../mt/section/decks/mesh2d';
import { namesOf } from '../../../mt/survey/station';
import { joinLines, plainDecimal, scientific, wrapValues } from '../../text/output';
import { safeNames } from '../../text/safe-names';
import type { Files } from '../files';
import { firstBrickWidthM, FREE_TRIANGLE, OCCAM_LIMITS, OCCAM_TYPE_CODES, TRIANGLES_PER_CELL } from './conventions';

export const OCCAM_STARTUP = 'OccamStartup';

const DATA_FILE = 'OccamData';
const MESH_FILE = 'OccamMesh';
const MODEL_FILE = 'OccamModel';
const STATICS_FILE = 'OccamStatics';
const PREJUDICE_FILE = 'OccamPrejudice';

/** How the mesh file marks a triangle of air. */
const AIR_TRIANGLE = '0';

export interface Occam2DDeck {
  lineData: LineData;
  mesh: Mesh2D;
  startingResistivity: number;
  freeStatics: boolean;
  maxIterations: number;
  targetRms: number;
}

/** Data, model and statics files are read from column 19, whatever the key says. */
const field = (key: string, value: string | number): string => `${key}:`.padEnd(18) + value;

/** The startup file is read by key. Its values are lined up only for people. */
const setting = (key: string, value: string | number): string => `${key}:`.padEnd(20) + value;

export const occamNames = ({ stations }: LineData): string[] => safeNames(namesOf(stations), OCCAM_LIMITS.nameLength);

function dataRows(lineData: LineData): string[] {
  const indicesOf = indexerOf(lineData);
  return lineData.data.map((datum) => {
    const { station, frequency } = indicesOf(datum);
    const code = OCCAM_TYPE_CODES[datum.component];
    return [station + 1, frequency + 1, code, datum.observed.toFixed(5), datum.error.toFixed(5)].join(' ');
  });
}

function dataFile(lineData: LineData): string {
  const { stations, frequencies, data, strikeDeg } = lineData;
  return joinLines([
    field('FORMAT', 'OCCAM2MTDATA_1.0'),
    field('TITLE', `mtflow, strike ${plainDecimal(strikeDeg, 2)} degrees east of north`),
    field('SITES', stations.length),
    ...occamNames(lineData),
    'OFFSETS (M):',
    ...stations.map(({ offsetM }) => plainDecimal(offsetM, 2)),
    field('FREQUENCIES', frequencies.length),
    ...frequencies.map((frequency) => scientific(frequency)),
    field('DATA BLOCKS', data.length),
    'SITE FREQ TYPE DATUM ERROR',
    ...dataRows(lineData),
  ]);
}

function cellSizeLines(sizesM: readonly number[]): string[] {
  const sizes = sizesM.map((sizeM) => sizeM.toFixed(2));
  return wrapValues(sizes, 8);
}

function meshFile({ widthsM, heightsM, airRows }: Mesh2D): string {
  const cellTypes = heightsM.flatMap((_, row) => {
    const types = airRows.map((nAir) => (row < nAir ? AIR_TRIANGLE : FREE_TRIANGLE));
    return repeated(types.join(''), TRIANGLES_PER_CELL);
  });
  return joinLines([
    'mtflow mesh',
    `0 ${widthsM.length + 1} ${heightsM.length + 1} 0 0 2`,
    ...cellSizeLines(widthsM),
    ...cellSizeLines(heightsM),
    '0',
    ...cellTypes,
  ]);
}

function modelFile(mesh: Mesh2D, hasStatics: boolean): string {
  return joinLines([
    field('FORMAT', 'OCCAM2MTMOD_1.0'),
    field('MODEL NAME', 'mtflow'),
    field('DESCRIPTION', 'smooth inversion'),
    field('MESH FILE', MESH_FILE),
    field('MESH TYPE', 'PW2D'),
    field('STATICS FILE', hasStatics ? STATICS_FILE : 'none'),
    field('PREJUDICE FILE', hasStatics ? PREJUDICE_FILE : 'none'),
    field('BINDING OFFSET', (mesh.leftM + firstBrickWidthM(mesh)).toFixed(2)),
    field('NUM LAYERS', mesh.layers.length),
    ...mesh.layers.flatMap(({ rows, bricks }) => [`${rows} ${bricks.length}`, ...wrapValues(bricks, 30)]),
    field('NO. EXCEPTIONS', 0),
  ]);
}

/** One shift for each station and mode that has a resistivity, as the statics file names it: `SITE TYPE`. */
function freeShifts(lineData: LineData): string[] {
  const indicesOf = indexerOf(lineData);
  const resistivities = lineData.data.filter(isResistivity);
  const shifts = resistivities.map((datum) => `${indicesOf(datum).station + 1} ${OCCAM_TYPE_CODES[datum.component]}`);
  return [...new Set(shifts)];
}

/** The program's own constraint on the sum of the shifts stops it with "Out of memory", so there is none. */
function staticsFile(shifts: readonly string[]): string {
  return joinLines([
    field('FORMAT', 'OCCAM2MTSHIFT_1.0'),
    field('DESCRIPTION', 'free static shifts'),
    field('DATA FILE', DATA_FILE),
    field('CONSTRAINT TYPE', 0),
    field('CONSTRAINT ERROR', '0.1'),
    field('NO. SHIFTS', shifts.length),
    'SITE TYPE SHIFT FREE',
    ...shifts.map((shift) => `${shift} 0.0 1`),
  ]);
}

/** The data cannot show the shifts' mean, and left free it drifts by decades. So each shift is drawn weakly towards none. */
function prejudiceFile(nBricks: number, nShifts: number): string {
  // A row is a parameter's number, the value that it is drawn to, and the weight.
  const rows = range(nShifts).map((shift) => `${nBricks + shift + 1} 0.0 1.0`);
  return joinLines([field('FORMAT', 'OCCAM2MTPREJ_2.0'), field('NO. PARMS', nShifts), ...rows]);
}

function startupFile(deck: Occam2DDeck, nBricks: number, nShifts: number): string {
  const halfSpace = repeated(Math.log10(deck.startingResistivity).toFixed(4), nBricks);
  const noShifts = repeated('0.0', nShifts);
  return joinLines([
    setting('Format', 'OCCAMITER_FLEX'),
    setting('Description', 'half-space start'),
    setting('Model File', MODEL_FILE),
    setting('Data File', DATA_FILE),
    setting('Date/Time', 'none'),
    setting('Iterations to run', deck.maxIterations),
    setting('Target Misfit', deck.targetRms),
    setting('Roughness Type', 1),
    setting('Diagonal Penalties', 0),
    setting('Stepsize Cut Count', 8),
    setting('Debug Level', 1),
    setting('Iteration', 0),
    setting('Lagrange Value', '5.0'),
    setting('Roughness Value', '1.0E+10'),
    setting('Misfit Value', '1000.0'),
    setting('Misfit Reached', 0),
    setting('Param Count', nBricks + nShifts),
    ...wrapValues([...halfSpace, ...noShifts], 10),
  ]);
}

function checkLimits(columns: number, parameters: number): void {
  if (columns <= OCCAM_LIMITS.columns && parameters <= OCCAM_LIMITS.parameters) return;
  throw new DataError(
    `The mesh has ${columns} columns and ${parameters} parameters; Occam2D takes at most ${OCCAM_LIMITS.columns} and ${OCCAM_LIMITS.parameters}.`,
    'Set cellsPerSpacing to 2, raise layerGrowth, or split the line.',
  );
}

export function writeOccam2D(deck: Occam2DDeck): Files {
  const { lineData, mesh } = deck;
  const shifts = deck.freeStatics ? freeShifts(lineData) : [];
  const hasStatics = shifts.length > 0;
  const { nBricks } = brickOfCells(mesh);
  checkLimits(mesh.widthsM.length, nBricks + shifts.length);

  const files: Files = {
    [OCCAM_STARTUP]: startupFile(deck, nBricks, shifts.length),
    [DATA_FILE]: dataFile(lineData),
    [MESH_FILE]: meshFile(mesh),
    [MODEL_FILE]: modelFile(mesh, hasStatics),
  };
  if (hasStatics) {
    files[STATICS_FILE] = staticsFile(shifts);
    files[PREJUDICE_FILE] = prejudiceFile(nBricks, shifts.length);
  }
  return files;
}

/** An iteration file is a startup file too. This sets how much further it runs. */
export function withRunLimits(startup: string, iterations: number, targetRms: number): string {
  return startup
    .replace(/^(Iterations to run|Max Iter):.*$/im, setting('Iterations to run', iterations))
    .replace(/^(Target Misfit|Req Tol):.*$/im, setting('Target Misfit', targetRms));
}
