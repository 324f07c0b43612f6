import * as z from 'zod';
import { lengthText } from '../../figures/drawing/axes';
import { stationMap } from '../../figures/maps/station-map';
import { soundingSections } from '../../figures/pseudosections/soundings';
import { selectStations } from '../../formats/stations/selection';
import { skippedFinding, readStations, withSurveyChecked, type LoadedSurvey } from '../../formats/stations/survey';
import { counted } from '../../formats/text/messages';
import { inProfileOrder, layoutOf } from '../../mt/geometry/layout';
import { findingsOnSites, mergeSites, sitesIn } from '../../mt/merging/survey';
import { significant } from '../../mt/numerics/rounding';
import { surveyContents } from '../../mt/quality/scores/completeness';
import { hasImpedance, type Survey } from '../../mt/survey/station';
import { PlanError } from '../../plan/plan-error';
import { columnsOf, count, figurePaths, sites, type ReportOf } from '../fields';
import { BaseAgent } from '../framework/base-agent';
import type { AgentContext } from '../framework/context';
import { WORKS } from '../framework/works';
import { addTransmitters, estimateRow, transmitter } from '../sources/transmitter';
import { merge, saveSites } from './merged-sites';
import { lineInputs, lineRow, listLines, takeLine } from './survey-lines';

const pattern = z.union([z.string(), z.number()]);
const patterns = z.union([pattern, z.array(pattern)]).optional();

const input = z.object({
  path: z
    .union([z.string().min(1), z.array(z.string().min(1)).min(1)])
    .optional()
    .describe('A file, a folder, a glob, or a list of them.'),
  sites: sites.optional().describe('A survey that is already loaded, in place of path.'),
  include: patterns.describe('Only these stations or files: names or globs.'),
  exclude: patterns.describe('Not these stations or files: names or globs.'),
  sideFiles: z
    .array(z.string())
    .optional()
    .describe('The names of files in the folder that other steps read, and that need no mention.'),
  coordinates: z.string().min(1).optional().describe('A table of station positions.'),
  matchBy: z.enum(['name', 'order']).default('name').describe("How the table's rows find their stations."),
  utmZone: z
    .union([z.string(), z.int()])
    .optional()
    .describe('For eastings and northings: a zone such as 49N, or an EPSG code.'),
  zongeZUp: z.boolean().default(false).describe('Zonge files have z up, and so y to the left of x.'),
  signConvention: z
    .enum(['+', '-'])
    .default('+')
    .describe('The sign in exp(±iωt) of files that state none, or a + that their phases do not bear out.'),
  trustPlaces: z.boolean().optional().describe('Use positions and elevations that look mistyped.'),
  merge,
  transmitter,
  ...lineInputs,
});

const qualityRow = z.object({
  station: z.string(),
  hasZ: z.boolean(),
  hasTipper: z.boolean(),
  hasCoords: z.boolean(),
  nFreq: count,
  tMinS: z.number(),
  tMaxS: z.number(),
  snrProxy: z.number().nullable(),
  qcScore: z.number(),
});

const output = z.object({
  sites: sites.describe('The stations that were read.'),
  stationNames: z.array(z.string()),
  nStations: count,
  qualityTable: z
    .array(qualityRow)
    .describe('What each station holds. qcScore measures completeness, not correctness.'),
  summaryStats: z.object({
    nStations: count,
    nWithZ: count,
    nWithCoords: count,
    nWithTipper: count,
    meanQcScore: z.number(),
    minQcScore: z.number(),
    medianNFreq: z.number(),
    globalTMinS: z.number(),
    globalTMaxS: z.number(),
  }),
  skipped: z
    .array(z.object({ file: z.string(), error: z.string(), hint: z.string() }))
    .describe('Data files that could not be read.'),
  lines: z.array(lineRow).optional().describe('The separate lines that the stations lie on, if there are any.'),
  transmitterDistancesM: z
    .array(z.number())
    .optional()
    .describe('From the nearest CSAMT station and from the furthest.'),
  transmitterEstimates: z
    .array(estimateRow)
    .optional()
    .describe('For each CSAMT line whose wire is not given: its distance by the near field, with a 90 % range.'),
  figurePaths,
});

type Input = z.output<typeof input>;

async function load(options: Input, context: AgentContext): Promise<LoadedSurvey> {
  const hasPath = options.path !== undefined;
  const hasSites = options.sites !== undefined;
  if (hasPath === hasSites) {
    throw new PlanError('MTLoaderAgent needs either path or sites.', 'Give the folder of field files as path.');
  }
  const files = context.inputFiles('path').filter(({ name }) => !options.sideFiles?.includes(name));
  const source = options.sites ? { stations: await context.readSurvey(options.sites) } : files;
  return readStations(source, {
    ...options,
    selection: selectStations(options.include, options.exclude),
    coordinates: context.inputFiles('coordinates')[0],
    onProgress: (done, total) => context.progress({ done, total, message: 'reading files' }),
  });
}

export class MTLoaderAgent extends BaseAgent<typeof input, typeof output> {
  override readonly name = 'MTLoaderAgent';
  override readonly description = 'Reads EDI, EMTF XML, J, Z, Zonge AVG, ModEM data and tables into one survey.';
  override readonly fileInputs = { path: 'survey', coordinates: 'table' } as const;
  override readonly wiring = { step: 'load', produces: { survey: 'sites', loaded: 'sites' } };
  override readonly inReport: ReportOf<typeof output> = { topic: 'data', title: 'The survey', tells: ['survey'] };
  readonly input = input;
  readonly output = output;

  override async foreseeSurvey(given: Record<string, unknown>, survey: Survey | undefined, context: AgentContext) {
    const options = input.parse(given);
    if (options.path === undefined) return survey;
    const { stations } = mergeSites((await load(options, context)).stations, options.merge);
    return takeLine(stations, options, context)?.stations ?? stations;
  }

  async run(options: Input, context: AgentContext) {
    const read = await load(options, context);
    const merged = mergeSites(read.stations, options.merge);
    const line = takeLine(merged.stations, options, context);
    const {
      stations: taken,
      skipped,
      findings,
    } = withSurveyChecked({
      ...read,
      stations: line?.stations ?? merged.stations,
    });
    context.report(...skipped.map(skippedFinding), ...findings);
    const sites = sitesIn(taken, merged.sites);
    context.report(...findingsOnSites(sites));
    const { stations, estimates, distancesM } = await addTransmitters(taken, options.transmitter, context);
    const { byStation: qualityTable, overall: summaryStats } = surveyContents(stations);

    const layout = layoutOf(stations);
    if (layout.placed.length > 0) context.saveFigure(stationMap(layout));
    const lines = line ? [] : listLines(layout, context);
    if (stations.some(hasImpedance)) {
      const caption = "The data as read, in each file's own axes.";
      context.saveFigure(soundingSections('pseudosection', caption, inProfileOrder(stations)));
    }
    saveSites(context, sites);
    const qualityCaption = 'What each station holds. A complete station need not be a correct one.';
    context.saveTable('quality', columnsOf(qualityRow), qualityTable, qualityCaption);
    context.saveTable('stations', ['name', 'id', 'file', 'latitude', 'longitude', 'elevation'], stations);
    context.cite(
      'Impedances are in mV/km/nT with time dependence exp(+iωt), x north, y east and z down; apparent resistivity is 0.2 |Z|² / f (Cagniard 1953, Geophysics 18, 605).',
      WORKS.cagniard1953,
    );

    const { globalTMinS, globalTMaxS, nWithTipper } = summaryStats;
    const band = `periods ${significant(globalTMinS, 3)} to ${significant(globalTMaxS, 3)} s`;
    const unreadable = skipped.length > 0 ? `; skipped ${counted(skipped.length, 'unreadable file')}` : '';
    const loaded = `Loaded ${stations.length} stations, ${band}, ${nWithTipper} with a tipper${unreadable}.`;
    const ofTransmitter = distancesM
      ? ` The transmitter is ${[...new Set(distancesM.map((one) => lengthText(one)))].join(' to ')} away.`
      : '';
    const separateLines = lines.length > 1 ? ` The survey has ${lines.length} separate lines.` : '';
    return {
      summary: (line ? `${loaded} ${line.description}` : loaded + separateLines) + ofTransmitter,
      data: {
        sites: await context.saveSurvey(stations),
        stationNames: stations.map(({ name }) => name),
        nStations: stations.length,
        qualityTable,
        summaryStats,
        skipped,
        lines,
        ...(distancesM && { transmitterDistancesM: distancesM }),
        ...(estimates.length > 0 && { transmitterEstimates: estimates }),
      },
    };
  }
}
