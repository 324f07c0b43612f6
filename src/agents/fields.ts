/** Inputs and outputs that several agents share. */
import * as z from 'zod';
import { DEPTH_LIMITS } from '../mt/interpretation/resolved-region';
import { splitAtCommas } from '../plan/definition/description';
import { artifactSchema } from '../plan/definition/schema';
import type { InReport, FactsIn } from '../report/run/facts';

export const sites = artifactSchema('survey').describe('A survey from an earlier step.');
export const deck = artifactSchema('deck').describe("A solver's input files.");
export const inversion = artifactSchema('inversion').describe('A model with its fit to the data.');
export const posterior = artifactSchema('posterior').describe('The layered earths that were sampled at each station.');
export const horizon = artifactSchema('horizon');

const periods = z
  .tuple([z.number().positive(), z.number().positive()])
  .refine(([shortest, longest]) => shortest <= longest, 'the shorter period comes first');

export const periodRange = periods.optional().describe('The shortest and longest period to use, in seconds.');

export const strike = z.number().min(-360).max(360).optional();

export const latitudeAndLongitude = z.tuple([z.number().min(-90).max(90), z.number().min(-180).max(360)]);

/** YAML reads a name such as 150 as a number. */
const stationName = z.union([z.string().min(1), z.number().transform(String)]);

export const lineEnd = z
  .union([stationName, latitudeAndLongitude], { error: "expected a station's name, or [latitude, longitude]" })
  .describe("A station's name, or [latitude, longitude].");

export function sliceDepths(maxSlices: number) {
  return z
    .array(z.number().nonnegative())
    .min(1)
    .max(maxSlices)
    .optional()
    .describe('Of the slices, below the ground. The default is up to six, within what the data see.');
}

export const figurePaths = z.array(z.string()).optional();

export const count = z.int().nonnegative();

const commaSeparated = z.string().meta({ commaSeparated: true });

function itemsOf(value: string | string[]): string[] {
  return typeof value === 'string' ? splitAtCommas(value) : value;
}

/** A list, which may also be written `a,b`. */
export function listOf<const Choice extends string>(choices: readonly [Choice, ...Choice[]]) {
  const list = z.array(z.enum(choices));
  return z.union([list, commaSeparated]).transform(itemsOf).pipe(list.min(1));
}

/** A list of any words, which may also be written `a,b`. */
export function listMatching(word: z.ZodString) {
  return z
    .union([z.array(word), commaSeparated])
    .transform(itemsOf)
    .pipe(z.array(word).min(1));
}

export const targetRms = z.number().positive().default(1).describe('The misfit to aim for.');

export const depthLimitedBy = z
  .enum(DEPTH_LIMITS)
  .describe("What sets the depth of investigation: the data, a transmitter's far field, or the survey's length.");

const modeFloors = z.object({ rho: z.number(), phaseDeg: z.number() }).optional();

export const dataUsed = z
  .object({
    nStations: count,
    periodsS: z.tuple([z.number(), z.number()]),
    modes: z.array(z.string()),
    errorFloors: z
      .object({ te: modeFloors, tm: modeFloors, impedance: z.number().optional(), tipper: z.number().optional() })
      .optional(),
  })
  .describe('The stations, the shortest and longest period, the modes and the error floors that were used.');

export const startingResistivity = z
  .number()
  .positive()
  .optional()
  .describe("Of the starting half-space, in ohm·m. The default is the data's median.");

/** The keys of a row's schema, as a table's columns. */
export function columnsOf<Shape extends z.ZodRawShape>(row: z.ZodObject<Shape>): (keyof Shape & string)[] {
  return Object.keys(row.shape);
}

/** An EPSG code, or a UTM zone such as 33N. */
export const crs = z.union([z.int().positive(), z.string().min(1)]).optional();

export const stationOrder = z.array(z.string()).describe("From the left of the model's section to its right.");

/** An agent's `inReport`, which may tell only the facts that its output holds. */
export type ReportOf<Output extends z.ZodType> = InReport<FactsIn<z.output<Output>>>;
