import { utmFrame } from '../../../mt/geometry/map-frame';
import { toUtm } from '../../../mt/geometry/utm';
import { range } from '../../../mt/numerics/arrays';
import { indexerOf, type DataType, type LineData } from '../../../mt/section/data/line-data';
import type { Point, PolygonModel } from '../../../mt/section/decks/polygon-model';
import { namesOf } from '../../../mt/survey/station';
import { joinLines, plainDecimal, scientific } from '../../text/output';
import { safeNames } from '../../text/safe-names';
import type { Files } from '../files';

/** The file that the program is started on. It names the others. */
export const MARE2DEM_START = 'model.0.resistivity';

const DATA_FILE = 'model.emdata';
const POLY_FILE = 'model.poly';
const PENALTY_FILE = 'model.penalty';
const SETTINGS_FILE = 'mare2dem.settings';

const TYPE_CODES: Record<DataType, number> = {
  te_rho: 123,
  te_phase: 104,
  tm_rho: 125,
  tm_phase: 106,
  tipper_re: 133,
  tipper_im: 134,
};

const MAX_NAME_LENGTH = 32;
const AIR_OHM_M = '1e12';

/** The bounds on resistivity: wider than most rocks, and at least `margin` times from the starting value. A judgement. */
const BOUNDS = { lowerOhmM: 0.01, upperOhmM: 1e6, margin: 100 };

export interface Mare2DEMSettings {
  startingResistivity: number;
  maxIterations: number;
  targetRms: number;
}

export const mare2demNames = ({ stations }: LineData): string[] => safeNames(namesOf(stations), MAX_NAME_LENGTH);

/** Zone, hemisphere, northing, easting and strike. The line places the model on that grid, so its strike is from grid north. */
function utmPlacement({ origin, strikeDeg }: LineData): string {
  if (!origin) return `0 N 0.0 0.0 ${plainDecimal(strikeDeg, 2)}`;
  const { zone, south, northM, eastM } = toUtm(origin);
  const gridStrikeDeg = strikeDeg + utmFrame(origin).trueNorthDeg({ northM: 0, eastM: 0 });
  return `${zone} ${south ? 'S' : 'N'} ${northM.toFixed(1)} ${eastM.toFixed(1)} ${plainDecimal(gridStrikeDeg, 3)}`;
}

function receiverRow([yM, zM]: Point, name: string): string {
  return `0.00 ${yM.toFixed(2)} ${zM.toFixed(2)} 0.00 0.00 0.00 0.00 0 ${name}`;
}

function dataRows(lineData: LineData): string[] {
  const indicesOf = indexerOf(lineData);
  return lineData.data.map((datum) => {
    const { component, observed, error } = datum;
    const { station, frequency } = indicesOf(datum);
    const receiver = station + 1;
    // For MT, the transmitter's column is the receiver whose magnetic field is used.
    return [TYPE_CODES[component], frequency + 1, receiver, receiver, observed.toFixed(5), error.toFixed(5)].join(' ');
  });
}

function dataFile(lineData: LineData, receivers: readonly Point[]): string {
  const { frequencies, data } = lineData;
  return joinLines([
    'Format:  EMData_2.2',
    `UTM of x,y origin (UTM zone, N, E, 2D strike): ${utmPlacement(lineData)}`,
    `# MT Frequencies:  ${frequencies.length}`,
    ...frequencies.map((frequency) => scientific(frequency)),
    `# MT Receivers:  ${receivers.length}`,
    '! X Y Z Theta Alpha Beta Length SolveStatic Name',
    ...mare2demNames(lineData).map((name, i) => receiverRow(receivers[i]!, name)),
    `# Data:  ${data.length}`,
    '! Type Freq Tx Rx Data StdErr',
    ...dataRows(lineData),
  ]);
}

/** The mesher Triangle's .poly format, which counts from 1. */
function polyFile({ nodes, segments, regions }: PolygonModel): string {
  const coordinates = ([yM, zM]: Point) => `${yM.toFixed(3)} ${zM.toFixed(3)}`;
  return joinLines([
    `${nodes.length} 2 0 0`,
    ...nodes.map((node, i) => `${i + 1} ${coordinates(node)}`),
    `${segments.length} 1`,
    ...segments.map(([from, to], i) => `${i + 1} ${from + 1} ${to + 1} 1`),
    '0', // Holes.
    `${regions.length}`,
    // A region's attribute is its own number, and −1 sets no limit on the area of its triangles.
    ...regions.map((point, i) => `${i + 1} ${coordinates(point)} ${i + 1} -1`),
  ]);
}

function resistivityFile(
  nRegions: number,
  { startingResistivity, maxIterations, targetRms }: Mare2DEMSettings,
): string {
  const lowerOhmM = Math.min(BOUNDS.lowerOhmM, startingResistivity / BOUNDS.margin);
  const upperOhmM = Math.max(BOUNDS.upperOhmM, startingResistivity * BOUNDS.margin);
  // Each region of ground is the free parameter of its own number. The last is the air, which parameter 0 holds fixed.
  const groundRows = range(1, nRegions).map((number) => `${number} ${startingResistivity} ${number} 0 0 0 0`);
  const airRow = `${nRegions} ${AIR_OHM_M} 0 0 0 0 0`;
  return joinLines([
    'Format:              mare2dem_1.1',
    `Model File:          ${POLY_FILE}`,
    `Data File:           ${DATA_FILE}`,
    `Settings File:       ${SETTINGS_FILE}`,
    `Penalty File:        ${PENALTY_FILE}`,
    `Maximum Iterations:  ${maxIterations}`,
    'Bounds Transform:    bandpass',
    `Global Bounds:       ${lowerOhmM}, ${upperOhmM}`,
    'Print Level:         1',
    `Target Misfit:       ${targetRms}`,
    'Iteration:           0',
    'Lagrange Value:      5',
    'Anisotropy:          isotropic',
    `Number of regions:   ${nRegions}`,
    '! Number Rho Param Lower Upper Prejudice Weight',
    ...groundRows,
    airRow,
  ]);
}

/** The roughness matrix in compressed rows. Each row is one difference, and so has two entries. */
function penaltyFile({ neighbours }: PolygonModel): string {
  const entries = neighbours.flatMap(([first, second, weight]) => [
    `${second + 1} ${plainDecimal(weight, 4)}`,
    `${first + 1} ${plainDecimal(-weight, 4)}`,
  ]);
  const rowStarts = range(neighbours.length + 1).map((row) => `${2 * row + 1}`);
  return joinLines(['Format: CSR_penalty_1.0', `${entries.length} ${neighbours.length}`, ...entries, ...rowStarts]);
}

function settingsFile(): string {
  return joinLines(['Tolerance (%):            1', 'MT receivers per group:   40', 'MT frequencies per group: 1']);
}

export function writeMare2DEM(lineData: LineData, model: PolygonModel, settings: Mare2DEMSettings): Files {
  return {
    [DATA_FILE]: dataFile(lineData, model.receivers),
    [POLY_FILE]: polyFile(model),
    [MARE2DEM_START]: resistivityFile(model.regions.length, settings),
    [PENALTY_FILE]: penaltyFile(model),
    [SETTINGS_FILE]: settingsFile(),
  };
}
