/** Inverts again without each body that was asked for, and says what came of it. */
import * as z from 'zod';
import { resistivityScale } from '../../figures/drawing/colours';
import { modelFigure } from '../../figures/models/model-figure';
import { quoteShort } from '../../formats/text/messages';
import { DataError } from '../../mt/data-error';
import { resolvedCells } from '../../mt/interpretation/resolved-region';
import type { LinearisedIterate } from '../../mt/inversion/search/linearised-search';
import type { Problem } from '../../mt/inversion/problem';
import type { Inversion } from '../../mt/model/inversion';
import { modelLayout } from '../../mt/model/model-survey';
import { depthsOfBodiesM } from '../../mt/views/best-views';
import { significant } from '../../mt/numerics/rounding';
import { judgeBody, placeOf, VERDICTS, withoutBody, type TestedBody } from '../../mt/interpretation/without-body';
import { columnsOf, count } from '../fields';
import type { AgentContext } from '../framework/context';
import { namedBodies, USUAL_CONTRAST } from './presentation/named-bodies';
import { builtInSolver, finalSupportOf, type Dimension, type Starter } from './solvers/built-in';
import { solve } from './solvers/solve';
import type { SolverLimits } from './solvers/solver';

const bodyTestRow = z.object({
  body: z.string(),
  verdict: z.enum(VERDICTS),
  rmsWith: z.number(),
  rmsWithout: z.number(),
  nSeeing: count.describe('How many data see the body.'),
  seeingRmsWith: z.number(),
  seeingRmsWithout: z.number(),
  roughnessRatio: z.number().describe('Without it, over with it.'),
  iterations: count,
  meaning: z.string(),
});

type BodyTestRow = z.output<typeof bodyTestRow>;

export const bodyTestsOutput = z.array(bodyTestRow).optional().describe('One for each of testBodies.');

/** For the end of a step's summary. */
export const verdictsText = (rows: readonly BodyTestRow[] = []): string =>
  rows
    .map(
      ({ body, meaning, rmsWithout }) => ` Test of ${body}: ${meaning} The RMS without it is ${rmsWithout.toFixed(2)}.`,
    )
    .join('');

/** The inversion whose bodies are tested. */
export interface Finished<Plain extends Problem> {
  dimension: Dimension<Plain>;
  problem: Plain;
  delivered: LinearisedIterate;
  inversion: Inversion;
  start: Starter<Plain>;
}

type Options = SolverLimits & { robust: boolean; testBodies?: readonly string[] };

const METHOD =
  'A body is tested by holding its place at the resistivity of its surroundings, and inverting again. It is needed if the misfit of all the data, or of those that see it, ends over a tenth above both the target and what it was.';

function meaningOf(verdict: BodyTestRow['verdict'], hasEnded: boolean): string {
  if (verdict === 'needed') return 'The data are fitted clearly worse without it.';
  if (verdict === 'rougher') return 'Only a far rougher model fits without it, so it is likely to be real.';
  if (verdict === 'moved') return 'A like body grows against its place, so only this outline is shown to be needless.';
  if (verdict === 'not_needed') return 'The data are fitted without it.';
  if (!hasEnded) return 'The misfit was still falling. Raise maxIterations, and resume.';
  return 'The fit is no worse without it, but is too poor to tell. Raise the floors until the data are fitted.';
}

async function testBody<Plain extends Problem>(
  name: string,
  tested: TestedBody,
  finished: Finished<Plain>,
  options: Options,
  context: AgentContext,
): Promise<BodyTestRow> {
  const { dimension, delivered, inversion } = finished;
  const problem = withoutBody(
    finished.problem,
    { from: delivered, centres: dimension.cellCentres(finished.problem) },
    tested,
  );
  // Stored stages are known by this name, and with boreholes one number of iterations can come about in several ways.
  const model = `model ${delivered.iteration} (RMS ${delivered.rms.toFixed(4)})`;
  const solver = builtInSolver(dimension, `${model} without ${name}`);
  const running = finished.start(problem, finalSupportOf(delivered));
  const { inversion: refitted, iterations } = await solve(solver, running, options, context);
  const last = iterations.at(-1)!;
  const hasEnded = last.ending !== undefined;
  const replaced = dimension.inversionOf(problem, iterations.slice(0, 1));
  const roughnessRatio = last.roughness / delivered.roughness;
  const judged = judgeBody(tested, { replaced, refitted, roughnessRatio, hasEnded }, options);
  const meaning = meaningOf(judged.verdict, hasEnded);

  const caption = `The model found with the place of ${name} held at its surroundings, at RMS ${last.rms.toFixed(2)}. ${meaning}`;
  const colours = resistivityScale(resolvedCells(inversion).map(({ log10Rho }) => log10Rho));
  const bodies = [{ name, cells: [...placeOf(tested)] }];
  const isVolume = inversion.model.kind === 'volume';
  const depthsM = isVolume ? depthsOfBodiesM(inversion, modelLayout(inversion), [tested.body]) : undefined;
  const without = { ...inversion, model: refitted.model };
  context.saveFigure(modelFigure(`without_${name}`, caption, without, { colours, bodies, depthsM }));
  return {
    body: name,
    verdict: judged.verdict,
    rmsWith: significant(delivered.rms),
    rmsWithout: significant(last.rms),
    nSeeing: judged.nSeeing,
    seeingRmsWith: significant(judged.seeingRmsWith),
    seeingRmsWithout: significant(judged.seeingRmsWithout),
    roughnessRatio: significant(roughnessRatio, 3),
    iterations: last.iteration,
    meaning,
  };
}

/** Undefined if no test was asked for. The bodies have the names that the evaluation gives them. */
export async function testBodies<Plain extends Problem>(
  finished: Finished<Plain>,
  options: Options,
  context: AgentContext,
) {
  if (!options.testBodies) return undefined;
  const { inversion } = finished;
  const { bodies } = namedBodies(context, inversion, USUAL_CONTRAST);
  const chosen = [...new Set(options.testBodies)].map((name) => {
    const body = bodies.find((one) => one.name === name);
    if (body) return body;
    const known = bodies.map((one) => one.name).join(', ') || 'none';
    throw new DataError(
      `testBodies names ${quoteShort(name)}, and the model's bodies are: ${known}.`,
      "Take the names from the evaluation's bodies.csv, and resume. The iterations so far are kept.",
    );
  });

  const rows: BodyTestRow[] = [];
  for (const body of chosen) {
    rows.push(await testBody(body.name, { inversion, body }, finished, options, context));
  }
  const caption = 'The misfit with each body and without it: of all the data, and of those that see it.';
  context.saveTable('body_tests', columnsOf(bodyTestRow), rows, caption);
  context.cite(METHOD);
  return rows;
}
