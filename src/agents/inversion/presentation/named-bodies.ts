/** The conductors and resistors that stand out in a model: their names, their figure and their table. */
import * as z from 'zod';
import { modelFigure, type ModelOptions } from '../../../figures/models/model-figure';
import { note } from '../../../mt/finding';
import { findBodies, type Body } from '../../../mt/interpretation/bodies';
import type { Inversion } from '../../../mt/model/inversion';
import { modelLayout } from '../../../mt/model/model-survey';
import { bestDepthsM, bestLines, depthsOfBodiesM } from '../../../mt/views/best-views';
import type { CutLine } from '../../../mt/views/cut';
import { count } from '../../fields';
import type { AgentContext } from '../../framework/context';
import { saveBodyTable } from './model-tables';

/** By default a body differs from its surroundings by this many times, about half a decade. */
export const USUAL_CONTRAST = 3;

export const bodyContrast = z
  .number()
  .min(1.1)
  .default(USUAL_CONTRAST)
  .describe('How many times a body must differ from its surroundings.');

/** More outlines than this would hide the model. */
const MAX_BODIES = 12;

export const bodyCount = count.describe(`Of all that stand out. Only the ${MAX_BODIES} most prominent are in bodies.`);

const LETTER_OF = { conductor: 'C', resistor: 'R' };

export type NamedBody = Body & { name: string };

/** Names the conductors C1, C2, … and the resistors R1, R2, …, in the order given. */
function withNames(bodies: readonly Body[]): NamedBody[] {
  return bodies.map((body, i) => {
    const earlierOfItsKind = bodies.slice(0, i).filter(({ kind }) => kind === body.kind);
    return { ...body, name: `${LETTER_OF[body.kind]}${earlierOfItsKind.length + 1}` };
  });
}

/** The most prominent bodies, by the names that the tables and figures give them. */
export function namedBodies(context: AgentContext, inversion: Inversion, contrast: number, backgroundOhmM?: number) {
  const { background, bodies: found } = findBodies(inversion, contrast, backgroundOhmM);
  if (found.length > MAX_BODIES)
    context.report(
      note('bodies_not_listed', `Only the ${MAX_BODIES} most prominent of {nBodies} bodies are listed.`, {
        nBodies: found.length,
      }),
    );
  const against = backgroundOhmM === undefined ? 'their surroundings' : `a background of ${backgroundOhmM} Ω·m`;
  const rule = `at least ${contrast} times from ${against}`;
  return { background, bodies: withNames(found.slice(0, MAX_BODIES)), nBodies: found.length, rule };
}

/** The depths and the lines at which a 3-D model is drawn by default. */
export function usualViews(inversion: Inversion): { depthsM: number[]; lines: CutLine[] } {
  const layout = modelLayout(inversion);
  const bodies = findBodies(inversion, USUAL_CONTRAST).bodies.slice(0, MAX_BODIES);
  return { depthsM: bestDepthsM(inversion, layout, bodies).depthsM, lines: bestLines(inversion, layout, bodies) };
}

/** Draws the model with its conductive and resistive bodies outlined, and tabulates them. */
export function saveBodies(
  context: AgentContext,
  inversion: Inversion,
  { background, bodies, nBodies, rule }: ReturnType<typeof namedBodies>,
  look: ModelOptions = {},
) {
  const caption = `The model with the cores of its conductors (C) and resistors (R), which differ ${rule}.`;
  const isCut = inversion.model.kind === 'volume' && !look.depthsM;
  const depthsM = isCut ? depthsOfBodiesM(inversion, modelLayout(inversion), bodies) : look.depthsM;
  context.saveFigure(modelFigure('bodies', caption, inversion, { ...look, contours: false, bodies, depthsM }));
  return { background, bodies: saveBodyTable(context, inversion, bodies, rule), nBodies };
}
