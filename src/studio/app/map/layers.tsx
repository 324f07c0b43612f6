/** What is drawn on the map. Symbols of one colour share a path, so a thousand stations cost little. */
import { memo } from 'react';
import { colouring } from '../../../figures/drawing/colours';
import { arrowPath, ellipsePath } from '../../../figures/drawing/glyphs';
import type { Point } from '../../../figures/figure-data';
import { MAX_PHASE_ERROR_DEG } from '../../../figures/maps/ellipse-map';
import { namePlacer } from '../../../figures/maps/station-names';
import { ELLIPSE_COLOURINGS, type EllipseColouring } from '../../../figures/tensors/ellipse-colours';
import type { MapPoint } from '../../../mt/geometry/map-points';
import { groupBy } from '../../../mt/numerics/arrays';
import { phaseTensors, type PhaseTensor } from '../../../mt/tensor/phase-tensor';
import { isDoubtful, surveyArrows, type ArrowPair } from '../../../mt/tensor/survey-arrows';
import { DEFAULT_PERIOD_TOLERANCE, nearestInPeriod } from '../../../mt/tensor/survey-periods';
import type { Line } from '../../shared/line';
import type { Scales } from '../plots/axes';
import { markerPath } from '../plots/marks';
import { GRADE_SHAPES } from '../survey/grade-mark';
import type { Grade, Review } from '../survey/review';

export interface Site extends MapPoint {
  review: Review;
  /** Null until it is checked. */
  grade: Grade | null;
  /** Where true north points on the map, clockwise from its top. */
  trueNorthDeg: number;
}

interface LayerProps {
  sites: readonly Site[];
  scales: Scales;
}

export const pixelsOf = ({ eastM, northM }: MapPoint, { x, y }: Scales): Point => [x(eastM), y(northM)];

export const pixelsAlong = (lengthM: number, { x }: Scales): number => x(lengthM) - x(0);

const tensorsByReview = new WeakMap<Review, PhaseTensor[]>();
const arrowsByReview = new WeakMap<Review, ArrowPair[]>();

/** Of the values in use. */
export function tensorAt(review: Review, periodS: number): PhaseTensor | undefined {
  if (!tensorsByReview.has(review)) tensorsByReview.set(review, phaseTensors(review.checked.clean));
  return nearestInPeriod(tensorsByReview.get(review)!, periodS, DEFAULT_PERIOD_TOLERANCE);
}

export function arrowsAt(review: Review, periodS: number): ArrowPair | undefined {
  if (!arrowsByReview.has(review))
    arrowsByReview.set(review, surveyArrows([review.checked.clean], 'parkinson')[0]!.pairs);
  return nearestInPeriod(arrowsByReview.get(review)!, periodS, DEFAULT_PERIOD_TOLERANCE);
}

const joined = (shapes: readonly { path: string }[]): string => shapes.map(({ path }) => path).join('');

export const Stations = memo(function Stations({ sites, scales }: LayerProps) {
  return [...groupBy(sites, ({ grade }) => grade)].map(([grade, alike]) => {
    const path = alike.map((site) => markerPath(pixelsOf(site, scales), GRADE_SHAPES[grade ?? 'good'])).join('');
    return <path key={grade} className={`marker site ${grade ?? 'unchecked'}`} d={path} />;
  });
});

interface SymbolProps extends LayerProps {
  periodS: number;
  sizePx: number;
}

export const Ellipses = memo(function Ellipses({
  sites,
  scales,
  periodS,
  sizePx,
  colourBy,
}: SymbolProps & { colourBy: EllipseColouring }) {
  const { of, colours } = ELLIPSE_COLOURINGS[colourBy];
  const colourOf = colouring(colours);
  const ellipses = sites.flatMap((site) => {
    const tensor = tensorAt(site.review, periodS);
    if (!tensor) return [];
    const onMap = { ...tensor, azimuthDeg: tensor.azimuthDeg + site.trueNorthDeg };
    const isUnsure = (tensor.errors?.phiDeg ?? 0) > MAX_PHASE_ERROR_DEG;
    return {
      fill: isUnsure ? 'none' : colourOf(of(tensor)),
      path: ellipsePath(...pixelsOf(site, scales), sizePx, onMap),
    };
  });
  return [...groupBy(ellipses, ({ fill }) => fill)].map(([fill, alike]) => (
    <path key={fill} className={`ellipse ${fill === 'none' ? 'doubtful' : ''}`} fill={fill} d={joined(alike)} />
  ));
});

/** `sizePx` is the length of an arrow of 1. */
export const Arrows = memo(function Arrows({ sites, scales, periodS, sizePx }: SymbolProps) {
  const arrows = sites.flatMap((site) => {
    const pair = arrowsAt(site.review, periodS);
    if (!pair) return [];
    return (['imaginary', 'real'] as const).map((part) => {
      const { length, azimuthDeg } = pair[part];
      const path = arrowPath(...pixelsOf(site, scales), sizePx * length, azimuthDeg + site.trueNorthDeg);
      return { className: `arrow ${part} ${isDoubtful(pair[part]) ? 'doubtful' : ''}`, path };
    });
  });
  return [...groupBy(arrows, ({ className }) => className)].map(([className, alike]) => (
    <path key={className} className={className} d={joined(alike)} />
  ));
});

const NAME_PX_PER_CHARACTER = 6.5;

/** As many names as have room. None covers a station's symbol, unless that is only a dot in a crowd. */
export const Names = memo(function Names({
  sites,
  scales,
  radiusPx,
  isCrowd,
}: LayerProps & { radiusPx: number; isCrowd: boolean }) {
  const marks = sites.map((site) => pixelsOf(site, scales));
  const boxFor = namePlacer([0, 0, scales.width, scales.height], isCrowd ? [] : marks, radiusPx);
  return sites.flatMap(({ review: { station } }, i) => {
    const length = NAME_PX_PER_CHARACTER * station.name.length;
    const level = boxFor(marks[i]!, radiusPx + 2, length, false);
    const box = level ?? (isCrowd ? undefined : boxFor(marks[i]!, radiusPx + 2, length, true));
    if (!box) return [];
    const [left, , right, bottom] = box;
    const place = level ? `translate(${left} ${bottom - 2})` : `translate(${right - 2} ${bottom}) rotate(-90)`;
    return (
      <text key={station.name} className="site-name" transform={place}>
        {station.name}
      </text>
    );
  });
});

export function Corridor({ line, scales }: { line: Line; scales: Scales }) {
  const path = `M${pixelsOf(line.from, scales).join()}L${pixelsOf(line.to, scales).join()}`;
  return (
    <>
      {line.halfWidthM !== null && (
        <path className="corridor" d={path} strokeWidth={pixelsAlong(2 * line.halfWidthM, scales)} />
      )}
      <path className="profile" d={path} />
    </>
  );
}
