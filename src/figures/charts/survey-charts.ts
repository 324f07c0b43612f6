/** The charts that steps draw along the survey. Each takes its stations in the order to draw them in. */
import type { ShiftFactors } from '../../mt/distortion/static-shift';
import type { DepthRange } from '../../mt/layered/sensed-depths';
import type { ScoredStation } from '../../mt/quality/survey-check';
import { MODES } from '../../mt/survey/station';
import { CONFIDENCE_MEANING } from '../pseudosections/quality';
import { stationChart, type StationChart } from './station-chart';

export function confidenceChart(rows: readonly ScoredStation[]): StationChart {
  const stations = rows.map(({ name }) => name);
  const series = [{ name: 'confidence', values: rows.map(({ meanConfidence }) => meanConfidence) }];
  const style = { title: 'Confidence', span: [-0.05, 1.05] } as const;
  return stationChart(
    'confidence_profile',
    `Mean confidence in each station's data, ${CONFIDENCE_MEANING}.`,
    { stations, series },
    style,
  );
}

export const SHIFT_MEANING =
  'Static shift: the factors by which shallow bodies made the measured resistivities too high. A factor of 1 is no shift';

export function shiftChart(rows: readonly ShiftFactors[]): StationChart {
  const stations = rows.map(({ station }) => station);
  const series = MODES.map((mode) => ({
    name: `mode ${mode}`,
    values: rows.map((factors) => factors[mode]),
    errors: rows.map((factors) => factors[`${mode}Log10Error`]),
  }));
  const caption = `${SHIFT_MEANING}, and the bars are one standard deviation.`;
  const style = { title: 'Shift factor', log: true, reference: 1 };
  return stationChart('shift_factors', caption, { stations, series }, style);
}

export function depthChart(rows: readonly DepthRange[]): StationChart {
  const stations = rows.map(({ station }) => station);
  const series = [
    { name: 'least Bostick depth', values: rows.map((row) => row.minBostickDepthM) },
    { name: 'greatest Bostick depth', values: rows.map((row) => row.maxBostickDepthM) },
    { name: 'depth of investigation', values: rows.map((row) => row.depthOfInvestigationM) },
  ];
  const style = { title: 'Depth (m)', log: true };
  return stationChart('depths', 'The depths that each station senses.', { stations, series }, style);
}

export const RMS_MEANING = 'A root-mean-square (RMS) misfit of 1 is a fit within the errors of the data.';

export function misfitChart(rows: readonly { station: string; rms: number }[], targetRms: number): StationChart {
  const stations = rows.map(({ station }) => station);
  const series = [{ name: 'all periods', values: rows.map(({ rms }) => rms) }];
  const caption = `The misfit at each station. ${RMS_MEANING} The dashed line is the target.`;
  const style = { title: 'RMS misfit', log: true, reference: targetRms };
  return stationChart('rms_by_station', caption, { stations, series }, style);
}
