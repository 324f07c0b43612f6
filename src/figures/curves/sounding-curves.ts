import { DEG } from '../../mt/numerics/angles';
import { clamp } from '../../mt/numerics/rounding';
import { quantile } from '../../mt/numerics/statistics';
import { LOG10_RHO_PER_LN_Z } from '../../mt/tensor/impedance';
import { logAxis, logPeriod, numberTick, periodAxisAcross, spanOf, withoutLabels, type Axis } from '../drawing/axes';
import { seriesColour } from '../drawing/colours';
import { legend } from '../drawing/keys';
import { HALF_PAGE } from '../drawing/page';
import { Panel, markShapeOf, type Area } from '../drawing/panel';
import { shortened, type Drawing } from '../drawing/svg';
import { finiteOrNull, type FigureOf, type Point } from '../figure-data';
import { withStrips, type FlagStrip } from './flag-strips';

export interface CurveValue {
  frequency: number;
  resistivity: number;
  /** Null for TEM, which has none. */
  phaseDeg: number | null;
  /** Of |Z|. */
  relativeError?: number | null;
}

/** A `CurveValue` without its keys, which would be most of what is stored for a large survey. */
type CurveRow = readonly [frequency: number, resistivity: number, phaseDeg: number | null, relativeError?: number];

interface Series<Value> {
  name: string;
  /** Marks with error bars. */
  values: readonly Value[];
  /** Crosses. */
  masked?: readonly Value[];
  /** A line. */
  model?: readonly Value[];
}

/** Apparent resistivity above phase, against period. */
export type SoundingCurves = FigureOf<
  'sounding-curves',
  { title: string; series: readonly Series<CurveRow>[]; strips?: readonly FlagStrip[] }
>;

function hasPlaceOnAxes({ resistivity, phaseDeg }: CurveValue): boolean {
  return Number.isFinite(Math.log10(resistivity)) && Number.isFinite(phaseDeg ?? 0);
}

function rowWithoutError({ frequency, resistivity, phaseDeg }: CurveValue): CurveRow {
  return [frequency, resistivity, phaseDeg];
}

function rowWithError(value: CurveValue): CurveRow {
  const error = finiteOrNull(value.relativeError);
  return error ? [value.frequency, value.resistivity, value.phaseDeg, error] : rowWithoutError(value);
}

export function soundingCurves(
  name: string,
  caption: string,
  title: string,
  series: readonly Series<CurveValue>[],
): SoundingCurves {
  const stored = series.map(({ name, values, masked = [], model = [] }) => ({
    name,
    values: values.filter(hasPlaceOnAxes).map(rowWithError),
    masked: masked.filter(hasPlaceOnAxes).map(rowWithoutError),
    model: model.filter(hasPlaceOnAxes).map(rowWithoutError),
  }));
  return { kind: 'sounding-curves', name, caption, data: { title, series: stored } };
}

/** What one of the two panels shows. */
interface Quantity {
  of(row: CurveRow): number;
  /** From a relative error of |Z| to an error on this quantity's axis. */
  errorScale: number;
}

const LOG_RESISTIVITY: Quantity = { of: ([, resistivity]) => Math.log10(resistivity), errorScale: LOG10_RHO_PER_LN_Z };
const PHASE: Quantity = { of: ([, , phaseDeg]) => phaseDeg!, errorScale: 1 / DEG };

const hasPhase = ([, , phaseDeg]: CurveRow): boolean => phaseDeg !== null;

function withPhases({ name, values, masked, model }: Series<CurveRow>): Series<CurveRow> {
  return { name, values: values.filter(hasPhase), masked: masked?.filter(hasPhase), model: model?.filter(hasPhase) };
}

/** On a shorter axis the noise of a flat curve would look like structure. */
const MIN_RESISTIVITY_DECADES = 1.8;

function resistivityAxis(rows: readonly CurveRow[]): Axis {
  const logs = rows.map((row) => LOG_RESISTIVITY.of(row));
  return logAxis(spanOf(logs, MIN_RESISTIVITY_DECADES, 0.08), 'Apparent resistivity (Ω·m)');
}

function phaseTickStep(lengthDeg: number): number {
  if (lengthDeg > 180) return 90;
  if (lengthDeg > 90) return 45;
  return 15;
}

/** The quadrant from 0° to 90°, widened in steps of 45° to hold all but the outermost 2 % on each side. */
function phaseAxis(rows: readonly CurveRow[]): Axis {
  const phases = rows.map((row) => PHASE.of(row));
  const low = clamp(45 * Math.floor(quantile([0, ...phases], 0.02) / 45), -180, 0);
  const high = clamp(45 * Math.ceil(quantile([90, ...phases], 0.98) / 45), 90, 180);
  const step = phaseTickStep(high - low);
  const ticks = [];
  for (let degrees = -180; degrees <= high; degrees += step) {
    if (degrees >= low) ticks.push(numberTick(degrees));
  }
  return { span: [low, high], title: 'Phase (°)', ticks };
}

function drawSeries(panel: Panel, quantity: Quantity, series: Series<CurveRow>, index: number): string {
  const { values, masked = [], model = [] } = series;
  const colour = seriesColour(index);
  const pointOf = (row: CurveRow): Point => [logPeriod(row[0]), quantity.of(row)];
  const bars = [];
  for (const row of values) {
    const [frequency, , , relativeError] = row;
    if (!relativeError) continue;
    bars.push({ x: logPeriod(frequency), y: quantity.of(row), error: quantity.errorScale * relativeError });
  }
  return [
    panel.errorBars(bars, colour),
    curveMarks(panel, values.map(pointOf), index),
    panel.crosses(masked.map(pointOf), colour),
    panel.line(model.map(pointOf), colour),
  ].join('');
}

export function drawSoundingCurves({ data: { title, series, strips = [] } }: SoundingCurves): Drawing {
  const rows = series.flatMap(({ values, masked = [], model = [] }) => [...values, ...masked, ...model]);
  const periods = periodAxisAcross(rows.map(([frequency]) => frequency));
  const upper = new Panel(curveArea(26, 200), withoutLabels(periods), resistivityAxis(rows));
  const lower = new Panel(curveArea(238, 110), periods, phaseAxis(rows.filter(hasPhase)));
  const resistivities = series.map((one, index) => drawSeries(upper, LOG_RESISTIVITY, one, index));
  const phases = series.map((one, index) => drawSeries(lower, PHASE, withPhases(one), index));
  const names = series.map(({ name }) => name);
  const upperMarkup = upper.draw(resistivities, shortened(title, MAX_TITLE_CHARACTERS));
  return withStrips(curveDrawing(upperMarkup, lower.draw(phases), names), lower, strips);
}

export const MAX_TITLE_CHARACTERS = 30;

export function curveArea(top: number, height: number): Area {
  return { left: HALF_PAGE.left, top, width: HALF_PAGE.panelWidth, height };
}

/** A later series has smaller marks, so that the one beneath it still shows. */
export function curveMarks(panel: Panel, points: readonly Point[], series: number): string {
  return panel.dots(points, seriesColour(series), 5 - series, markShapeOf(series));
}

export function curveDrawing(upperPanel: string, lowerPanel: string, seriesNames: readonly string[]): Drawing {
  const key = legend(seriesNames, HALF_PAGE.left + HALF_PAGE.panelWidth, 19);
  return { width: HALF_PAGE.width, height: 394, parts: [upperPanel, lowerPanel, key] };
}
