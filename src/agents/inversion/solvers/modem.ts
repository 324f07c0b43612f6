import { fileFrom, type Files } from '../../../formats/solvers/files';
import { readModemData, readModemModel } from '../../../formats/solvers/modem/reader';
import { modemFit, modemLogUpTo, modemOutputs, readModemRun } from '../../../formats/solvers/modem/run';
import { MODEM_FILES, writeInverseControl } from '../../../formats/solvers/modem/writer';
import { rmsOf } from '../../../mt/model/fit';
import { numberAfter } from './programs/driver';
import { programSolver } from './programs/program-solver';

const LOG = 'ModEM_NLCG.log';
const RESTART = 'restart.prm';

const stemOf = (iteration: number): string => `ModEM_NLCG_${String(iteration).padStart(3, '0')}`;

/** ModEM counts from 0 each time that it starts. This names an iteration's files by its number in the whole inversion. */
function renumbered(written: Files, iteration: number): Files {
  const files: Files = {};
  for (const [name, text] of Object.entries(written)) {
    files[name.replace(/^ModEM_NLCG_\d+/, stemOf(iteration))] = text;
  }
  return files;
}

export const modem = programSolver({
  name: 'modem',
  title: 'ModEM',
  deckAgent: 'ModEMAgent',
  variable: 'MTFLOW_MODEM',
  whereToGet: 'Build Mod3DMT from github.com/magnetotellurics/ModEM.',
  normalEnd: /NLCG iterations:/,

  hasConverged: ({ iteration, rms }, targetRms) => iteration > 0 && rms < targetRms,

  limitsIn: (deck) => ({
    maxIterations: numberAfter(deck[MODEM_FILES.inverse]!, 'Maximum number'),
    targetRms: numberAfter(deck[MODEM_FILES.inverse]!, 'Exit search'),
  }),

  // A restart keeps the prior model and starts from the last perturbation of it, with the damping that it had reached.
  start(deck, last, { maxIterations, targetRms }) {
    const { model, data, inverse, forward, covariance } = MODEM_FILES;
    const earlier = modemLogUpTo(last?.files[LOG] ?? '', last?.iteration ?? 0);
    const control = writeInverseControl({
      root: 'ModEM',
      lambda: earlier.damping ?? numberAfter(deck[inverse]!, 'Initial damping'),
      targetRms,
      maxIterations: maxIterations - (last?.iteration ?? 0),
    });
    const files: Files = { ...deck, [inverse]: control };
    const args: string[] = ['-I', 'NLCG', model, data, inverse, forward, covariance];

    const perturbation = last?.files[`${stemOf(last.iteration)}.prm`];
    if (perturbation) {
      files[RESTART] = perturbation;
      args.push(RESTART);
      // The program adds to a log that it finds.
      files[LOG] =
        `${earlier.log}mtflow started ModEM again after iteration ${last.iteration}. It counts from 1 again below.\n`;
    }
    return { files, args };
  },

  iterationsAmong(names, last) {
    return modemOutputs(names).map(({ iteration, stem }) => {
      const needed = [`${stem}.rho`, `${stem}.dat`];
      // The starting model has no perturbation.
      if (iteration > 0) needed.push(`${stem}.prm`, LOG);
      return { iteration: iteration + (last?.iteration ?? 0), names: needed };
    });
  },

  readIteration(deck, iteration, written) {
    const files = renumbered(written, iteration);
    // The models are read only to be sure that they are whole.
    for (const name of Object.keys(files)) {
      if (/\.(rho|prm)$/.test(name)) readModemModel(fileFrom(files, name));
    }
    const observed = readModemData(fileFrom(deck, MODEM_FILES.data)).data;
    const fit = modemFit(observed, fileFrom(files, `${stemOf(iteration)}.dat`));
    return { iteration, rms: rmsOf(fit), files };
  },

  readRun: readModemRun,
});
