/** Legacy VTK files in text, for ParaView. */
import { cellShapes, type CellShape, type CellShapes } from '../../mt/mapping/cell-shapes';
import { isAllGround, gridShape, groundCells, resistivityOf, valueAt, type Grid } from '../../mt/model/grid';
import { gridOf, type Model } from '../../mt/model/model';
import { range } from '../../mt/numerics/arrays';
import { joinLines, plainDecimal, wrapValues } from '../text/output';

const VALUES_PER_LINE = 10;
const MAX_TITLE_LENGTH = 255;
const MODEL_TITLE = 'mtflow resistivity model';

const CELL_TYPES: Record<CellShape, number> = { line: 3, face: 9, box: 12 };

/** By name, one value a cell. */
type CellValues = Record<string, readonly number[]>;

/** Every reader takes the first array as the cells' scalars. The others are a field, since some skip further scalars. */
function cellData(values: CellValues): string[] {
  const [[name, first], ...others] = Object.entries(values) as [[string, number[]], ...[string, number[]][]];
  const scalars = [`SCALARS ${name} double 1`, 'LOOKUP_TABLE default', ...wrapValues(first, VALUES_PER_LINE)];
  const field = others.flatMap(([key, list]) => [
    `${key} 1 ${list.length} double`,
    ...wrapValues(list, VALUES_PER_LINE),
  ]);
  const fieldHeading = others.length > 0 ? [`FIELD others ${others.length}`] : [];
  return [`CELL_DATA ${first.length}`, ...scalars, ...fieldHeading, ...field];
}

function vtkFile(title: string, dataset: readonly string[], values: CellValues): string {
  const header = ['# vtk DataFile Version 3.0', title.slice(0, MAX_TITLE_LENGTH), 'ASCII'];
  return joinLines([...header, ...dataset, ...cellData(values)]);
}

/** `decimals` are those of x and y. */
export function writeCellsVtk(title: string, cells: CellShapes, values: CellValues, decimals = 2): string {
  const { shape, points, corners } = cells;
  const dataset = [
    'DATASET UNSTRUCTURED_GRID',
    `POINTS ${points.length} double`,
    ...points.map(([x, y, z]) => `${plainDecimal(x, decimals)} ${plainDecimal(y, decimals)} ${plainDecimal(z, 2)}`),
    `CELLS ${corners.length} ${corners.flat().length + corners.length}`,
    ...corners.map((ofCell) => `${ofCell.length} ${ofCell.join(' ')}`),
    `CELL_TYPES ${corners.length}`,
    ...wrapValues(
      corners.map(() => CELL_TYPES[shape]),
      VALUES_PER_LINE,
    ),
  ];
  return vtkFile(title, dataset, values);
}

function axis(name: 'X' | 'Y' | 'Z', edgesM: readonly number[]): string[] {
  const coordinates = edgesM.map((edgeM) => plainDecimal(edgeM, 2));
  return [`${name}_COORDINATES ${edgesM.length} double`, ...wrapValues(coordinates, VALUES_PER_LINE)];
}

function rectilinearVtk(grid: Grid, northM: readonly number[]): string {
  const { nx, ny, nz } = gridShape(grid);
  const eastM = grid.yEdgesM;
  const upM = grid.zEdgesM.map((depthM) => -depthM).reverse();
  const fromDeepest = range(nz).reverse();
  const resistivities = fromDeepest.flatMap((iz) =>
    range(nx).flatMap((ix) => range(ny).map((iy) => resistivityOf(valueAt(grid, ix, iy, iz)!))),
  );
  const dataset = [
    'DATASET RECTILINEAR_GRID',
    `DIMENSIONS ${eastM.length} ${northM.length} ${upM.length}`,
    ...axis('X', eastM),
    ...axis('Y', northM),
    ...axis('Z', upM),
  ];
  return vtkFile(MODEL_TITLE, dataset, { resistivity_ohm_m: resistivities });
}

/**
 * A whole model in viewers' axes: X is the model's y, Y its x, and Z is up. A rectilinear grid can have no holes, so a
 * model with air or sea is written cell by cell.
 */
export function writeModelVtk(model: Model): string {
  const grid = gridOf(model);
  const isVolume = model.kind === 'volume';
  const northM = isVolume ? grid.xEdgesM : [0];
  if (isAllGround(grid)) return rectilinearVtk(grid, northM);
  const cells = groundCells(grid);
  const { yEdgesM, zEdgesM } = grid;
  const shapes = cellShapes(cells, isVolume ? 'box' : 'face', ({ ix, iy, iz }) => [
    yEdgesM[iy]!,
    northM[ix]!,
    -zEdgesM[iz]!,
  ]);
  return writeCellsVtk(MODEL_TITLE, shapes, {
    resistivity_ohm_m: cells.map(({ log10Rho }) => resistivityOf(log10Rho)),
  });
}
