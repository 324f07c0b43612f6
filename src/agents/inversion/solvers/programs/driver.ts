import type { Files, RunChoice } from '../../../../formats/solvers/files';
import type { Inversion } from '../../../../mt/model/inversion';
import type { DeckIteration, SolverLimits } from '../solver';

/**
 * What differs between outside programs. `programSolver` makes a solver of it. In every method, `last` is the
 * iteration that this start of the program goes on from.
 */
export interface Driver {
  name: string;
  title: string;
  deckAgent: string;
  /** The worker's setting that holds the program's path. */
  variable: string;
  whereToGet: string;
  /** What the program prints when it ends by itself. It may exit 0 after an error, so its exit code does not say. */
  normalEnd: RegExp;
  /** The most iterations that the program can number. */
  iterationLimit?: number;
  /**
   * Start the program anew for each iteration. Its files round the model, so only then does a run that went on after a
   * crash, or under a raised limit, give the bytes of a calm one. It suits a method with no memory beyond its files.
   */
  oneIterationAStart?: boolean;
  /** Whether the program would stop after this iteration however many it were allowed. */
  hasConverged(last: DeckIteration, targetRms: number): boolean;
  /** The files as the user gets them, from those of all starts. */
  joinStarts?(files: Files): Files;
  /** The limits that the deck itself asks for. */
  limitsIn(deck: Files): SolverLimits;
  /** The files and arguments that start the program. */
  start(deck: Files, last: DeckIteration | undefined, limits: SolverLimits): { files: Files; args: string[] };
  /** The iterations among the working folder's files, each with the names of the files that make it complete. */
  iterationsAmong(names: readonly string[], last: DeckIteration | undefined): { iteration: number; names: string[] }[];
  /** Reads one of those. Throws a `FormatError` while its files are only partly written. */
  readIteration(deck: Files, iteration: number, written: Files, last: DeckIteration | undefined): DeckIteration;
  /** Reads a deck's files and its iterations' together; null if there is no iteration. */
  readRun(files: Files, choice?: RunChoice): Inversion | null;
}

/** The number after the colon on the line of a control file that holds `label`. */
export function numberAfter(text: string, label: string): number {
  const match = new RegExp(`${label}[^:\\n]*:\\s*(\\S+)`, 'i').exec(text);
  return Number(match?.[1]);
}
