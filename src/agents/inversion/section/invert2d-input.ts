import * as z from 'zod';
import { LINE_MODES } from '../../../mt/section/data/line-data';
import { lineInput, topography } from '../../decks/line-deck';
import { inversion, listMatching, listOf } from '../../fields';
import { skipAbsentStations } from '../../processing/absent-stations';
import { knownFields } from '../known-ground';
import { temFolder } from '../../sources/tem';
import { earth, metres, pointsLeftToRight, regions, resistivity } from './earth-input';
import { shiftFactors } from './measured-shifts';
import { threads } from './threads';

const knownModel = z.union([earth, inversion]);

export const USUAL_PRIOR_WEIGHT = 0.001;

export const invert2dInput = lineInput.extend({
  modes: listOf(LINE_MODES)
    .default(['te', 'tm', 'tipper'])
    .describe('The data to invert, where stations have them. The default is all three.'),
  errorFloorRho: z.number().positive().max(1).default(0.04).describe('A fraction of the resistivity: 0.04 is 4 %.'),
  errorFloorPhaseDeg: z.number().positive().default(1.15).describe('1.15° goes with 4 % in resistivity.'),
  errorFloorTipper: z.number().positive().default(0.02),
  freeStatics: z.boolean().default(true).describe('Find a static shift for each station and mode, with the model.'),
  shiftFactors,
  tem: temFolder,
  skipAbsentStations,
  allowances: z
    .boolean()
    .default(true)
    .describe(
      'Trust data less where they are not 2-D, or QC suspects them. The RMS is to the stated errors all the same.',
    ),
  robust: z.boolean().default(true).describe('Give outliers less weight.'),

  horizontalWeight: z
    .number()
    .min(0.01)
    .max(1000)
    .default(2)
    .describe('Horizontal over vertical smoothing. Raise it for layers.'),
  boundaries: z
    .enum(['sharp', 'smooth'])
    .default('sharp')
    .describe('sharp lets a few strong boundaries form; smooth spreads every change.'),
  resistivityRange: z
    .tuple([resistivity, resistivity])
    .refine(([least, greatest]) => least < greatest, 'the lower resistivity comes first')
    .default([0.1, 100_000])
    .describe('The bounds on the model, in ohm·m.'),
  startingModel: knownModel
    .optional()
    .describe('An earth or an earlier inversion to start from. The default is the prior.'),
  priorModel: knownModel
    .optional()
    .describe('An earth or an earlier inversion. Only departures from it count as roughness.'),
  priorWeight: z
    .number()
    .min(1e-6)
    .max(1000)
    .default(USUAL_PRIOR_WEIGHT)
    .describe('How hard each cell is drawn to the prior, or else to the half-space.'),
  fixed: regions.default([]).describe('Regions whose resistivity is held.'),
  ...knownFields,
  datumElevationM: metres
    .optional()
    .describe("Of z = 0 in earths and regions. By default their ground, or z = 0, has the stations' mean elevation."),
  firstStationYM: metres
    .optional()
    .describe(
      "The y of the first station in earths, regions and the sea's floor. By default y is 0 at the stations' centre.",
    ),

  topography: topography.default('auto'),
  sea: z
    .strictObject({
      levelM: metres.default(0).describe('Its elevation.'),
      resistivity: resistivity.default(0.3),
      floor: pointsLeftToRight.default([]).describe('[y, elevation] points beyond the end stations.'),
    })
    .optional()
    .describe('Water over all ground below its level. Stations there stand on the floor.'),
  cellsPerSpacing: z.int().min(2).max(20).default(2).describe('Model columns for each station spacing.'),
  firstLayerM: z.number().min(0.1).optional().describe('The default is a sixth of the least skin depth.'),
  layerGrowth: z.number().min(1.05).max(3).default(1.15).describe("Each layer's thickness over the one above."),
  maxDepthM: z
    .number()
    .positive()
    .max(1e6)
    .optional()
    .describe("Of the finely layered part. The default is half the line's length, or the greatest skin depth."),

  member: z
    .int()
    .min(1)
    .max(1_000_000)
    .optional()
    .describe('Makes this a member of an ensemble. The number seeds its prior model, its smoothing and its weights.'),
  strikeUncertainty: z
    .number()
    .min(0)
    .nullish()
    .describe("In degrees. An ensemble's members turn their data by up to this, but by no more than 10°."),
  testBodies: listMatching(z.string().regex(/^[CR][1-9]\d*$/, 'a body is named as in bodies.csv, such as C1 or R2'))
    .optional()
    .describe('For each of these bodies, such as C1, invert again without it, and say whether the data need it.'),

  maxIterations: z.int().min(1).max(200).default(30),
  deliverIteration: z.int().min(0).optional().describe('The default is the last.'),
  threads,
});

export type Invert2DInput = z.output<typeof invert2dInput>;
