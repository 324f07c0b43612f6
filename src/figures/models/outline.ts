import { minIndex } from 'd3-array';
import { mean } from '../../mt/numerics/statistics';
import type { Panel } from '../drawing/panel';
import { element, INK, label, SMALL_TEXT } from '../drawing/svg';
import type { Point, Segment } from '../figure-data';

/** A set of a model's cells, by their indices, to draw a line around. */
export interface OutlinedBody {
  name: string;
  cells: readonly number[];
}

/** A body where a section or a slice cuts it, in metres. */
export interface Outline {
  name: string;
  edges: readonly Segment[];
  labelAt: Point;
}

/** A plane through a model's cells. */
export interface Plane {
  columnEdgesM: readonly number[];
  rowEdgesM: readonly number[];
  /** The index in the model of one of the plane's cells. */
  cellIndex(column: number, row: number): number;
  /** For each column, what is added to its rows' edges. */
  dropsM?: readonly number[];
}

/** The edges between a body's cells and the others; null if the plane does not cut the body. */
function outlineOf(body: OutlinedBody, plane: Plane): Outline | null {
  const { columnEdgesM, rowEdgesM } = plane;
  const nColumns = columnEdgesM.length - 1;
  const nRows = rowEdgesM.length - 1;
  const members = new Set(body.cells);
  function isInBody(column: number, row: number): boolean {
    const isOnPlane = column >= 0 && column < nColumns && row >= 0 && row < nRows;
    return isOnPlane && members.has(plane.cellIndex(column, row));
  }
  const dropOf = (column: number) => plane.dropsM?.[column] ?? 0;

  const edges: Segment[] = [];
  const columns: number[] = [];
  const rows: number[] = [];
  for (let row = 0; row < nRows; row++) {
    for (let column = 0; column < nColumns; column++) {
      if (!isInBody(column, row)) continue;
      columns.push(column);
      rows.push(row);
      const corner = (across: number, down: number): Point => [
        columnEdgesM[across]!,
        rowEdgesM[down]! + dropOf(column),
      ];
      if (!isInBody(column - 1, row)) edges.push([corner(column, row), corner(column, row + 1)]);
      if (!isInBody(column + 1, row)) edges.push([corner(column + 1, row), corner(column + 1, row + 1)]);
      if (!isInBody(column, row - 1)) edges.push([corner(column, row), corner(column + 1, row)]);
      if (!isInBody(column, row + 1)) edges.push([corner(column, row + 1), corner(column + 1, row + 1)]);
    }
  }
  if (edges.length === 0) return null;
  // The middle of a bent body may lie outside it, so the name goes on its cell that is nearest there.
  const [middleColumn, middleRow] = [mean(columns), mean(rows)];
  const nearest = minIndex(columns, (column, i) => Math.hypot(column - middleColumn, rows[i]! - middleRow));
  const [column, row] = [columns[nearest]!, rows[nearest]!];
  const middleOf = (edgesM: readonly number[], cell: number) => (edgesM[cell]! + edgesM[cell + 1]!) / 2;
  const labelAt: Point = [middleOf(columnEdgesM, column), middleOf(rowEdgesM, row) + dropOf(column)];
  return { name: body.name, edges, labelAt };
}

export function outlinesOn(plane: Plane, bodies: readonly OutlinedBody[]): Outline[] {
  return bodies.map((body) => outlineOf(body, plane)).filter((outline) => outline !== null);
}

/** `onAxes` is for a panel whose axes are not in metres. */
export function drawOutline(panel: Panel, outline: Outline, onAxes = (point: Point) => point): string {
  const edges = outline.edges.map(([from, to]): Segment => [onAxes(from), onAxes(to)]);
  const [labelX, labelY] = onAxes(outline.labelAt);
  const x = panel.x(labelX);
  const y = panel.y(labelY);
  return [
    panel.segments(edges, '#fff', 2.6),
    panel.segments(edges, INK, 1.1),
    element('circle', { cx: x, cy: y, r: 10, fill: '#fff', stroke: INK, 'stroke-width': 0.6 }),
    label(outline.name, x, y + 4, { size: SMALL_TEXT, bold: true }),
  ].join('');
}
