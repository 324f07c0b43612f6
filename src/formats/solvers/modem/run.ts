/** Reads what a ModEM inversion leaves in its folder. */
import { rmsOf } from '../../../mt/model/fit';
import type { FitRow, Inversion } from '../../../mt/model/inversion';
import type { Model } from '../../../mt/model/model';
import type { Complex } from '../../../mt/numerics/complex';
import type { Component } from '../../../mt/survey/station';
import type { TensorDatum } from '../../../mt/volume/array-data';
import { FormatError } from '../../format-error';
import type { TextFile } from '../../text/text';
import { fileFrom, type Files } from '../files';
import { readMasks, withoutAirAndSea } from './covariance';
import { modemPlacement } from './placement';
import { readModemData, readModemModel } from './reader';

/** The program writes periods with fewer digits than it may have been given. */
const PERIOD_TOLERANCE = 2e-5;

/** An iteration's model, as in `run_NLCG_003.rho`. Its response is the `.dat` of the same stem. */
const ITERATION_MODEL = /^(.*_(?:NLCG|LBFGS|DCG)_(\d+))\.rho$/;

const FIT_MODES: Record<Component, string> = { xx: 'xx', xy: 'xy', yx: 'yx', yy: 'yy', tx: 'tipperx', ty: 'tippery' };

function fitRowsOf({ station, frequency, component, observed, error }: TensorDatum, predicted: Complex): FitRow[] {
  const mode = FIT_MODES[component];
  return [
    { station, frequency, component: `${mode}_re`, observed: observed[0], predicted: predicted[0], error },
    { station, frequency, component: `${mode}_im`, observed: observed[1], predicted: predicted[1], error },
  ];
}

/** Pairs observed with predicted values. The program reorders rows, rounds periods, and may write no errors. */
export function modemFit(observed: readonly TensorDatum[], response: TextFile): FitRow[] {
  const frequencies = [...new Set(observed.map(({ frequency }) => frequency))];
  function keyOf({ station, component, frequency }: TensorDatum): string {
    const index = frequencies.findIndex((other) => Math.abs(other / frequency - 1) < PERIOD_TOLERANCE);
    return `${station} ${component} ${index}`;
  }
  const predictions = new Map(readModemData(response).data.map((datum) => [keyOf(datum), datum.observed]));
  return observed.flatMap((datum) => {
    const predicted = predictions.get(keyOf(datum));
    if (predicted) return fitRowsOf(datum, predicted);
    throw new FormatError(
      response.name,
      null,
      `it has no ${datum.component} for ${datum.station} at ${1 / datum.frequency} s.`,
      'Use the data file that the run was made with.',
    );
  });
}

/** The iterations, in order, that have both a model and a response among a folder's files. */
export function modemOutputs(names: readonly string[]): { iteration: number; stem: string }[] {
  const outputs = [];
  for (const name of names) {
    const [, stem, digits] = ITERATION_MODEL.exec(name) ?? [];
    if (stem && names.includes(`${stem}.dat`)) outputs.push({ iteration: Number(digits), stem });
  }
  return outputs.sort((a, b) => a.iteration - b.iteration);
}

/** The line of the program's log that closes an iteration, with the damping that it had reached. */
const ITERATION_LINE = /with:.*lambda=\s*(\S+)\s+alpha.*\n?/g;

/** A log as far as the end of an iteration, and the damping there. The program may have written more since. */
export function modemLogUpTo(log: string, iteration: number): { log: string; damping?: number } {
  const closing = [...log.matchAll(ITERATION_LINE)].slice(0, iteration).at(-1);
  if (!closing) return { log: '' };
  return { log: log.slice(0, closing.index + closing[0].length), damping: Number(closing[1]) };
}

function isObservedData(name: string, text: string): boolean {
  const hasDataName = /\.dat(a)?$/i.test(name) && !/_(NLCG|LBFGS|DCG)_/.test(name);
  if (!hasDataName) return false;
  const hasDataBlock = /^\s*>\s*\w+_/m.test(text);
  // A forward response has 1e13 for its errors.
  const isResponse = /E\+13/i.test(text);
  return hasDataBlock && !isResponse;
}

/** A model without its air and sea. Only the covariance file tells sea from conductive rock. */
export function readGround(files: Files, modelName: string): Model {
  const model = readModemModel(fileFrom(files, modelName));
  const [covariance, ...others] = Object.keys(files).filter((name) => /\.cov$/i.test(name));
  if (others.length > 0) {
    throw new FormatError(
      modelName,
      null,
      `the folder may hold one covariance file, and holds ${others.length + 1}.`,
      'Leave only the .cov file that the run was made with.',
    );
  }
  if (!covariance) return model;
  return withoutAirAndSea(model, readMasks(fileFrom(files, covariance), model.mesh));
}

/** The last iteration in a run's folder; null if the folder holds no ModEM iterations. */
export function readModemRun(files: Files): Inversion | null {
  const outputs = modemOutputs(Object.keys(files));
  const last = outputs.at(-1);
  if (!last) return null;
  const dataFiles = Object.keys(files).filter((name) => isObservedData(name, files[name]!));
  if (dataFiles.length !== 1) {
    throw new FormatError(
      `${last.stem}.dat`,
      null,
      `the folder must hold one file of observed data, and holds ${dataFiles.length}.`,
      'Leave only the data file that the run was made with.',
    );
  }
  const dataFile = fileFrom(files, dataFiles[0]!);
  const observed = readModemData(dataFile);
  const model = readGround(files, `${last.stem}.rho`);
  const fitOf = (stem: string) => modemFit(observed.data, fileFrom(files, `${stem}.dat`));
  return {
    solver: 'modem',
    model,
    meshPlacement: modemPlacement(dataFile.text, observed, {
      topZM: model.mesh.zEdgesM[0]!,
      seaZM: model.seaLevelZM ?? null,
    }),
    stations: observed.stations.map(({ name, xM, yM }) => ({ name, xM, yM })),
    fit: fitOf(last.stem),
    history: outputs.map(({ iteration, stem }) => ({ iteration, rms: rmsOf(fitOf(stem)) })),
  };
}
