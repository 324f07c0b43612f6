/** For the solvers that know only plane waves: corrects a transmitter's data, and says what was corrected and what was cut. */
import { soundingSections } from '../../figures/pseudosections/soundings';
import { lineInverter, lineProblem, soundingsOf, type LineProblem } from '../../mt/csamt/line';
import { asPlaneWave, farFieldOf, type Correction } from '../../mt/csamt/plane-wave';
import { sourceCurveOf } from '../../mt/csamt/source-curve';
import { note } from '../../mt/finding';
import { inProfileOrder } from '../../mt/geometry/layout';
import type { LinearisedIterate } from '../../mt/inversion/search/linearised-search';
import { isOver, nextIterate } from '../../mt/inversion/optimiser';
import { LAYERED_PRECISION } from '../../mt/layered/occam1d';
import { MIN_FREQUENCIES } from '../../mt/layered/station-curves';
import { significant } from '../../mt/numerics/rounding';
import { median } from '../../mt/numerics/statistics';
import { hasData, type Survey } from '../../mt/survey/station';
import type { AgentContext } from '../framework/context';
import { WORKS } from '../framework/works';
import { openKrylovRoom } from '../inversion/krylov-room';

/** The layers only have to give a ratio of two responses, so they may be few, and loosely fitted. */
const LAYERS = { nLayers: 24, errorFloor: 0.03 };
const MAX_ITERATIONS = 12;

/** A smaller change of resistivity is not counted as a correction. */
const NOTICED_SHARE = 0.05;

async function fitLayers(problem: LineProblem, context: AgentContext) {
  const inverter = lineInverter(problem, {
    targetRms: 1,
    room: openKrylovRoom(problem.start.length, LAYERED_PRECISION),
  });
  const iterates: LinearisedIterate[] = [];
  while (!isOver(iterates, MAX_ITERATIONS)) {
    context.progress({ message: "fitting layers to the transmitter's field" });
    context.signal.throwIfAborted();
    iterates.push(await nextIterate(inverter, iterates));
  }
  return soundingsOf(problem, iterates.at(-1)!);
}

function report(context: AgentContext, rows: readonly (Correction & { station: string })[]): void {
  const cut = rows.filter(({ isCut }) => isCut);
  const changed = rows.filter(({ isCut, factor }) => !isCut && Math.abs(factor - 1) > NOTICED_SHARE);
  const firstCutsHz = cut.filter(({ station }, i) => station !== cut[i - 1]?.station).map(({ frequency }) => frequency);
  const fromWhere = cut.length > 0 ? `, typically from ${significant(median(firstCutsHz), 3)} Hz down` : '';
  context.report(
    note(
      'plane_wave_corrected',
      `Of {nValues} CSAMT values, {nCorrected} were corrected to a plane wave by over ${100 * NOTICED_SHARE} %, with larger errors, and {nCut} were cut as too far into the near field${fromWhere}.`,
      { nValues: rows.length, nCorrected: changed.length, nCut: cut.length, fix: 'The preset occam1d fits them all.' },
    ),
  );
  const table = rows.map(({ station, frequency, factor, phaseDeg, addedError, isCut }) => ({
    station,
    frequency,
    factor: significant(factor, 3),
    phaseDeg: significant(phaseDeg, 3),
    addedError: significant(addedError, 2),
    outcome: isCut ? 'cut' : 'corrected',
  }));
  context.saveTable('plane_wave', ['station', 'frequency', 'factor', 'phaseDeg', 'addedError', 'outcome'], table);
  context.cite(
    "CSAMT values are multiplied by the ratio of a plane wave's response to the wire's, over layers that fit the station (after Bartel and Jacobson 1987, Geophysics 52, 665).",
    WORKS.bartel1987,
  );
}

/** A survey with no transmitter is given back as it is. */
export async function planeWaveSurvey(survey: Survey, context: AgentContext): Promise<Survey> {
  const curves = survey
    .filter(({ transmitter }) => transmitter)
    .map((station) => sourceCurveOf(station))
    .filter(({ curve }) => curve.length >= MIN_FREQUENCIES);
  if (curves.length === 0) return farFieldOf(survey);

  const problem = lineProblem(curves, LAYERS);
  const soundings = await fitLayers(problem, context);
  const results = new Map(soundings.map((sounding) => [sounding.station, asPlaneWave(sounding, problem.topsM)]));
  report(
    context,
    [...results].flatMap(([{ name }, { corrections }]) => corrections.map((one) => ({ ...one, station: name }))),
  );
  const corrected = farFieldOf(survey.map((station) => results.get(station)?.station ?? station)).filter(hasData);
  const caption = 'The data as a plane wave would have given them.';
  if (corrected.length > 0) context.saveFigure(soundingSections('plane_wave', caption, inProfileOrder(corrected)));
  return corrected;
}
