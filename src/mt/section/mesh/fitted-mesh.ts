/**
 * A mesh whose cells follow an earth's contacts. In TM the field has a kink at a contact, which no mean resistivity of a
 * cut cell gives: the error then falls only as the cells' size does, and not as its square.
 */
import { bisectCenter, pairs, range } from 'd3-array';
import { modelOfEarth } from './cell-averages';
import { alongLine, columnAt, groundZM, sidesOf, type Earth, type Side } from './earth';
import { groundRowOf, modelShapeOf, nodesZM, type SectionMesh, type SplitCell } from './section-mesh';

/** Contacts that are nearer than this to each other, or to the ground, are one. */
const SAME_DEPTH_M = 1e-6;

/** The sides that are not upright, and the layers' tops. Each runs from left to right. */
function contactsOf({ layers, bodies }: Earth, { yM }: SectionMesh): Side[] {
  const tops = layers.slice(1).map(({ topM }): Side => [
    [yM[0]!, topM],
    [yM.at(-1)!, topM],
  ]);
  const sides = bodies.flatMap(({ outline }) => sidesOf(outline)).filter(([from, to]) => from[0] !== to[0]);
  return [...tops, ...sides.map(([from, to]): Side => (from[0] < to[0] ? [from, to] : [to, from]))];
}

/** Null beyond its ends. */
const contactZM = ([from, to]: Side, yM: number): number | null =>
  yM >= from[0] && yM <= to[0] ? alongLine(from, to, yM) : null;

const between = (from: number, to: number, fraction: number): number => from + fraction * (to - from);

/** The nodes of each column from the ground down. */
const groundNodesZM = (mesh: SectionMesh): number[][] => nodesZM(mesh).map((rows) => rows.slice(groundRowOf(mesh)));

/** Where a contact passes a row between two columns, unless that row is its nearest at one of them. */
function skippedRowsYM(
  contact: Side,
  [leftM, rightM]: [number, number],
  leftZM: number[],
  rightZM: number[],
): number[] {
  const [fromZM, toZM] = [contactZM(contact, leftM), contactZM(contact, rightM)];
  if (fromZM === null || toZM === null) return [];
  const [fromRow, toRow] = [bisectCenter(leftZM, fromZM), bisectCenter(rightZM, toZM)];
  return range(Math.min(fromRow, toRow) + 1, Math.max(fromRow, toRow)).map((row) => {
    const [belowAtLeftM, belowAtRightM] = [fromZM - leftZM[row]!, toZM - rightZM[row]!];
    return between(leftM, rightM, belowAtLeftM / (belowAtLeftM - belowAtRightM));
  });
}

/** The lines, less those that are as good as the one before, and with each station's neighbours equally far from it. */
function tidyLinesM(linesM: readonly number[], offsetsM: readonly number[]): number[] {
  const sortedM = linesM.toSorted((a, b) => a - b);
  const mirroredM = offsetsM.flatMap((atM) => {
    const column = sortedM.indexOf(atM);
    const sideM = Math.min(atM - sortedM[column - 1]!, sortedM[column + 1]! - atM);
    return [atM - sideM, atM + sideM];
  });
  const allM = [...sortedM, ...mirroredM].sort((a, b) => a - b);
  return allM.filter((atM, i) => offsetsM.includes(atM) || !(atM - allM[i - 1]! < SAME_DEPTH_M));
}

/** Adds columns until no contact passes more than one row from each to the next. */
function withColumnsFor(contacts: readonly Side[], mesh: SectionMesh): SectionMesh {
  const rowsZM = groundNodesZM(mesh);
  const addedM = pairs(mesh.yM).flatMap((edgesM, column) =>
    contacts.flatMap((contact) => skippedRowsYM(contact, edgesM, rowsZM[column]!, rowsZM[column + 1]!)),
  );
  const offsetsM = mesh.stationColumns.map((column) => mesh.yM[column]!);
  const isBesideStation = (atM: number) => offsetsM.some((offsetM) => Math.abs(atM - offsetM) < 2 * SAME_DEPTH_M);
  const yM = tidyLinesM([...mesh.yM, ...addedM.filter((atM) => !isBesideStation(atM))], offsetsM);
  const ground = mesh.yM.map((atM, column) => [atM, mesh.groundZM[column]!] as const);
  return {
    ...mesh,
    yM,
    groundZM: yM.map((atM) => groundZM({ ground }, atM)),
    stationColumns: offsetsM.map((atM) => yM.indexOf(atM)),
    modelColumns: range(yM.length - 1),
  };
}

/** A column's nodes, with the nearest free one moved onto each contact. The ground and the base stay. */
function movedOnto(contacts: readonly Side[], yM: number, rowsZM: readonly number[]): number[] {
  const crossingsZM = contacts.flatMap((contact) => contactZM(contact, yM) ?? []).sort((a, b) => a - b);
  const movedZM = [...rowsZM];
  let lastRow = 0;
  for (const zM of crossingsZM) {
    const row = Math.max(lastRow + 1, bisectCenter(rowsZM, zM));
    if (zM - movedZM[lastRow]! < SAME_DEPTH_M || row >= rowsZM.length - 1) continue;
    movedZM[row] = zM;
    lastRow = row;
  }
  return movedZM;
}

/** The cells between two columns that a contact crosses from corner to corner. */
function diagonalsOf(contact: Side, [leftM, rightM]: [number, number], leftZM: number[], rightZM: number[]) {
  const rowAt = (yM: number, rowsZM: number[]) => {
    const zM = contactZM(contact, yM);
    return zM === null ? -1 : rowsZM.findIndex((rowZM) => Math.abs(rowZM - zM) < SAME_DEPTH_M);
  };
  const [leftRow, rightRow] = [rowAt(leftM, leftZM), rowAt(rightM, rightZM)];
  const layer = Math.min(leftRow, rightRow);
  return layer >= 0 && Math.abs(rightRow - leftRow) === 1 ? [{ layer, falls: rightRow > leftRow }] : [];
}

function splitCells(earth: Earth, contacts: readonly Side[], mesh: SectionMesh, log10Rho: Float64Array) {
  const rowsZM = groundNodesZM(mesh);
  const { nLayers } = modelShapeOf(mesh);
  const splits = new Map<number, SplitCell>();
  for (const [column, edgesM] of pairs(mesh.yM).entries()) {
    const [leftZM, rightZM] = [rowsZM[column]!, rowsZM[column + 1]!];
    for (const { layer, falls } of contacts.flatMap((contact) => diagonalsOf(contact, edgesM, leftZM, rightZM))) {
      const cell = column * nLayers + layer;
      const { resistivityAt } = columnAt(earth, between(...edgesM, 1 / 2));
      const [topZM, baseZM] = [layer, layer + 1].map((row) => between(leftZM[row]!, rightZM[row]!, 1 / 2));
      const diagonalZM = between(leftZM[falls ? layer : layer + 1]!, rightZM[falls ? layer + 1 : layer]!, 1 / 2);
      const factorTowards = (zM: number) => resistivityAt(between(diagonalZM, zM, 1 / 2)) / 10 ** log10Rho[cell]!;
      splits.set(cell, { falls, upper: factorTowards(topZM!), lower: factorTowards(baseZM!) });
    }
  }
  return splits;
}

/** For TM alone: a mesh of `forwardMesh` fitted to its earth. Its model is that of the mean `logarithm`. */
export function fitToEarth(plain: SectionMesh, earth: Earth): SectionMesh {
  const contacts = contactsOf(earth, plain);
  const divided = withColumnsFor(contacts, plain);
  const groundRow = groundRowOf(divided);
  const movedZM = nodesZM(divided).map((rowsZM, column) => [
    ...rowsZM.slice(0, groundRow),
    ...movedOnto(contacts, divided.yM[column]!, rowsZM.slice(groundRow)),
  ]);
  const moved = { ...divided, movedZM };
  const log10Rho = modelOfEarth(moved, earth, 'logarithm');
  return { ...moved, splitCells: splitCells(earth, contacts, moved, log10Rho) };
}
