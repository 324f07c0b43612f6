/** The maps that stand for the charts along a line, under the same names. */
import type { ShiftFactors } from '../../mt/distortion/static-shift';
import type { DepthRange } from '../../mt/layered/sensed-depths';
import { isPresent } from '../../mt/numerics/arrays';
import type { StationChart } from '../charts/station-chart';
import { depthChart, shiftChart, SHIFT_MEANING } from '../charts/survey-charts';
import { spanOf } from '../drawing/axes';
import { amountScale, signedScale, type ContinuousScale } from '../drawing/colours';
import type { SurveyArea } from '../maps/survey-area';
import { valueMap, type ValueMap } from '../maps/value-map';

/** A map for each of the chart's series. */
export function chartAsMap(chart: StationChart, caption: string, area: SurveyArea, colours: ContinuousScale): ValueMap {
  const { stations, series } = chart.data;
  const panels = series.map(({ name, values }) => {
    const onScale = values.map((value) => (value !== null && colours.isLog ? Math.log10(value) : value));
    const byStation = new Map(stations.map((station, i) => [station, onScale[i]]));
    const title = name.charAt(0).toUpperCase() + name.slice(1);
    return { title, colours, valueAt: (station: string) => byStation.get(station) };
  });
  return valueMap(chart.name, caption, area, panels);
}

/** In decades: the colours run from a fifth to five times. */
const MAX_SHIFT_COLOURED = Math.log10(5);

export function shiftMap(rows: readonly ShiftFactors[], area: SurveyArea): ValueMap {
  const colours = { ...signedScale(MAX_SHIFT_COLOURED, 'Shift factor'), isLog: true };
  return chartAsMap(shiftChart(rows), `${SHIFT_MEANING}.`, area, colours);
}

export function depthMap(rows: readonly DepthRange[], area: SurveyArea): ValueMap {
  const chart = depthChart(rows);
  const logDepths = chart.data.series.flatMap(({ values }) => values.filter(isPresent).map(Math.log10));
  const colours = { ...amountScale(spanOf(logDepths, 1, 0), 'Depth (m)'), isLog: true };
  return chartAsMap(chart, chart.caption, area, colours);
}
