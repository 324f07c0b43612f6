import * as z from 'zod';
import { arrayFields, water } from '../../decks/array-fields';
import { inversion, periodRange, sites, startingResistivity, strike, targetRms } from '../../fields';
import { gridFields } from '../../gis/elevation-file';
import { knownFields } from '../known-ground';
import { invert2dInput } from '../section/invert2d-input';
import { latitudeAndLongitude } from '../section/earth-input';
import { buriedEarth, prisms } from './earth-input';
import { temFolder } from '../../sources/tem';

const modemFiles = z.union([z.string().min(1), z.array(z.string().min(1)).min(1)]);

const knownModel = z.union([buriedEarth, inversion, modemFiles]);

const { robust, boundaries, resistivityRange, deliverIteration, member, testBodies, threads } = invert2dInput.shape;

export const USUAL_PRIOR_WEIGHT = 0.02;

export const invert3dInput = z.object({
  sites,
  periodRange,
  ...arrayFields,
  errorFloor: z.number().positive().max(1).default(0.02).describe('A fraction of √|Zxy Zyx|: 0.02 is 2 %.'),
  errorFloorTipper: z.number().positive().default(0.015),
  freeDistortion: z.boolean().default(true).describe('Find a real 2 × 2 matrix at each station, with the model.'),
  tem: temFolder,
  allowances: z
    .boolean()
    .default(true)
    .describe('Trust data less where QC suspects them. The RMS is to the stated errors all the same.'),
  robust,

  horizontalWeight: z
    .number()
    .min(0.01)
    .max(1000)
    .default(0.6)
    .describe('Horizontal over vertical smoothing. Raise it for layers.'),
  boundaries,
  resistivityRange,
  startingResistivity,
  startingModel: knownModel
    .optional()
    .describe("An earth, an earlier inversion, or the paths of a ModEM model's files. The default is the prior."),
  priorModel: knownModel.optional().describe('The same. Only departures from it count as roughness.'),
  priorWeight: z
    .number()
    .min(1e-4)
    .max(1000)
    .default(USUAL_PRIOR_WEIGHT)
    .describe('How hard the model is drawn to the prior, or else to the half-space.'),
  fixed: prisms.default([]).describe('Upright prisms whose resistivity is held. Depths are below the ground.'),
  ...knownFields,
  origin: latitudeAndLongitude
    .optional()
    .describe(
      "The latitude and longitude of north = east = 0 in earths and regions. The default is the stations' centre.",
    ),

  topography: z
    .union([z.boolean(), z.string().min(1)])
    .optional()
    .describe(
      "The default follows the stations' elevations if each has one. Or name an elevation grid: GeoTIFF or ESRI ASCII.",
    ),
  ...gridFields,
  sea: z
    .union([z.boolean(), water])
    .optional()
    .describe(
      'Water over all ground below its level. By default there is one with a grid, or with stations 30 m below 0.',
    ),
  strike: strike.describe("The azimuth of the mesh's x axis. The default is north, unless another saves many cells."),
  cellsPerSpacing: z.number().min(1).max(20).default(3).describe('Columns for each station spacing.'),
  cellSizeM: z.number().positive().optional().describe('Under the stations, in place of cellsPerSpacing.'),
  firstLayerM: z.number().min(0.1).optional().describe('The default is a twelfth of the least skin depth.'),
  layerGrowth: z.number().min(1.05).max(3).default(1.2).describe("Each layer's thickness over the one above."),
  paddingGrowth: z.number().min(1.1).max(4).default(1.5),

  targetRms,
  maxIterations: z
    .int()
    .min(0)
    .max(200)
    .default(30)
    .describe('0 gives the response and the misfit of the starting model.'),
  deliverIteration,
  member,
  testBodies,
  threads,
});

export type Invert3DInput = z.output<typeof invert3dInput>;
