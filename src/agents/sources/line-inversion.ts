/** Inverts the stations of a CSAMT survey together, for layered earths and static shifts. */
import { stationChart } from '../../figures/charts/station-chart';
import { lineInverter, soundingsOf, withDepths, type LineProblem, type LineSounding } from '../../mt/csamt/line';
import type { Constraints } from '../../mt/inversion/constraints';
import type { Support } from '../../mt/inversion/linearised-search';
import type { Known } from '../../mt/known/known';
import { knownInLayers, layerCentres } from '../../mt/known/layers';
import { constraintsOn } from '../../mt/known/on-mesh';
import { LAYERED_PRECISION } from '../../mt/layered/occam1d';
import { fitOfSoundings, stitch } from '../../mt/layered/stitch';
import { significant } from '../../mt/numerics/rounding';
import type { Station } from '../../mt/survey/station';
import type { AgentContext } from '../framework/context';
import { openKrylovRoom } from '../inversion/krylov-room';
import { builtInSolver, finalSupportOf, type Dimension } from '../inversion/solvers/built-in';
import { solve } from '../inversion/solvers/solve';
import type { SolverLimits } from '../inversion/solvers/solver';

const LINE: Omit<Dimension<LineProblem>, 'cellCentres'> = {
  name: 'occam1d',
  title: 'Occam 1-D',
  fitOf: (problem, iterate) => fitOfSoundings(soundingsOf(problem, iterate)),
  inversionOf: (problem, iterates) => ({
    ...stitch(soundingsOf(problem, iterates.at(-1)!), problem.topsM).section,
    history: iterates.map(({ iteration, rms }) => ({ iteration, rms })),
  }),
};

/** Each station's own, on the cells of the whole line. */
function constraintsOfLine({ topsM, parameters }: LineProblem, known: readonly Known[]): Constraints {
  const byStation = known.map((own) => constraintsOn(layerCentres(topsM), own, 1));
  function spread(sides: Int8Array, station: number): Int8Array {
    const all = new Int8Array(parameters.reference.length);
    all.set(sides, station * topsM.length);
    return all;
  }
  return {
    logged: byStation.flatMap(({ logged }, i) => logged.map((one) => ({ ...one, cell: i * topsM.length + one.cell }))),
    sides: byStation.flatMap(({ sides }, i) => sides.map((own) => spread(own, i))),
  };
}

/** On the soundings alone, and then with what is known under each station and agrees with that. */
export async function invertLine(
  plain: LineProblem,
  knownAt: (station: Station) => Known,
  limits: SolverLimits,
  context: AgentContext,
) {
  const room = openKrylovRoom(plain.start.length, LAYERED_PRECISION);
  async function run(problem: LineProblem, trial?: string, support?: Support) {
    const inverter = lineInverter(problem, { targetRms: limits.targetRms, room, support });
    const running = { ...problem, inverter, robust: true };
    const { iterations } = await solve(builtInSolver(LINE, trial), running, limits, context);
    return { inverter, last: iterations.at(-1)! };
  }

  let found = await run(plain);
  const checked = soundingsOf(plain, found.last).map(({ station, log10Rho }) =>
    knownInLayers(knownAt(station), { topsM: plain.topsM, log10Rho }),
  );
  const constraints = constraintsOfLine(
    plain,
    checked.map(({ known }) => known),
  );
  if (constraints.logged.length + constraints.sides.length > 0) {
    const { last } = found;
    const trial = `model ${last.iteration} with what is known`;
    found = await run({ ...plain, constraints, start: last.unknowns }, trial, finalSupportOf(last));
  }
  const soundings = await withDepths(plain, found.inverter.misfit, found.last);
  const { section, spacedBy } = stitch(soundings, plain.topsM);
  return {
    inversion: section,
    soundings: soundings.map((sounding, i) => ({ ...sounding, verdicts: checked[i]!.verdicts })),
    spacedBy,
  };
}

export function saveLineShifts(context: AgentContext, soundings: readonly LineSounding[]): void {
  const rows = soundings.map(({ station, shift }) => ({ station: station.name, factor: significant(shift) }));
  const caption =
    'The static shifts found with the layers: the factors by which the resistivities were still too high.';
  context.saveTable('shifts', ['station', 'factor'], rows, caption);
  const series = [{ name: 'shift', values: rows.map(({ factor }) => factor) }];
  const data = { stations: rows.map(({ station }) => station), series };
  context.saveFigure(stationChart('shifts', caption, data, { title: 'Shift factor', log: true, reference: 1 }));
}
