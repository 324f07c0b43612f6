import { readFile } from 'node:fs/promises';
import { note } from '../../../../mt/finding';
import type { Inversion } from '../../../../mt/model/inversion';
import { hasHint, PlanError } from '../../../../plan/plan-error';
import { sha256 } from '../../../../store/artifacts/store';
import type { AgentContext } from '../../../framework/context';
import { progressOfIteration, type Deck, type DeckIteration, type DeckSolver, type SolverLimits } from '../solver';
import type { Driver } from './driver';
import { locateProgram } from './locate';
import { superviseProgram } from './supervise';
import type { ProgramStart } from './working-folder';

/** Puts the stations' own names in place of those that the program knew them by. */
function withOwnNames(inversion: Inversion, names: Deck['names']): Inversion {
  const ownNames = new Map(Object.entries(names));
  const ownName = (code: string) => ownNames.get(code) ?? code;
  return {
    ...inversion,
    stations: inversion.stations.map((station) => ({ ...station, name: ownName(station.name) })),
    fit: inversion.fit.map((row) => ({ ...row, station: ownName(row.station) })),
    shifts: inversion.shifts?.map((shift) => ({ ...shift, station: ownName(shift.station) })),
  };
}

function placed(inversion: Inversion, { section, volume }: Deck): Inversion {
  const known = section ?? volume;
  if (!known) return inversion;
  const elevationsM = new Map(Object.entries(known.elevationsM));
  const stations = inversion.stations.map((station) => ({ ...station, elevationM: elevationsM.get(station.name) }));
  return { ...inversion, stations, placement: section?.placement, errorFloors: section?.errorFloors };
}

/** The inversion is null if the files hold no model. */
function readIterations(driver: Driver, deck: Deck, iterations: readonly DeckIteration[]) {
  const written = { ...deck.files };
  for (const iteration of iterations) Object.assign(written, iteration.files);
  const files = driver.joinStarts?.(written) ?? written;
  const inversion = driver.readRun(files);
  return { files, inversion: inversion && placed(withOwnNames(inversion, deck.names), deck) };
}

function isOver(driver: Driver, last: DeckIteration, { maxIterations, targetRms }: SolverLimits): boolean {
  return last.iteration >= maxIterations || last.endedEarly === true || driver.hasConverged(last, targetRms);
}

/** Yields the iterations of one start of the program, and returns the last; undefined if it wrote none. */
async function* startOnce(
  start: ProgramStart,
  context: AgentContext,
): AsyncGenerator<DeckIteration, DeckIteration | undefined> {
  const { driver, last, limits } = start;
  const nDone = last?.iteration ?? 0;
  const maxIterations = driver.oneIterationAStart ? nDone + 1 : limits.maxIterations;
  if (nDone > 0 && !driver.oneIterationAStart) {
    context.report(
      note(
        'solver_restarted',
        '{solver} went on from iteration {nDone} with a new search direction, so its later iterations differ from those of an unbroken run.',
        { solver: driver.title, nDone },
      ),
    );
  }

  let newest: DeckIteration | undefined;
  for await (const event of superviseProgram({ ...start, limits: { ...limits, maxIterations } }, context)) {
    if ('finished' in event) {
      newest = event.finished;
      // The last one is kept back until the program has ended, so that its log is whole.
      if (newest.iteration < maxIterations) yield newest;
    } else if (newest) {
      newest = { ...newest, printed: event.printed, endedEarly: newest.iteration < maxIterations };
      yield newest;
    }
  }
  return newest;
}

/** An outside program as a solver. */
export function programSolver(driver: Driver): DeckSolver {
  const { name, title, deckAgent, variable, iterationLimit = Infinity } = driver;
  return {
    name,
    title,
    deckAgent,
    program: { title, variable, locate: () => locateProgram(driver) },
    limitsIn: (deck) => driver.limitsIn(deck.files),
    progressAfter: progressOfIteration,
    readRun: (files, choice) => driver.readRun(files, choice),

    async checkReady() {
      await locateProgram(driver);
    },

    async fingerprint() {
      const program = await readFile(await locateProgram(driver));
      return sha256(program);
    },

    async *stages({ problem, limits, finished }, context) {
      if (limits.maxIterations > iterationLimit) {
        throw new PlanError(`${title} numbers at most ${iterationLimit} iterations.`, 'Lower maxIterations.');
      }
      let last = finished.at(-1);
      while (!last || !isOver(driver, last, limits)) {
        const ended = yield* startOnce({ driver, deck: problem.files, last, limits }, context);
        if (!ended) return;
        last = ended;
      }
    },

    isWithin: ({ iteration }, { maxIterations }) => iteration <= maxIterations,

    interim(deck, iterations) {
      try {
        return readIterations(driver, deck, iterations).inversion;
      } catch (error) {
        // A running program's log may lag behind its models. What is still wrong at the end is reported then.
        if (hasHint(error)) return null;
        throw error;
      }
    },

    assemble(deck, iterations) {
      const { files, inversion } = readIterations(driver, deck, iterations);
      if (!inversion) {
        throw new PlanError(
          `${title} ended without writing a model.`,
          "To see why, run it by hand in the deck's folder.",
        );
      }
      const printed = iterations.map((iteration) => iteration.printed ?? '').join('');
      return { inversion, files: { ...files, 'solver.log': printed } };
    },
  };
}
