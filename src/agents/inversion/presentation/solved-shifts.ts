import { stationChart } from '../../../figures/charts/station-chart';
import { EXTREME_FACTOR, isExtreme } from '../../../mt/distortion/survey-correction';
import { note, listed } from '../../../mt/finding';
import type { Inversion } from '../../../mt/model/inversion';
import { namesOf } from '../../../mt/survey/station';
import { inDrawnOrder } from '../../../mt/views/section';
import type { AgentContext } from '../../framework/context';

/** The table and the figure of an inversion's static shifts, if it solved for them. */
export function saveSolvedShifts(context: AgentContext, inversion: Inversion): void {
  const { shifts } = inversion;
  if (!shifts) return;
  const given = shifts.filter(({ measured = [] }) => measured.length > 0).map(({ station }) => station);
  const caption =
    given.length > 0
      ? `The static shifts, as measured at ${listed(given)} and elsewhere found with the model: the factors by which the resistivities were too high.`
      : 'The static shifts found with the model: the factors by which the resistivities that it was given were too high.';
  const shiftAt = new Map(shifts.map((shift) => [shift.station, shift]));
  const stations = namesOf(inDrawnOrder(inversion)).filter((name) => shiftAt.has(name));
  const series = (['te', 'tm'] as const).map((mode) => ({
    name: mode.toUpperCase(),
    values: stations.map((name) => shiftAt.get(name)![mode]),
  }));
  const rows = shifts.map((shift) => ({ ...shift, measured: shift.measured?.join(' ') }));
  context.saveTable(
    'shifts',
    ['station', 'te', 'tm', ...(given.length > 0 ? (['measured'] as const) : [])],
    rows,
    caption,
  );
  context.saveFigure(
    stationChart('shifts', caption, { stations, series }, { title: 'Shift factor', log: true, reference: 1 }),
  );
  const extreme = shifts.filter(({ te, tm }) => isExtreme(te) || isExtreme(tm)).map(({ station }) => station);
  context.report(
    note('extreme_shifts', `The {origin} static shift is over ${EXTREME_FACTOR} times at {stations}.`, {
      origin: given.length > 0 ? 'measured' : 'solved',
      stations: extreme,
    }),
  );
}
