import { useMemo } from 'react';
import type { Point, Span } from '../../../figures/figure-data';
import { extent } from '../../../mt/numerics/statistics';
import { useMarking, type Picked } from '../editing/marking';
import type { PlotAxis, Scales } from '../plots/axes';
import { cellMeets, stripPainter } from '../plots/cells';
import { FREQUENCY_AXIS_PX, FrequencyAxis } from '../plots/frequency-axis';
import { ColumnMark } from '../plots/marks';
import { Plot } from '../plots/plot';
import { boxOf, type Drag } from '../plots/pointer';
import type { Zoom } from '../plots/zoom';
import { selectStation } from '../shell/place';
import type { Sounding } from '../survey/curve-points';
import { PointWords } from '../survey/point-words';
import { useSelected } from '../survey/use-survey';
import { counted, periodAndFrequency } from '../words';
import { stripMaker, type Panel } from './panels';

interface PseudosectionProps {
  panel: Panel;
  /** A column each. */
  soundings: readonly Sounding[];
  x: PlotAxis;
  y: PlotAxis;
  zoom: Zoom;
  /** Whether the stations' names stand under it. */
  isLowest: boolean;
}

export function Pseudosection({ panel, soundings, isLowest, ...plot }: PseudosectionProps) {
  const marking = useMarking();
  const selected = useSelected();
  const { span } = plot.y;
  const stripOf = useMemo(() => stripMaker(panel, span), [panel, span]);
  const paintOf = useMemo(() => stripPainter(soundings.length), [soundings.length]);
  const paint = useMemo(() => paintOf(soundings.map(stripOf)), [paintOf, soundings, stripOf]);

  /** Every cell that a box touches. */
  function pickedBy(drag: Drag, scales: Scales): Picked[] {
    const { x, y, width, height } = boxOf(drag);
    const first = Math.max(0, Math.floor(scales.x.invert(x)));
    const end = Math.max(0, Math.floor(scales.x.invert(x + width)) + 1);
    const periods: Span = [scales.y.invert(y), scales.y.invert(y + height)];
    return soundings.slice(first, end).map((sounding) => {
      const { review } = sounding;
      const points = sounding
        .pointsOf(panel.component)
        .filter(({ index }) => cellMeets(review.station.frequencies, index, periods));
      return { review, points };
    });
  }

  function toggle(at: Point, scales: Scales): void {
    const [picked] = pickedBy({ from: at, to: at }, scales);
    if (!picked) return;
    marking.toggle(picked);
    selectStation(picked.review.station.name);
  }

  function tip(at: Point, scales: Scales) {
    const [picked] = pickedBy({ from: at, to: at }, scales);
    const point = picked?.points[0];
    if (!point) return null;
    return (
      <>
        <b>
          {picked.review.station.name} · {periodAndFrequency(point.frequency)}
        </b>
        <PointWords points={[point]} />
      </>
    );
  }

  function dragTip(drag: Drag, scales: Scales) {
    const picked = pickedBy(drag, scales).filter(({ points }) => points.length > 0);
    const frequencies = picked.flatMap(({ points }) => points.map(({ frequency }) => frequency));
    if (frequencies.length === 0) return null;
    const [lowest, highest] = extent(frequencies);
    const ends = new Set([picked[0]!, picked.at(-1)!].map(({ review }) => review.station.name));
    return (
      <>
        <b>
          {[...ends].join(' to ')}: {counted(frequencies.length, 'value')}
        </b>
        <p>
          {periodAndFrequency(highest)} to {periodAndFrequency(lowest)}
        </p>
        <p className="muted">Escape gives up</p>
      </>
    );
  }

  return (
    <Plot
      {...plot}
      label={panel.title}
      title={panel.title}
      margins={{ top: 20, right: FREQUENCY_AXIS_PX, bottom: isLowest ? 62 : 6 }}
      paint={paint}
      cursor="crosshair"
      dragShape="box"
      onClick={toggle}
      onDragged={(drag, scales) => marking.mark(pickedBy(drag, scales))}
      tip={tip}
      dragTip={dragTip}
      around={(scales) => <FrequencyAxis scales={scales} />}
    >
      {(scales) => <ColumnMark column={soundings.findIndex(({ review }) => review === selected)} scales={scales} />}
    </Plot>
  );
}
