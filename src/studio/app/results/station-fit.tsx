import { greatest } from 'd3-array';
import { Pencil } from 'lucide-react';
import { useMemo } from 'react';
import { modeName } from '../../../figures/names';
import { modeOf } from '../../../mt/inversion/data';
import { residualOf, rmsBy } from '../../../mt/model/fit';
import { fitCurves } from '../../../mt/model/fit-curves';
import type { FitRow } from '../../../mt/model/inversion';
import { DEG } from '../../../mt/numerics/angles';
import { groupBy } from '../../../mt/numerics/arrays';
import type { ModelView } from '../../server/runs/model-view';
import { Button } from '../controls/button';
import { Select } from '../controls/choices';
import { periodAxis, phaseAxis, resistivityAxis, tipperAxis } from '../plots/sounding-axes';
import { FitPlot, styleOf } from './fit-plot';

/** Resistivity and phase, which are worked out for a solver that fitted impedances. */
function soundingRows(rows: readonly FitRow[]): FitRow[] {
  const own = rows.filter(({ component }) => /_(rho|phase)$/.test(component));
  if (own.length > 0) return own;
  return [...fitCurves(rows)].flatMap(([mode, points]) =>
    points.flatMap(({ frequency, observed, predicted, relativeError }) => {
      const place = { station: rows[0]!.station, frequency };
      const rho = { observed: Math.log10(observed.resistivity), predicted: Math.log10(predicted.resistivity) };
      const phase = { observed: observed.phaseDeg, predicted: predicted.phaseDeg };
      return [
        { ...place, ...rho, component: `${mode}_rho`, error: (2 * relativeError) / Math.LN10 },
        { ...place, ...phase, component: `${mode}_phase`, error: relativeError / DEG },
      ];
    }),
  );
}

const valuesOf = (rows: readonly FitRow[]): number[] =>
  rows.flatMap(({ observed, predicted }) => [observed, predicted]);

interface StationFitProps {
  model: ModelView;
  station: string;
  onStation: (name: string) => void;
  onPoint: (row: FitRow) => void;
}

export function StationFit({ model, station, onStation, onPoint }: StationFitProps) {
  const misfits = useMemo(
    () => new Map(rmsBy(model.fit, (row) => row.station).map(({ key, rms }) => [key, rms])),
    [model],
  );
  const worstFirst = model.stationNames.toSorted((a, b) => (misfits.get(b) ?? 0) - (misfits.get(a) ?? 0));
  const options = worstFirst.map((name) => ({
    value: name,
    label: `${name} · RMS ${misfits.get(name)?.toFixed(2) ?? 'none'}`,
  }));
  const rows = model.fit.filter((row) => row.station === station);
  const worst = greatest(rows, (row) => Math.abs(residualOf(row)));
  const soundings = soundingRows(rows);
  const rho = soundings.filter(({ component }) => component.endsWith('_rho'));
  const phase = soundings.filter(({ component }) => component.endsWith('_phase'));
  const tipper = rows.filter((row) => modeOf(row).startsWith('tipper'));
  const shared = { x: periodAxis(model.fit.map(({ frequency }) => frequency)), onPoint };
  return (
    <div className="column station-fit">
      <div className="row wrapping">
        <Select label="Station" options={options} value={station} onChange={onStation} />
        {[...groupBy(soundings, modeOf)].map(([mode, [first]]) => (
          <b key={mode} className={styleOf(first!).className}>
            {modeName(mode)}
          </b>
        ))}
        {tipper.length > 0 && (
          <span>
            tipper <b className="tx">real</b> <b className="ty">imaginary</b>
          </span>
        )}
        <span className="grow" />
        {worst && (
          <Button icon={Pencil} onClick={() => onPoint(worst)}>
            Edit its worst point
          </Button>
        )}
      </div>
      <div className="split">
        <FitPlot {...shared} label="Fit of the resistivity" rows={rho} y={resistivityAxis(valuesOf(rho))} />
        <FitPlot {...shared} label="Fit of the phase" rows={phase} y={phaseAxis(valuesOf(phase))} />
        {tipper.length > 0 && (
          <FitPlot {...shared} label="Fit of the tipper" rows={tipper} y={tipperAxis(valuesOf(tipper), 'Tipper')} />
        )}
      </div>
    </div>
  );
}
