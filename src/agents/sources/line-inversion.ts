/** Inverts the stations of a CSAMT survey together, for layered earths and static shifts. */
import { stationChart } from '../../figures/charts/station-chart';
import { lineInverter, soundingsOf, withDepths, type LineProblem, type LineSounding } from '../../mt/csamt/line';
import type { Constraints } from '../../mt/inversion/priors/constraints';
import type { Support } from '../../mt/inversion/search/linearised-search';
import { checked, isNothing, unfollowedLogs, without, type Checked, type Known } from '../../mt/known/known';
import { layerCentres, seenLayers } from '../../mt/known/layers';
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
  const placed = plain.curves.map(({ station }) => knownAt(station));
  const room = openKrylovRoom(plain.start.length, LAYERED_PRECISION);
  async function run(problem: LineProblem, trial?: string, support?: Support) {
    const inverter = lineInverter(problem, { targetRms: limits.targetRms, room, support });
    const running = { ...problem, inverter, robust: true };
    const { iterations } = await solve(builtInSolver(LINE, trial), running, limits, context);
    return { inverter, last: iterations.at(-1)! };
  }

  const alone = await run(plain);
  const modelsOf = ({ last }: typeof alone) =>
    soundingsOf(plain, last).map(({ log10Rho }) => seenLayers({ topsM: plain.topsM, log10Rho }));
  function drawnTo(all: readonly Checked[], what: string) {
    if (all.every(({ known }) => isNothing(known))) return alone;
    const constraints = constraintsOfLine(
      plain,
      all.map(({ known }) => known),
    );
    const { last } = alone;
    return run(
      { ...plain, constraints, start: last.unknowns },
      `model ${last.iteration} with ${what}`,
      finalSupportOf(last),
    );
  }

  const first = modelsOf(alone).map((model, i) => checked(placed[i]!, model));
  const tried = await drawnTo(first, 'what is known');
  const odd = modelsOf(tried).map((model, i) => unfollowedLogs(first[i]!.known, model));
  const used = first.map((own, i) => without(own, { logs: odd[i] }));
  const dropped = odd.flatMap((logs, i) => logs.map(({ name }) => `${name} at ${plain.curves[i]!.station.name}`));
  const found = dropped.length > 0 ? await drawnTo(used, `what is known but ${dropped.join(', ')}`) : tried;
  const soundings = await withDepths(plain, found.inverter.misfit, found.last);
  const { section, spacedBy } = stitch(soundings, plain.topsM);
  return {
    inversion: section,
    soundings: soundings.map((sounding, i) => ({ ...sounding, verdicts: used[i]!.verdicts })),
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
