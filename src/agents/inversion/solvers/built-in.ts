/** The built-in solvers of sections and volumes, which iterate alike. */
import type { LinearisedIterate, LinearisedMemory, Support } from '../../../mt/inversion/search/linearised-search';
import { isOver, nextIterate, type Inverter, type Iterate } from '../../../mt/inversion/optimiser';
import type { CellCentre } from '../../../mt/inversion/parameters';
import type { Problem } from '../../../mt/inversion/problem';
import { memberTargetRms } from '../../../mt/inversion/priors/resampling';
import { rmsOf } from '../../../mt/model/fit';
import type { FitRow, Inversion } from '../../../mt/model/inversion';
import { progressOfIteration, type Solver } from './solver';

/** A problem that is ready to run. */
export type Running<Plain extends Problem> = Plain & { inverter: Inverter<LinearisedMemory>; robust: boolean };

/** Makes a problem ready to run. With `support`, the inversion is as smooth as that says. */
export type Starter<Plain extends Problem> = (problem: Plain, support?: Support) => Running<Plain>;

/** For an inversion that goes on from an iteration, and is to be as smooth. */
export const finalSupportOf = ({ memory: { support } }: LinearisedIterate): Support | undefined =>
  support && { ...support, isFinal: true };

/** What sets one of these solvers apart. */
export interface Dimension<Plain extends Problem> {
  name: string;
  title: string;
  cellCentres(problem: Plain): CellCentre[];
  /** The last of the iterations as an inversion. */
  inversionOf(problem: Plain, iterations: readonly Iterate[]): Inversion;
  /** To the measured errors, which need not be those that are iterated on. */
  fitOf(problem: Plain, iteration: Iterate): FitRow[];
}

function nextIteration(problem: Running<Problem>, earlier: readonly LinearisedIterate[]): Promise<LinearisedIterate> {
  const { inverter, member, robust } = problem;
  const last = earlier.at(-1);
  if (!last || !member) return nextIterate(inverter, earlier);
  const targetRms = memberTargetRms(problem, last, { targetRms: inverter.targetRms, robust });
  return nextIterate({ ...inverter, targetRms }, earlier);
}

/** `trial` marks an iteration of a further inversion in the same step, since they share its checkpoint. */
type Stage = LinearisedIterate & { trial?: string };

type Solution = { inversion: Inversion; iterations: readonly LinearisedIterate[] };

/** The step's own inversion, or with `trial` a further one that is so called. */
export function builtInSolver<Plain extends Problem>(
  dimension: Omit<Dimension<Plain>, 'cellCentres'>,
  trial?: string,
): Solver<Running<Plain>, Stage, Solution> {
  const asMeasured = (problem: Plain, stage: Stage) => ({ ...stage, rms: rmsOf(dimension.fitOf(problem, stage)) });
  function assemble(problem: Plain, stages: readonly Stage[]): Solution {
    const iterations = stages.map((stage) => asMeasured(problem, stage));
    return { inversion: dimension.inversionOf(problem, iterations), iterations };
  }
  return {
    name: dimension.name,
    title: dimension.title,
    isWithin: (stage, { maxIterations }) => stage.trial === trial && stage.iteration <= maxIterations,

    progressAfter(stage, attempt) {
      const progress = progressOfIteration(asMeasured(attempt.problem, stage), attempt);
      return trial ? { ...progress, message: `${trial}: ${progress.message}` } : progress;
    },

    async *stages({ problem, limits, finished }) {
      const iterations = [...finished];
      while (!isOver(iterations, limits.maxIterations)) {
        const next = await nextIteration(problem, iterations);
        iterations.push(next);
        yield { ...next, trial };
      }
    },

    interim: (problem, stages) => (trial ? null : assemble(problem, stages).inversion),
    assemble,
  };
}
