/** A section's values at any place, and its picture. */
import { scaleLinear } from 'd3-scale';
import { colouring, GREY, type ContinuousScale } from '../../../figures/drawing/colours';
import type { Point } from '../../../figures/figure-data';
import { heightAt, type SectionColumn } from '../../../figures/sections/ground';
import { range } from '../../../mt/numerics/arrays';
import { cellAt, midpoints } from '../../../mt/numerics/cells';
import type { SectionView } from '../../server/runs/model-view';
import { pixelOf } from '../plots/cells';
import type { Paint } from '../plots/plot';

/** From a depth below the model's top to the vertical axis, and back. */
export const flipped = ({ topElevationM }: SectionView, value: number): number =>
  topElevationM === null ? value : topElevationM - value;

const columnAt = ({ columns }: SectionView, yM: number) => columns.find(({ fromM, toM }) => yM >= fromM && yM < toM);

/** −1 above and below the model. */
function layerAt({ zEdgesM }: SectionView, { dropM }: SectionColumn, zM: number): number {
  const ownM = zM - dropM;
  return ownM < zEdgesM[0]! || ownM > zEdgesM.at(-1)! ? -1 : cellAt(zEdgesM, ownM);
}

/** The value of the cell at a place. Null in the air, and off the model. */
export function cellValueAt(section: SectionView, yM: number, zM: number): number | null {
  const column = columnAt(section, yM);
  return column?.values[layerAt(section, column, zM)] ?? null;
}

/** For each depth, the line of values through the columns' middles. Each is interpolated between its layers' middles. */
function smoothRows({ columns, zEdgesM }: SectionView, depthsM: readonly number[]): Point[][] {
  const middlesM = midpoints(zEdgesM);
  const logs = columns.flatMap(({ fromM, toM, dropM, values }) => {
    const layers = values.flatMap((value, iz): Point[] => (value === null ? [] : [[middlesM[iz]! + dropM, value]]));
    return layers.length > 0 ? [{ yM: (fromM + toM) / 2, layers }] : [];
  });
  return depthsM.map((zM) => logs.map(({ yM, layers }) => [yM, heightAt(layers, zM)]));
}

const fadings = new Map<string, string>();

/** A colour on its way to grey, as for ground that no station is near. */
export function faded(colour: string, fade: number): string {
  const key = `${colour} ${fade}`;
  if (!fadings.has(key)) fadings.set(key, scaleLinear([colour, GREY])(fade));
  return fadings.get(key)!;
}

export function paintSection(section: SectionView, scale: ContinuousScale, isSmooth: boolean): Paint {
  const colourOf = colouring(scale);
  return (canvas, { x, y, width, height }) => {
    const depthsM = range(height).map((row) => flipped(section, y.invert(row + 0.5)));
    const rows = isSmooth ? smoothRows(section, depthsM) : null;
    const layersOf = new Map(
      section.columns.map((column) => [column, depthsM.map((zM) => layerAt(section, column, zM))]),
    );
    const image = new ImageData(width, height);
    const pixels = new Uint32Array(image.data.buffer);
    for (let across = 0; across < width; across++) {
      const yM = x.invert(across + 0.5);
      const column = columnAt(section, yM);
      if (!column) continue;
      const groundM = heightAt(section.ground, yM);
      for (const [row, layer] of layersOf.get(column)!.entries()) {
        const cell = column.values[layer] ?? null;
        const isEmpty = rows
          ? depthsM[row]! < groundM || depthsM[row]! > section.zEdgesM.at(-1)! + column.dropM
          : cell === null;
        if (isEmpty) continue;
        const colour = colourOf(rows ? heightAt(rows[row]!, yM) : cell!);
        const fade = column.fades[layer];
        pixels[row * width + across] = pixelOf(fade ? faded(colour, fade) : colour);
      }
    }
    // Only a picture, and not its data, is scaled to the screen's own pixels.
    const picture = new OffscreenCanvas(width, height);
    picture.getContext('2d')!.putImageData(image, 0, 0);
    canvas.drawImage(picture, 0, 0);
  };
}
