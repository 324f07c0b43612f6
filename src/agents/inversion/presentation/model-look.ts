/** The inputs that say how the pictures of a model look. */
import * as z from 'zod';
import { PALETTES, type ContinuousScale } from '../../../figures/drawing/colours';
import { scaleOfModel, type ModelOptions } from '../../../figures/models/model-figure';
import type { Inversion } from '../../../mt/model/inversion';
import { PlanError } from '../../../plan/plan-error';
import { lineEnd, sliceDepths } from '../../fields';

const positive = z.number().positive();
const MAX_BENDS = 50;
const line = z.strictObject({
  from: lineEnd,
  via: z.array(lineEnd).max(MAX_BENDS).optional().describe('Where it bends, in order.'),
  to: lineEnd,
});
const MAX_SLICES = 12;
const MAX_SECTIONS = 26;

export const modelFigureFields = {
  range: z
    .tuple([positive, positive])
    .refine(([low, high]) => low < high, 'the lower resistivity comes first')
    .optional()
    .describe('The resistivities at the ends of the colour scale, in ohm·m. The default spans what the data see.'),
  palette: z
    .enum(PALETTES)
    .default('red-blue')
    .describe('From conductors to resistors. Colour-blind readers can use all but spectral and rainbow.'),
  maxDepthM: positive.optional().describe('How far below the lowest ground a section reaches.'),
  logDepth: z.boolean().default(false).describe('Draws depth below the ground on a log axis, in place of elevation.'),
  verticalExaggeration: z.number().min(0.01).max(1000).optional().describe('The default is 1, if that fills the page.'),
  size: z
    .tuple([z.number().min(500).max(4000), z.number().min(100).max(4000)])
    .optional()
    .describe("The width and height of a section's frame, in pixels. They set its exaggeration."),
  reverse: z
    .boolean()
    .optional()
    .describe('Swaps the ends of a section. By default its west or south end is on the left.'),
  smooth: z.boolean().optional().describe("False draws a section's own cells. That is the default for 1-D models."),
  contours: z
    .union([z.boolean(), positive.transform((value) => [value]), z.array(positive).max(30)])
    .optional()
    .describe('In ohm·m, or true or false. The default is 1, 3, 10, 30 and so on, except between 1-D models.'),
  boreholes: z.string().min(1).optional().describe('A table of boreholes, to draw on the sections.'),
  horizons: z.string().min(1).optional().describe('A table of horizons, to draw on the sections.'),
  overlayReachM: positive
    .optional()
    .describe("How far from a section a borehole or horizon may lie. The default is a tenth of the section's length."),
  depthsM: sliceDepths(MAX_SLICES),
  sections: z
    .union([line.transform((one) => [one]), z.array(line).max(MAX_SECTIONS)])
    .optional()
    .describe('Lines to cut a 3-D or gridded model along. By default they are chosen to show most.'),
};

/** Their labels in a step's fingerprint. No inversion depends on them. */
export const LOOK_INGREDIENTS = Object.keys(modelFigureFields).flatMap((key) => [`input:${key}`, `files:${key}`]);

export type ModelLook = z.output<z.ZodObject<typeof modelFigureFields>>;

export function checkLook({ size, logDepth, verticalExaggeration }: ModelLook): void {
  if (verticalExaggeration === undefined || (!size && !logDepth)) return;
  const other = size ? 'size, which sets it too' : 'logDepth, since a log axis has none';
  throw new PlanError(`verticalExaggeration cannot be given with ${other}.`, 'Leave one of them out.');
}

/** The look, with its range and palette as a colour scale. */
export function colouredLook(
  inversion: Inversion,
  look: ModelLook,
): ModelLook & ModelOptions & { colours: ContinuousScale } {
  const { range, palette } = look;
  const usual = scaleOfModel(inversion);
  const span = range ? ([Math.log10(range[0]), Math.log10(range[1])] as const) : usual.span;
  return { ...look, colours: { ...usual, span, palette } };
}
