import { rollup } from 'd3-array';
import { useMemo } from 'react';
import { periodAxisDown } from '../../../figures/drawing/axes';
import { colouring, faultScale } from '../../../figures/drawing/colours';
import type { Point } from '../../../figures/figure-data';
import { rmsOf } from '../../../mt/model/fit';
import type { ModelView } from '../../server/runs/model-view';
import { columns, logarithmic, type Scales } from '../plots/axes';
import { cellMeets, stripOf, stripPainter } from '../plots/cells';
import { ColumnMark } from '../plots/marks';
import { Plot } from '../plots/plot';
import { periodText } from '../words';

export const MISFIT_SCALE = faultScale([0, 4], 'RMS misfit');

function misfitColumns({ fit, stationNames }: ModelView) {
  const misfits = rollup(
    fit,
    rmsOf,
    ({ station }) => station,
    ({ frequency }) => frequency,
  );
  return stationNames.map((name) => {
    const falling = [...(misfits.get(name) ?? [])].sort(([a], [b]) => b - a);
    return { name, frequencies: falling.map(([frequency]) => frequency), values: falling.map(([, rms]) => rms) };
  });
}

/** The misfit of each station and period, over all components. */
export function MisfitSection({
  model,
  station,
  onStation,
}: {
  model: ModelView;
  station: string;
  onStation: (name: string) => void;
}) {
  const { cells, span, paint } = useMemo(() => {
    const colourOf = colouring(MISFIT_SCALE);
    const cells = misfitColumns(model);
    const { span } = periodAxisDown(model.fit.map(({ frequency }) => frequency));
    const strips = cells.map(({ frequencies, values }) =>
      stripOf(
        frequencies,
        values.map((rms, index) => ({ index, colour: colourOf(rms) })),
        span,
      ),
    );
    return { cells, span, paint: stripPainter(strips.length)(strips) };
  }, [model]);
  const columnAt = ([across]: Point, { x }: Scales) => cells[Math.floor(x.invert(across))];

  function tip(at: Point, scales: Scales) {
    const { name, frequencies = [], values = [] } = columnAt(at, scales) ?? {};
    const period = scales.y.invert(at[1]);
    const index = frequencies.findIndex((_, i) => cellMeets(frequencies, i, [period, period]));
    return index < 0 ? name : `${name} at ${periodText(frequencies[index]!)}: RMS ${values[index]!.toFixed(2)}`;
  }

  return (
    <Plot
      label="Misfit by station and period"
      title="Misfit"
      x={columns(model.stationNames)}
      y={logarithmic(span, 'Period (s)')}
      margins={{ top: 22, bottom: 58 }}
      paint={paint}
      cursor="pointer"
      tip={tip}
      onClick={(at, scales) => onStation(columnAt(at, scales)?.name ?? station)}
    >
      {(scales) => <ColumnMark column={model.stationNames.indexOf(station)} scales={scales} />}
    </Plot>
  );
}
