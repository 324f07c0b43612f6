import { fileFrom, type Files } from '../../../formats/solvers/files';
import { readOccamDeck } from '../../../formats/solvers/occam2d/reader';
import { occamOutputs, readOccamResponse, readOccamRun } from '../../../formats/solvers/occam2d/run';
import { OCCAM_STARTUP, withRunLimits } from '../../../formats/solvers/occam2d/writer';
import { rmsOf } from '../../../mt/model/fit';
import { numberAfter } from './programs/driver';
import { programSolver } from './programs/program-solver';

const LOG = 'LogFile.logfile';

/** The test of convergence in Occam2D's main program. The step is the RMS change of log10 ρ. */
const CONVERGED = { maxRmsOverTarget: 1.01, maxStep: 0.001 };

/** In the order of the starts that wrote them. */
const logNamesIn = (files: Files): string[] => Object.keys(files).filter((name) => name.endsWith('.logfile'));

/** An iteration's model file has the form of a startup file, which is how Occam2D goes on from it. */
function modelFileIn(files: Files): string {
  return Object.keys(files).find((name) => name.toLowerCase().endsWith('.iter'))!;
}

export const occam2d = programSolver({
  name: 'occam2d',
  title: 'Occam2D',
  deckAgent: 'Occam2DAgent',
  variable: 'MTFLOW_OCCAM2D',
  whereToGet:
    'Its Fortran source is at marineemlab.ucsd.edu/Projects/Occam/2DMT, and in github.com/earthai-tech/pycsamt.',
  normalEnd: /\bDone\b|convergence problems|perfectly smooth/i,
  // Its file names have two digits for the iteration.
  iterationLimit: 99,
  oneIterationAStart: true,

  // At its limit of iterations the program does not say that it has converged, so its own test is applied to its log.
  hasConverged({ rms, files }, targetRms) {
    const log = files[logNamesIn(files)[0]!] ?? '';
    if (/convergence problems|perfectly smooth|normal convergence/i.test(log)) return true;
    const lastStep = [...log.matchAll(/STEPSIZE IS =\s*(\S+)/g)].at(-1)?.[1];
    return rms < CONVERGED.maxRmsOverTarget * targetRms && Number(lastStep) < CONVERGED.maxStep;
  },

  joinStarts(files) {
    const names = logNamesIn(files);
    const others = Object.entries(files).filter(([name]) => !names.includes(name));
    const logs = names.map((name) => files[name]!.replace(/^ *Stop on maximum iterations\s*$/m, ''));
    return { ...Object.fromEntries(others), [LOG]: logs.join('') };
  },

  limitsIn: (deck) => ({
    maxIterations: numberAfter(deck[OCCAM_STARTUP]!, 'Iterations to run'),
    targetRms: numberAfter(deck[OCCAM_STARTUP]!, 'Target Misfit'),
  }),

  start(deck, last, { maxIterations, targetRms }) {
    const startup = last ? last.files[modelFileIn(last.files)]! : deck[OCCAM_STARTUP]!;
    const iterationsLeft = maxIterations - (last?.iteration ?? 0);
    return {
      files: { ...deck, [OCCAM_STARTUP]: withRunLimits(startup, iterationsLeft, targetRms) },
      args: [OCCAM_STARTUP],
    };
  },

  iterationsAmong(names) {
    return occamOutputs(names).map(({ iteration, model, response }) => ({ iteration, names: [model, response, LOG] }));
  },

  readIteration(deck, iteration, written, last) {
    const { [LOG]: log = '', ...results } = written;
    const [modelName, responseName] = Object.keys(results) as [string, string];
    const run = readOccamDeck({ ...deck, ...results }, modelName);
    const fit = readOccamResponse(fileFrom(results, responseName), run);
    // Each start writes its log anew, and must not take an earlier one's name.
    const logName = last ? `LogFile-after-${last.iteration}.logfile` : LOG;
    return { iteration, rms: rmsOf(fit), files: { ...results, [logName]: log } };
  },

  readRun: readOccamRun,
});
