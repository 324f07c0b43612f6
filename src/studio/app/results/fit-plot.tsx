import { logPeriod } from '../../../figures/drawing/axes';
import type { Point } from '../../../figures/figure-data';
import { componentName } from '../../../figures/names';
import { modeOf } from '../../../mt/inversion/data';
import { residualOf } from '../../../mt/model/fit';
import type { FitRow } from '../../../mt/model/inversion';
import { groupBy } from '../../../mt/numerics/arrays';
import type { PlotAxis, Scales } from '../plots/axes';
import { errorBarPath, itemAt, Line, Marker, markerPath } from '../plots/marks';
import { Plot } from '../plots/plot';
import { numberText, periodAndFrequency } from '../words';

/** In standard deviations. */
export const BAD_RESIDUAL = 3;

/** In strike axes TE is xy, so it has that colour. */
const SECOND_COLOUR = ['tm', 'yx', 'tipper_im', 'tipperx_im', 'tippery_im'];

export function styleOf(row: FitRow) {
  const isSecond = SECOND_COLOUR.includes(modeOf(row)) || SECOND_COLOUR.includes(row.component);
  const names = modeOf(row).startsWith('tipper') ? ['tx', 'ty'] : ['xy', 'yx'];
  return { className: names[Number(isSecond)], shape: isSecond ? 'square' : 'circle' } as const;
}

const shownValue = ({ component }: FitRow, value: number): string =>
  numberText(component.endsWith('_rho') ? 10 ** value : value);

interface FitPlotProps {
  label: string;
  rows: readonly FitRow[];
  x: PlotAxis;
  y: PlotAxis;
  onPoint: (row: FitRow) => void;
}

/** Measured values as symbols, and the model's as lines. */
export function FitPlot({ rows, onPoint, ...plot }: FitPlotProps) {
  const placeOf = ({ frequency }: FitRow, value: number, { x, y }: Scales): Point => [
    x(logPeriod(frequency)),
    y(value),
  ];
  const rowAt = (at: Point, scales: Scales) => itemAt(rows, (row) => placeOf(row, row.observed, scales), at);

  function tip(at: Point, scales: Scales) {
    const row = rowAt(at, scales);
    if (!row) return null;
    return (
      <>
        <b>{periodAndFrequency(row.frequency)}</b>
        <p>{componentName(row.component)}</p>
        <p>
          {shownValue(row, row.observed)} measured, {shownValue(row, row.predicted)} modelled:{' '}
          {residualOf(row).toFixed(1)} errors off
        </p>
        <p className="muted">Click to edit it</p>
      </>
    );
  }

  function pick(at: Point, scales: Scales): void {
    const row = rowAt(at, scales);
    if (row) onPoint(row);
  }

  function curve(alike: FitRow[], scales: Scales) {
    const { className, shape } = styleOf(alike[0]!);
    const falling = alike.toSorted((a, b) => b.frequency - a.frequency);
    return (
      <g key={alike[0]!.component} className={className}>
        {falling.map((row) => {
          const at = placeOf(row, row.observed, scales);
          return (
            <g key={row.frequency} className="value">
              <path
                className="error-bar"
                d={errorBarPath(at[0], scales.y(row.observed - row.error), scales.y(row.observed + row.error))}
              />
              {Math.abs(residualOf(row)) > BAD_RESIDUAL && <path className="ring" d={markerPath(at, 'halo')} />}
              <Marker at={at} shape={shape} />
            </g>
          );
        })}
        <Line className="predicted" points={falling.map((row) => placeOf(row, row.predicted, scales))} />
      </g>
    );
  }

  return (
    <Plot {...plot} tip={tip} onClick={pick} cursor="crosshair">
      {(scales) => [...groupBy(rows, ({ component }) => component).values()].map((alike) => curve(alike, scales))}
    </Plot>
  );
}
