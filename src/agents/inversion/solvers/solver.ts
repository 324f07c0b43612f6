import type { Files, RunChoice } from '../../../formats/solvers/files';
import type { ErrorFloors, Inversion, Iteration } from '../../../mt/model/inversion';
import type { Placement } from '../../../mt/model/placement';
import type { Progress } from '../../../plan/protocol/messages';
import type { AgentContext } from '../../framework/context';

export interface SolverLimits {
  maxIterations: number;
  targetRms: number;
  /** An outside program that prints and writes nothing for this long is stopped. */
  stallSeconds?: number;
}

/** One try at an inversion: the first, or one that goes on after a crash. */
export interface SolverAttempt<Problem, Stage> {
  problem: Problem;
  limits: SolverLimits;
  /** What earlier attempts finished, oldest first. */
  finished: readonly Stage[];
}

/** A program that the worker's owner installs. */
export interface OutsideProgram {
  title: string;
  /** The worker's setting that holds the program's path. */
  variable: string;
  /** The program's path. Throws, saying where to get the program, if there is none that can be run. */
  locate(): Promise<string>;
}

/**
 * A solver works through a `Problem` in stages, and `solve` stores each one as it comes. For most solvers a stage is
 * one iteration. It must be fit for `context.save`, and hold all that is needed to go on from it.
 */
export interface Solver<
  Problem = unknown,
  Stage extends object = object,
  Solution extends { inversion: Inversion } = { inversion: Inversion },
> {
  /** What stored decks and inversions call it, so it never changes. */
  name: string;
  /** What people call it. */
  title: string;
  /** Absent for a solver that is built in. */
  program?: OutsideProgram;
  /** Yields the stages that follow `attempt.finished`, and ends once the limits are reached or it can do no better. */
  stages(attempt: SolverAttempt<Problem, Stage>, context: AgentContext): Iterable<Stage> | AsyncIterable<Stage>;
  /** Whether a stage that was made under a higher `maxIterations` belongs to a run with these limits too. */
  isWithin?(stage: Stage, limits: SolverLimits): boolean;
  progressAfter(stage: Stage, attempt: SolverAttempt<Problem, Stage>): Progress;
  /** The model after these stages, for those who watch the run. Null if there is none to show. */
  interim?(problem: Problem, stages: readonly Stage[]): Inversion | null;
  assemble(problem: Problem, stages: readonly Stage[]): Solution;
  /** Reads the files of a run that was made elsewhere; null if they hold no iteration of this solver's. */
  readRun?(files: Files, choice?: RunChoice): Inversion | null;
}

/** What a `deck` reference holds. */
export interface Deck {
  /** The `name` of the solver that it is for. */
  solver: string;
  files: Files;
  /** The stations' own names, by the names that the solver knows. */
  names: Record<string, string>;
  /** What the solver's files cannot hold of a section. Elevations go by the stations' own names. */
  section?: { placement: Placement; elevationsM: Record<string, number | null>; errorFloors?: ErrorFloors };
  /** The same of a 3-D mesh, whose files do hold its placement. */
  volume?: { elevationsM: Record<string, number | null> };
}

/** A finished iteration. Its files are named by the iteration's number in the whole inversion. */
export interface DeckIteration extends Iteration {
  files: Files;
  /** What the program printed, where this iteration ended one of its starts. */
  printed?: string;
  /** The program ended by itself here, with iterations to spare. */
  endedEarly?: boolean;
}

/** A solver whose problem is a deck that an earlier step wrote. `SolverAgent` runs any of these. */
export interface DeckSolver extends Solver<Deck, DeckIteration, { inversion: Inversion; files: Files }> {
  /** The name of the agent that writes its decks. */
  deckAgent: string;
  /** Throws if this worker cannot run it. */
  checkReady(): Promise<void>;
  /** Changes when the solver does, so that no older result is reused. */
  fingerprint(): Promise<string>;
  /** The limits that the deck itself asks for. */
  limitsIn(deck: Deck): SolverLimits;
}

/** The `progressAfter` of any solver whose stages are iterations. */
export function progressOfIteration({ iteration, rms }: Iteration, { limits }: { limits: SolverLimits }): Progress {
  return { done: iteration, total: limits.maxIterations, message: `iteration ${iteration}, RMS ${rms.toFixed(3)}` };
}
