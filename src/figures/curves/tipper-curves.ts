import type { Complex } from '../../mt/numerics/complex';
import { TIPPER, type Station } from '../../mt/survey/station';
import { logPeriod, periodAxisAcross, withoutLabels } from '../drawing/axes';
import { seriesColour } from '../drawing/colours';
import { Panel, pointOf } from '../drawing/panel';
import { INK, shortened, type Drawing } from '../drawing/svg';
import { finiteOrNull, type FigureOf } from '../figure-data';
import { flagStrips, withStrips, type FlaggedStation, type FlagStrip } from './flag-strips';
import { curveArea, curveDrawing, curveMarks, MAX_TITLE_CHARACTERS } from './sounding-curves';

interface TipperValue {
  frequency: number;
  value: Complex;
  error: number;
  masked: boolean;
}

/** Both elements of a station's tipper, against period. The axis takes in all `frequencies`, with a value or not. */
export type TipperCurves = FigureOf<
  'tipper-curves',
  {
    title: string;
    frequencies: readonly number[];
    tx: readonly TipperValue[];
    ty: readonly TipperValue[];
    strips?: readonly FlagStrip[];
  }
>;

function tipperValues(raw: Station, clean: Station, component: 'tx' | 'ty'): TipperValue[] {
  const values: TipperValue[] = [];
  for (const [i, frequency] of raw.frequencies.entries()) {
    const value = raw.values[component][i];
    if (!value) continue;
    const error = finiteOrNull(raw.errors[component][i]) ?? 0;
    values.push({ frequency, value, error, masked: !clean.values[component][i] });
  }
  return values;
}

export function tipperCurves(name: string, station: FlaggedStation): TipperCurves {
  const { raw, clean } = station;
  return {
    kind: 'tipper-curves',
    name,
    caption: `The tipper (vertical over horizontal magnetic field) at ${raw.name}. Crosses were rejected, and the strips say why: x above their line, y below.`,
    data: {
      title: raw.name,
      frequencies: raw.frequencies,
      tx: tipperValues(raw, clean, 'tx'),
      ty: tipperValues(raw, clean, 'ty'),
      strips: flagStrips(station, TIPPER),
    },
  };
}

/** `part` is 0 for the real part and 1 for the imaginary. */
function drawPart(panel: Panel, values: readonly TipperValue[], part: 0 | 1): string {
  const placed = values.map(({ frequency, value, error, masked }) => ({
    x: logPeriod(frequency),
    y: value[part],
    error,
    masked,
  }));
  const kept = placed.filter(({ masked }) => !masked);
  const masked = placed.filter(({ masked }) => masked);
  return [
    panel.errorBars(kept, seriesColour(part)),
    curveMarks(panel, kept.map(pointOf), part),
    panel.crosses(masked.map(pointOf), seriesColour(part)),
  ].join('');
}

export function drawTipperCurves({ data: { title, frequencies, tx, ty, strips = [] } }: TipperCurves): Drawing {
  const periods = periodAxisAcross(frequencies);
  const upper = new Panel(curveArea(26, 155), withoutLabels(periods), { span: [-1, 1], title: 'Tipper x' });
  const lower = new Panel(curveArea(193, 155), periods, { span: [-1, 1], title: 'Tipper y' });
  const drawing = curveDrawing(
    upper.draw([drawPart(upper, tx, 0), drawPart(upper, tx, 1)], shortened(title, MAX_TITLE_CHARACTERS)),
    lower.draw([drawPart(lower, ty, 0), drawPart(lower, ty, 1)]),
    ['real', 'imaginary'],
  );
  // The series' colours stand for the real and imaginary parts here, so the strips cannot use them.
  return withStrips(drawing, lower, strips, [INK, INK]);
}
