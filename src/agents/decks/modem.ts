import * as z from 'zod';
import { planMesh } from '../../figures/meshes/plan-mesh';
import { terrainFigure } from '../../figures/meshes/terrain';
import { fileFrom, type Files } from '../../formats/solvers/files';
import type { ModemStation } from '../../formats/solvers/modem/data-blocks';
import { readModemData } from '../../formats/solvers/modem/reader';
import { readGround } from '../../formats/solvers/modem/run';
import { MODEM_FILES, modemNames, writeModEM } from '../../formats/solvers/modem/writer';
import { DataError } from '../../mt/data-error';
import { note } from '../../mt/finding';
import { dataUsedIn } from '../../mt/model/fit';
import { groundAtM, type Grid } from '../../mt/model/grid';
import { gridOf } from '../../mt/model/model';
import { significant } from '../../mt/numerics/rounding';
import { limitToPeriods } from '../../mt/survey/frequencies';
import type { Survey } from '../../mt/survey/station';
import { designArray, isClearOfEdges, type ArrayDesign } from '../../mt/volume/array-design';
import { modemMemoryBytes, type Mesh3D } from '../../mt/volume/mesh3d';
import { MIN_SEA_FLOOR_M } from '../../mt/volume/terrain/terrain';
import { count, periodRange, sites, startingResistivity, strike, targetRms, type ReportOf } from '../fields';
import { BaseAgent } from '../framework/base-agent';
import type { AgentContext } from '../framework/context';
import { WORKS } from '../framework/works';
import { planeWaveSurvey } from '../sources/plane-wave';
import { gridFields } from '../gis/elevation-file';
import { modem } from '../inversion/solvers/modem';
import { arrayFields, componentsOf, floorsOf, seaOf, topographyOf, water } from './array-fields';
import { checkReadBack, deckOutput, elevationsByName, saveDeck } from './deck';

const input = z.object({
  sites,
  periodRange,
  strike: strike.describe("The azimuth of the mesh's x axis. Data and positions turn with it. The default is north."),
  ...arrayFields,
  errorFloor: z.number().positive().max(1).default(0.05).describe('A fraction of √|Zxy Zyx|: 0.05 is 5 %.'),
  errorFloorTipper: z.number().positive().default(0.03),
  topography: z
    .union([z.boolean(), z.string().min(1)])
    .optional()
    .describe(
      "true follows the stations' elevations, as the default does where the relief matters. Or name an elevation grid: GeoTIFF or ESRI ASCII.",
    ),
  ...gridFields,
  sea: z
    .union([z.boolean(), water])
    .optional()
    .describe(
      'Water over all ground below its level. By default there is one if topography is set, or with stations 30 m below 0.',
    ),
  cellSizeM: z.number().positive().optional().describe('Under the stations. The default is half their spacing.'),
  firstLayerM: z
    .number()
    .positive()
    .optional()
    .describe(
      'Under the stations. The default is a twentieth of the least skin depth, or more to keep relief to 40 layers.',
    ),
  layerGrowth: z.number().min(1.05).max(3).default(1.25),
  paddingGrowth: z.number().min(1.1).max(4).default(1.5),
  smoothing: z.number().min(0).max(0.9).default(0.3).describe('Of the model covariance.'),
  startingResistivity,
  maxIterations: z.int().min(1).max(999).default(100),
  targetRms,
});

const output = deckOutput.extend({
  nx: count,
  ny: count,
  nz: count,
  cellSizeM: z.number(),
  topElevationM: z.number().nullable().describe('Of z = 0. A flat mesh lies at the mean of the stations.'),
  memoryMb: z.number().describe('What the serial solver will need, roughly.'),
});

type Input = z.output<typeof input>;

/** The weight of the model's smoothness at the start. ModEM lowers it whenever the misfit stalls. */
const INITIAL_DAMPING = 10;

/** The model file of a larger mesh would pass what one string can hold. */
const MAX_CELLS = 20e6;

function checkedShape({ xWidthsM, yWidthsM, heightsM }: Mesh3D): { nx: number; ny: number; nz: number } {
  const nCells = xWidthsM.length * yWidthsM.length * heightsM.length;
  if (nCells > MAX_CELLS) {
    throw new DataError(
      `The mesh would have ${nCells} cells; the limit is ${MAX_CELLS}.`,
      'Raise cellSizeM or layerGrowth.',
    );
  }
  return { nx: xWidthsM.length, ny: yWidthsM.length, nz: heightsM.length };
}

/** The files round lengths to this. */
const ROUNDING_M = 1e-3;

/** Checks the files as the solver will read them, and gives the ground as it was written. */
function readBack(files: Files, { array, cellM }: ArrayDesign): Grid {
  const { data, stations } = readModemData(fileFrom(files, MODEM_FILES.data));
  const grid = gridOf(readGround(files, MODEM_FILES.model));
  const isInsideCell = ({ xM, yM }: ModemStation) =>
    isClearOfEdges(xM, grid.xEdgesM, cellM) && isClearOfEdges(yM, grid.yEdgesM, cellM);
  const isOnGround = ({ xM, yM, zM }: ModemStation) => Math.abs(zM - groundAtM(grid, xM, yM)) < ROUNDING_M;
  checkReadBack('every datum is there', data.length === array.data.length && stations.length === array.stations.length);
  checkReadBack('each station is inside a cell', stations.every(isInsideCell));
  checkReadBack('each station is on the ground', stations.every(isOnGround));
  return grid;
}

/** A sea that is asked for needs a floor. One that is not must not drown a shore whose elevations are a little off. */
async function groundOf(options: Input, survey: Survey, context: AgentContext) {
  const topography = await topographyOf(options, survey, context);
  if (topography !== undefined) return { topography, sea: seaOf(options.sea ?? true) };
  if (options.sea) return { topography: true, sea: seaOf(options.sea) };
  const isMarine = survey.some(({ elevation }) => elevation !== null && elevation < -MIN_SEA_FLOOR_M);
  return { topography, sea: seaOf(options.sea ?? isMarine) };
}

export class ModEMAgent extends BaseAgent<typeof input, typeof output> {
  override readonly name = 'ModEMAgent';
  override readonly description =
    'Writes the data, model, covariance and control files for ModEM in 3-D, with topography and sea.';
  override readonly fileInputs = { topography: 'grid' } as const;
  override readonly wiring = {
    step: 'modem',
    requires: { sites: 'survey' },
    produces: { deck: 'deck', modem_deck: 'deck' },
  };
  override readonly inReport: ReportOf<typeof output> = {
    topic: 'inputs',
    title: 'Data and mesh for ModEM',
    tells: ['dataUsed'],
  };
  readonly input = input;
  readonly output = output;

  async run(options: Input, context: AgentContext) {
    const measured = await context.readSurvey(options.sites);
    const survey = limitToPeriods(await planeWaveSurvey(measured, context), options.periodRange);
    const rotationDeg = Number((options.strike ?? 0).toFixed(2));
    const ground = await groundOf(options, survey, context);
    const design = designArray(survey, { ...options, ...ground, rotationDeg, components: componentsOf(options) });
    const { array, mesh, terrain, placement, cellM, startingResistivity, findings } = design;
    const { nx, ny, nz } = checkedShape(mesh);
    const control = { ...options, root: 'ModEM', lambda: INITIAL_DAMPING };
    const files = writeModEM({ ...options, ...design, control });
    const model = readBack(files, design);

    const caption = `The ModEM mesh from above, with x at ${rotationDeg}° east of north.`;
    context.saveFigure(planMesh(caption, model, array.stations));
    if (terrain) context.saveFigure(terrainFigure(mesh, terrain, array.stations));
    context.cite(
      "The deck is for ModEM (Egbert and Kelbert 2012, GJI 189, 251; Kelbert et al. 2014, Computers & Geosciences 66, 40), in a transverse Mercator projection about the survey's centre.",
      WORKS.egbert2012,
      WORKS.kelbert2014,
    );
    context.report(...findings);
    if (options.sea && !terrain?.sea)
      context.report(note('no_sea', 'The model has no sea, since none of its ground is below sea level.'));
    const { stations } = array;
    const volume = { elevationsM: elevationsByName(stations) };
    const saved = await saveDeck(context, { solver: modem, files, stations, codes: modemNames(array), volume });

    const nStations = stations.length;
    const nFrequencies = new Set(array.data.map(({ frequency }) => frequency)).size;
    // A real and an imaginary part each.
    const nData = 2 * array.data.length;
    const memoryMb = significant(modemMemoryBytes(mesh, nFrequencies) / 1e6, 2);
    const counts = {
      nStations,
      nFrequencies,
      nData,
      nParameters: model.values.filter(Number.isFinite).length,
      nx,
      ny,
      nz,
    };
    return {
      summary: `Wrote a ModEM deck: ${nData} data at ${nStations} stations and ${nFrequencies} periods, on ${nx} × ${ny} × ${nz} cells; the solver needs about ${memoryMb} MB.`,
      data: {
        ...saved,
        ...counts,
        dataUsed: dataUsedIn(array.data, floorsOf(array.data, options)),
        startingResistivity,
        cellSizeM: cellM,
        topElevationM: placement.topElevationM,
        memoryMb,
      },
    };
  }
}
