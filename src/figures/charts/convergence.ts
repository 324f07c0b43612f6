import type { Iteration } from '../../mt/model/inversion';
import { logAxis, numberTick, spanOf, type Axis } from '../drawing/axes';
import { COLOURS } from '../drawing/colours';
import { HALF_PAGE } from '../drawing/page';
import { Panel } from '../drawing/panel';
import type { Drawing } from '../drawing/svg';
import type { FigureOf, Point } from '../figure-data';
import { RMS_MEANING } from './survey-charts';

export type ConvergenceChart = FigureOf<'convergence-chart', { history: readonly Iteration[]; targetRms: number }>;

export function convergenceChart(history: readonly Iteration[], targetRms: number): ConvergenceChart {
  return {
    kind: 'convergence-chart',
    name: 'convergence',
    caption: `How the misfit fell as the model was refined. ${RMS_MEANING} The dashed line is the target.`,
    data: { history: history.filter(({ rms }) => Number.isFinite(rms)), targetRms },
  };
}

const MAX_LABELS = 12;

function iterationAxis(iterations: readonly number[], last: number): Axis {
  const iterationsPerLabel = Math.ceil(last / MAX_LABELS);
  const labelled = iterations.filter((iteration) => iteration % iterationsPerLabel === 0);
  return { span: [-0.03 * last, 1.03 * last], title: 'Iteration', ticks: labelled.map(numberTick) };
}

export function drawConvergenceChart({ data: { history, targetRms } }: ConvergenceChart): Drawing {
  const iterations = history.map(({ iteration }) => iteration);
  const last = Math.max(1, iterations.at(-1) ?? 0);
  const points = history.map(({ iteration, rms }): Point => [iteration, Math.log10(rms)]);
  const logMisfits = points.map(([, logRms]) => logRms);
  const logTarget = Math.log10(targetRms);
  const panel = new Panel(
    { left: HALF_PAGE.left, top: 16, width: HALF_PAGE.panelWidth, height: 220 },
    iterationAxis(iterations, last),
    logAxis(spanOf([...logMisfits, logTarget], 0.5), 'RMS misfit'),
  );
  const content = [
    panel.referenceLine(logTarget, -last, 2 * last),
    panel.line(points, COLOURS.blue),
    panel.dots(points, COLOURS.blue),
  ];
  return { width: HALF_PAGE.width, height: 282, parts: [panel.draw(content)] };
}
