import type { LinearisedMemory, LinearisedIterate } from '../../../mt/inversion/linearised-search';
import { nextIterate, isOver, type Inverter } from '../../../mt/inversion/optimiser';
import { memberTargetRms } from '../../../mt/inversion/resampling';
import type { Inversion } from '../../../mt/model/inversion';
import { asMeasured, inversionOf, type SectionProblem } from '../../../mt/section/inverse/problem';
import { progressOfIteration, type Solver } from './solver';

export interface RunningProblem extends SectionProblem {
  inverter: Inverter<LinearisedMemory>;
  robust: boolean;
}

function nextIteration(problem: RunningProblem, earlier: readonly LinearisedIterate[]): Promise<LinearisedIterate> {
  const { inverter, member, robust } = problem;
  const last = earlier.at(-1);
  if (!last || !member) return nextIterate(inverter, earlier);
  const targetRms = memberTargetRms(problem, last, { targetRms: inverter.targetRms, robust });
  return nextIterate({ ...inverter, targetRms }, earlier);
}

/** `trial` marks an iteration of a further inversion in the same step, since they share its checkpoint. */
type Stage = LinearisedIterate & { trial?: string };

type SectionSolver = Solver<RunningProblem, Stage, { inversion: Inversion; iterations: readonly LinearisedIterate[] }>;

function assemble(problem: RunningProblem, stages: readonly Stage[]) {
  const iterations = stages.map((stage) => asMeasured(problem, stage));
  return { inversion: inversionOf(problem, iterations), iterations };
}

/** The step's own inversion, or with `trial` a further one that is so called. */
export function sectionSolver(trial?: string): SectionSolver {
  return {
    name: 'invert2d',
    title: 'The built-in 2-D inversion',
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

export const invert2d = sectionSolver();
