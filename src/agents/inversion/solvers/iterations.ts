/** The iterations of a built-in solver: on the soundings alone, and then with what the user knows of the ground. */
import { DataError } from '../../../mt/data-error';
import type { Finding } from '../../../mt/finding';
import { resolvedBox } from '../../../mt/interpretation/resolved-region';
import type { LinearisedIterate } from '../../../mt/inversion/search/linearised-search';
import type { Problem } from '../../../mt/inversion/problem';
import { checked, isNothing, placeKnown, unfollowedLogs, without, type Known } from '../../../mt/known/known';
import type { SeenModel } from '../../../mt/known/log-verdicts';
import { traceOf } from '../../../mt/known/logs';
import { constraintsOn } from '../../../mt/known/on-mesh';
import { placesIn } from '../../../mt/known/places';
import { allowedRmsOf } from '../../../mt/model/fit';
import type { Inversion } from '../../../mt/model/inversion';
import { valueBelowGround } from '../../../mt/model/model';
import { namesOf } from '../../../mt/survey/station';
import type { Overlays } from '../../../mt/views/overlays';
import type { AgentContext } from '../../framework/context';
import { reportKnown } from '../known-ground';
import { builtInSolver, finalSupportOf, type Dimension, type Running, type Starter } from './built-in';
import { solve } from './solve';
import type { SolverLimits } from './solver';

export interface Inverting<Plain extends Problem> {
  dimension: Dimension<Plain>;
  problem: Plain;
  start: Starter<Plain>;
  overlays: Overlays;
}

interface Iterated<Plain extends Problem> {
  running: Running<Plain>;
  iterations: readonly LinearisedIterate[];
  inversion: Inversion;
}

const seenModelOf = (inversion: Inversion): SeenModel => ({
  log10RhoAt: ({ xM, yM }, depthM) => valueBelowGround(inversion.model, xM, yM, depthM)!,
  seenToM: resolvedBox(inversion).depthM,
});

type Limits = SolverLimits & { deliverIteration?: number };

async function allIterations<Plain extends Problem>(
  { dimension, problem, start, overlays }: Inverting<Plain>,
  limits: Limits,
  context: AgentContext,
): Promise<Iterated<Plain> & { knownFindings?: Finding[] }> {
  const running = start(problem);
  const alone = { running, ...(await solve(builtInSolver(dimension), running, limits, context)) };
  const { deliverIteration = Infinity } = limits;
  const isEnough = deliverIteration < alone.iterations.length;
  if (isEnough || overlays.boreholes.length + overlays.horizons.length === 0) return alone;

  const last = alone.iterations.at(-1)!;
  async function drawnTo(known: Known, what: string): Promise<Iterated<Plain>> {
    if (isNothing(known)) return { ...alone, running: start(problem) };
    const constraints = constraintsOn(dimension.cellCentres(problem), known, allowedRmsOf(alone.inversion.fit));
    const constrained = start({ ...problem, constraints, start: last.unknowns }, finalSupportOf(last));
    const solver = builtInSolver(dimension, `model ${last.iteration} with ${what}`);
    const { iterations, inversion } = await solve(solver, constrained, limits, context);
    const numberedOn = iterations.slice(1).map((one) => ({ ...one, iteration: last.iteration + one.iteration }));
    return { running: constrained, inversion, iterations: [...alone.iterations, ...numberedOn] };
  }

  const first = checked(placeKnown(overlays, placesIn(alone.inversion)), seenModelOf(alone.inversion));
  const tried = await drawnTo(first.known, 'what is known');
  const logs = unfollowedLogs(first.known, seenModelOf(tried.inversion));
  const { known, verdicts } = without(first, { logs });
  const found = logs.length > 0 ? await drawnTo(known, `what is known but ${namesOf(logs).join(', ')}`) : tried;
  return { ...found, knownFindings: reportKnown(context, overlays, [verdicts]) };
}

/** Gives the iteration to deliver, which by default is the last. The simulation is left with its sensitivities. */
export async function iterate<Plain extends Problem>(
  inverting: Inverting<Plain>,
  options: Limits,
  context: AgentContext,
) {
  const { running, iterations, knownFindings } = await allIterations(inverting, options, context);
  const { deliverIteration = iterations.length - 1 } = options;
  const delivered = iterations[deliverIteration];
  if (!delivered) {
    throw new DataError(
      `There is no iteration ${deliverIteration}: the inversion ended after ${iterations.length - 1}.`,
      'Lower deliverIteration, and resume.',
    );
  }
  const found = inverting.dimension.inversionOf(running, iterations.slice(0, deliverIteration + 1));
  const centres = running.constraints && inverting.dimension.cellCentres(running);
  const logged = running.constraints?.logged.map(({ cell }) => centres![cell]!);
  const { boreholes } = inverting.overlays;
  const holes = boreholes.length > 0 ? boreholes.flatMap((hole) => traceOf(hole, placesIn(found)) ?? []) : undefined;
  await running.inverter.misfit.evaluate(delivered.unknowns);
  return { running, iterations, delivered, found: { ...found, logged, holes, knownFindings } };
}
