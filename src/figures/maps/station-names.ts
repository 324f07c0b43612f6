/** Names beside a map's stations, as many as can be read. */
import Flatbush from 'flatbush';
import { DEG } from '../../mt/numerics/angles';
import type { Panel } from '../drawing/panel';
import { backedLabel, INK, label, shortened, textWidth, TINY_TEXT } from '../drawing/svg';
import type { Point } from '../figure-data';
import { spreadOut, type BaseMap } from './map-sheet';

type Box = [left: number, top: number, right: number, bottom: number];

const MAX_NAME_CHARACTERS = 12;

/** With more stations there is no room between them, so a few are picked out and named on a white ground. */
const MAX_NAMED_BETWEEN = 300;
const N_PICKED_OUT = 40;

const NAME_HEIGHT = TINY_TEXT + 1;
const GAP = 2;

function overlap(a: Box, b: Box): boolean {
  return a[0] < b[2] + GAP && b[0] < a[2] + GAP && a[1] < b[3] && b[1] < a[3];
}

/** Along a line that runs more east to west than north to south, level names would cover each other. */
function namesAreUpright({ profileAzimuthDeg }: BaseMap): boolean {
  return profileAzimuthDeg !== null && Math.abs(Math.cos(profileAzimuthDeg * DEG)) <= 0.7;
}

/** Where a name may stand around a mark, the best place first. */
function placesAround(x: number, y: number, reach: number, length: number, upright: boolean): Box[] {
  const [width, height] = upright ? [NAME_HEIGHT, length] : [length, NAME_HEIGHT];
  const boxAt = (left: number, top: number): Box => [left, top, left + width, top + height];
  const above = boxAt(x - width / 2, y - reach - height);
  const below = boxAt(x - width / 2, y + reach);
  if (upright) return [above, below];
  return [boxAt(x + reach, y - height / 2), boxAt(x - reach - width, y - height / 2), above, below];
}

/** Tells whether a box would cover a station's mark. */
function markFinder(marks: readonly Point[], radius: number): (box: Box) => boolean {
  if (marks.length === 0) return () => false;
  const index = new Flatbush(marks.length);
  for (const [x, y] of marks) index.add(x - radius, y - radius, x + radius, y + radius);
  index.finish();
  return (box) => index.search(...box).length > 0;
}

/** Gives one name after another a box within a frame, beside its mark and clear of `marks`; undefined where there is none. */
export function namePlacer([left, top, right, bottom]: Box, marks: readonly Point[], radius: number) {
  const coversMark = markFinder(marks, radius);
  const isInside = (box: Box) => box[0] > left && box[1] > top && box[2] < right && box[3] < bottom;
  const taken: Box[] = [];
  const isFree = (box: Box) => isInside(box) && !coversMark(box) && !taken.some((other) => overlap(box, other));
  return ([x, y]: Point, reach: number, length: number, upright: boolean): Box | undefined => {
    const box = placesAround(x, y, reach, length, upright).find(isFree);
    if (box) taken.push(box);
    return box;
  };
}

export function stationNames(panel: Panel, map: BaseMap, markSize: number): string {
  const upright = namesAreUpright(map);
  const isCrowded = map.stations.length > MAX_NAMED_BETWEEN;
  const pixelsOf = (at: Point): Point => [panel.x(at[0]), panel.y(at[1])];
  const marks = isCrowded ? [] : map.stations.map(({ at }) => pixelsOf(at));
  const boxFor = namePlacer([panel.area.left, panel.area.top, panel.right, panel.bottom], marks, markSize / 2);

  let markup = '';
  for (const { name, at } of isCrowded ? spreadOut(map.stations, N_PICKED_OUT) : map.stations) {
    const text = shortened(name, MAX_NAME_CHARACTERS);
    const reach = markSize / 2 + (isCrowded ? 5 : GAP);
    const box = boxFor(pixelsOf(at), reach, textWidth(text, TINY_TEXT), upright);
    if (!box) continue;
    if (isCrowded) markup += panel.dots([at], INK, 6);
    if (upright) markup += label(text, box[2] - GAP, box[3], { anchor: 'start', size: TINY_TEXT, angle: -90 });
    else if (isCrowded) markup += backedLabel(text, box[0], box[3] - GAP, TINY_TEXT);
    else markup += label(text, box[0], box[3] - GAP, { anchor: 'start', size: TINY_TEXT });
  }
  return markup;
}
