/** A section's axes and size, and where on the page a place in it lies. */
import { range } from '../../mt/numerics/arrays';
import { significant } from '../../mt/numerics/rounding';
import { distanceAxis, logAxis, type Axis } from '../drawing/axes';
import { PAGE } from '../drawing/page';
import { Panel, type Area } from '../drawing/panel';
import type { Point } from '../figure-data';
import { heightAt } from './ground';
import type { ModelSection, SectionStyle } from './section-figure';

export interface SectionFrame {
  panel: Panel;
  /** From a distance and a depth below the model's top to the panel's axes. `groundM` is for a cell's own ground. */
  onAxes: (point: Point, groundM?: number) => Point;
  /** From the vertical axis back to a depth below the model's top, where the ground lies at `groundM`. */
  depthAt: (level: number, groundM: number) => number;
}

function linearAxis({ data, style: { depthsM, topElevationM } }: ModelSection, tickCount: number): Axis {
  const [topM, bottomM] = depthsM;
  if (topElevationM !== null)
    return distanceAxis([topElevationM - bottomM, topElevationM - topM], 'Elevation', tickCount);
  const isFlat = data.ground.every(([, zM]) => zM === 0);
  return distanceAxis([bottomM, topM], isFlat ? 'Depth' : "Depth below the model's top", tickCount);
}

const PIXELS_PER_TICK = { across: 90, up: 55 };

export function sectionFrame(figure: ModelSection, area: Area): SectionFrame {
  const { depthsM, distancesM, isLogDepth, topElevationM } = figure.style;
  const across = distanceAxis(distancesM, 'Distance', Math.round(area.width / PIXELS_PER_TICK.across));
  if (isLogDepth) {
    // Each column starts at its own ground, or a hill would become a tower.
    const [shallowM, deepM] = depthsM;
    const up = logAxis([Math.log10(deepM), Math.log10(shallowM)], 'Depth below the ground (m)');
    return {
      panel: new Panel(area, across, up),
      onAxes: ([yM, zM], groundM = heightAt(figure.data.ground, yM)) => [
        yM,
        Math.log10(Math.max(zM - groundM, shallowM)),
      ],
      depthAt: (level, groundM) => groundM + 10 ** level,
    };
  }
  const up = linearAxis(figure, Math.max(2, Math.round(area.height / PIXELS_PER_TICK.up)));
  const flipped = (value: number) => (topElevationM === null ? value : topElevationM - value);
  return { panel: new Panel(area, across, up), onAxes: ([yM, zM]) => [yM, flipped(zM)], depthAt: flipped };
}

/** Of the frame, in pixels. */
const HEIGHT = { min: 220, max: 600, onLogAxis: 340, greatest: 780 };

/** In pixels. A narrower frame has no room for its labels. */
export const MIN_FRAME_WIDTH = 300;

const ROUND_FACTORS = range(-6, 7).flatMap((power) => [1, 1.5, 2, 3, 5].map((mantissa) => mantissa * 10 ** power));

/** The height over the width of the part in view, at true scale. */
function trueAspect({ depthsM, distancesM }: SectionStyle): number {
  return (depthsM[1] - depthsM[0]) / Math.abs(distancesM[1] - distancesM[0]);
}

/** True scale where that fills the page, and else the round factor nearest to 1 that does. */
function usualExaggeration(trueHeight: number): number {
  if (trueHeight < HEIGHT.min) return ROUND_FACTORS.find((factor) => factor * trueHeight >= HEIGHT.min)!;
  return ROUND_FACTORS.findLast((factor) => factor <= 1 && factor * trueHeight <= HEIGHT.max)!;
}

/** The range of depths that fills a frame of the usual width and the greatest usual height. */
export const depthThatFitsM = (lengthM: number, exaggeration: number): number =>
  (lengthM * HEIGHT.max) / PAGE.widePanelWidth / exaggeration;

/** A frame that its exaggeration would make too tall for a page is made narrower. */
export function frameSize(style: SectionStyle): { width: number; height: number } {
  if (style.size) return { width: style.size[0], height: style.size[1] };
  const width = PAGE.widePanelWidth;
  if (style.isLogDepth) return { width, height: HEIGHT.onLogAxis };
  const trueHeight = width * trueAspect(style);
  const height = trueHeight * (style.exaggeration ?? usualExaggeration(trueHeight));
  const shrinking = Math.min(1, HEIGHT.greatest / height);
  return { width: width * shrinking, height: height * shrinking };
}

/** What the frame does to shapes, in words. */
export function scaleText(style: SectionStyle, { width, height }: Area): string {
  if (style.isLogDepth) return 'Depth is on a logarithmic scale';
  const factor = significant(height / width / trueAspect(style), 2);
  return factor === 1 ? 'No vertical exaggeration' : `Vertical exaggeration ${factor}×`;
}
