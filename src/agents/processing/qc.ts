import * as z from 'zod';
import { qualityMaps } from '../../figures/areal/quality';
import { confidenceChart } from '../../figures/charts/survey-charts';
import { checkedCurves, diagonalCurves } from '../../figures/curves/station-curves';
import { tipperCurves } from '../../figures/curves/tipper-curves';
import { areaOf } from '../../figures/maps/survey-area';
import { confidenceSection, flagGrid } from '../../figures/pseudosections/quality';
import { readMasks } from '../../formats/tables/masks/masks';
import { safeFileNames } from '../../formats/text/safe-names';
import { DataError } from '../../mt/data-error';
import { note, doubt, asWarning, type Finding } from '../../mt/finding';
import { checkStations, MASKED_BY_DEFAULT, type CheckedStation } from '../../mt/quality/check';
import { FLAG_REASONS, type FlagReason } from '../../mt/quality/flag';
import { DEFAULT_MAX_RELATIVE_ERROR } from '../../mt/quality/large-errors';
import { CONFIDENCE_METHODS } from '../../mt/quality/scores/confidence';
import { alongProfile } from '../../mt/quality/station-pairs';
import {
  confidenceRows,
  countMasked,
  evidenceRows,
  flaggedStationNames,
  flagRows,
  keptStations,
  qualityRow,
  stationsByFinding,
  undecidedSuspects,
  withConfidence,
  type ScoredStation,
} from '../../mt/quality/survey-check';
import type { MaskRule } from '../../mt/quality/user-masks';
import {
  COMPONENTS,
  DIAGONALS,
  hasComponent,
  hasData,
  hasTipper,
  type Station,
  type Survey,
} from '../../mt/survey/station';
import { columnsOf, count, figurePaths, listOf, periodRange, sites, type ReportOf } from '../fields';
import { limitToPeriods } from '../../mt/survey/frequencies';
import { BaseAgent } from '../framework/base-agent';
import type { AgentContext } from '../framework/context';
import { WORKS } from '../framework/works';
import { readForStations, skipAbsentStations } from './absent-stations';

const REASONS = Object.keys(FLAG_REASONS) as [FlagReason, ...FlagReason[]];

const input = z.object({
  sites,
  periodRange,
  method: z.enum(CONFIDENCE_METHODS).default('composite').describe('What the confidence is based on.'),
  outlierThreshold: z
    .number()
    .min(2)
    .default(4)
    .describe('In standard deviations from the curve through the neighbours.'),
  maxRelativeError: z
    .number()
    .positive()
    .optional()
    .describe(
      `Values with a larger relative error are flagged. Without it, those over ${DEFAULT_MAX_RELATIVE_ERROR} that lie off the curve are.`,
    ),
  minFracOk: z.number().min(0).max(1).default(0.6).describe('A station that keeps less of its values is flagged.'),
  minSnrMed: z.number().nonnegative().default(2).describe('A station with a lower median |Z| over error is flagged.'),
  maxSkewMed: z
    .number()
    .nonnegative()
    .default(6)
    .describe('A station with a higher median phase-tensor skew, in degrees, is flagged.'),
  source: z
    .enum(['auto', 'natural', 'controlled'])
    .default('auto')
    .describe("Whether to look for a transmitter's near field. auto does for Zonge CSAMT and one-component data."),
  reversedPolarity: z
    .enum(['auto', 'mask', 'flip'])
    .default('auto')
    .describe(
      'flip takes the electric dipole to be the reversed sensor. auto flips one-component data and masks tensors.',
    ),
  mask: listOf(REASONS)
    .optional()
    .describe(`The reasons that mask a value. The default is ${MASKED_BY_DEFAULT.join(', ')}.`),
  masks: z
    .string()
    .min(1)
    .optional()
    .describe(
      'A table of values to mask or keep: station (or a glob), frequency or period (or their _min and _max), component, action.',
    ),
  skipAbsentStations,
  curves: listOf(['diagonals', 'tipper']).optional().describe('What to plot for each station besides xy and yx.'),
});

const stationRow = z.object({
  station: z.string(),
  nValues: count,
  fracOk: z.number(),
  snrMed: z.number().nullable(),
  skewMed: z.number().nullable(),
  confidence: z.number().nullable(),
  flags: z.string(),
});

const flagRow = z.object({
  station: z.string(),
  frequency: z.number().nullable(),
  component: z.enum(COMPONENTS).nullable(),
  reason: z.enum(REASONS),
});

const output = z.object({
  cleanSites: sites.describe('The survey with flagged values masked, less the stations that have none left.'),
  wholeSites: sites.describe('As cleanSites, but also outside periodRange. Static shift is estimated from it.'),
  qcTable: z.array(stationRow),
  flags: z
    .array(flagRow)
    .describe("In the files' own axes. No frequency means the whole station, and no component means all."),
  flaggedStations: z.array(z.string()).describe('Stations flagged as a whole.'),
  nMasked: count,
  figurePaths,
});

type Input = z.output<typeof input>;

async function checkSurvey(options: Input, context: AgentContext): Promise<ScoredStation[]> {
  const survey = await context.readSurvey(options.sites);
  const masks = await context.inputText('masks');
  const rules = masks ? readForStations(readMasks, masks, survey, options, context) : new Map<Station, MaskRule[]>();
  const settings = { ...options, mask: options.mask ?? MASKED_BY_DEFAULT };
  const checked: CheckedStation[] = [];
  for (const station of checkStations(survey, rules, settings)) {
    checked.push(station);
    context.progress({ done: checked.length, total: survey.length, message: 'checking stations' });
  }
  return withConfidence(checked, options.method);
}

const FLIP_FIX = 'If it was the dipoles that lay the wrong way round, --set qc.reversedPolarity=flip keeps these data.';

/** One for each kind of flag that concerns whole stations or bands. */
function findingsOn(stations: readonly ScoredStation[]): Finding[] {
  const findings: Finding[] = [];
  const turnedBack = stations.filter(({ flipped }) => flipped).map(({ name }) => name);
  for (const [reason, names] of stationsByFinding(stations)) {
    const mayBeFlipped = reason === 'reversed_polarity' && [...names].some((name) => !turnedBack.includes(name));
    const fix = mayBeFlipped ? FLIP_FIX : undefined;
    findings.push(note(reason, `${reason} (${FLAG_REASONS[reason]}): {stations}.`, { stations: [...names], fix }));
  }
  const modelled = stations.filter(({ clean }) => clean.nearFieldHz).map(({ name }) => name);
  if (modelled.length > 0) {
    const text = 'The near field and the transition zone are kept, to be modelled with the transmitter: {stations}.';
    findings.push(note('near_field_kept', text, { stations: modelled }));
  }
  if (turnedBack.length > 0)
    findings.push(note('polarity_turned', 'Polarity turned back: {stations}.', { stations: turnedBack }));
  const emptied = stations.filter(({ clean }) => !hasData(clean)).map(({ name }) => name);
  if (emptied.length > 0)
    findings.push(note('stations_emptied', 'Left out, with no value kept: {stations}.', { stations: emptied }));
  return findings;
}

/** Asks a person to decide on the suspect values, if there are any, and says how. */
function requestForReview(stations: readonly ScoredStation[], mask: readonly FlagReason[]): Finding[] {
  const suspects = undecidedSuspects(stations);
  if (suspects.length === 0) return [];
  const reasons = [...new Set(suspects.map(({ reason }) => reason))];
  return [
    doubt('suspects_kept', 'Kept {nSuspects} suspect values ({reasons}).', {
      nSuspects: suspects.length,
      reasons,
      mask: [...mask, ...reasons].join(','),
      fix: 'Look at the curves and evidence.csv, then mask or keep them in qc.masks, or mask all with --set qc.mask={mask}.',
    }),
  ];
}

function saveCurves(
  context: AgentContext,
  station: ScoredStation,
  fileName: string,
  extra: Input['curves'] = [],
): void {
  const { name, raw } = station;
  if (extra.includes('diagonals') && DIAGONALS.some((element) => hasComponent(raw, element))) {
    context.saveFigure(diagonalCurves(`diagonals/${fileName}`, station), name);
  }
  if (extra.includes('tipper') && hasTipper(raw)) {
    context.saveFigure(tipperCurves(`tipper/${fileName}`, station), name);
  }
  // The report links a station's name to its last figure.
  context.saveFigure(checkedCurves(`curves/${fileName}`, station), name);
}

function saveFigures(context: AgentContext, stations: readonly ScoredStation[], { curves }: Input): void {
  const ordered = alongProfile(stations, ({ raw }) => raw);
  const area = areaOf(ordered.map(({ raw }) => raw));
  const overviews = area
    ? qualityMaps(ordered, area)
    : [flagGrid(ordered), confidenceSection(ordered), confidenceChart(ordered)];
  for (const figure of overviews) context.saveFigure(figure);
  const fileNames = safeFileNames(ordered.map(({ name }) => name));
  for (const [i, station] of ordered.entries()) saveCurves(context, station, fileNames[i]!, curves);
}

/** Gives the two tables that are also the step's data. */
function saveTables(context: AgentContext, stations: readonly ScoredStation[]) {
  const qcTable = stations.map(qualityRow);
  const flags = stations.flatMap(flagRows);
  const caption =
    'Quality by station: the share of values kept, median signal-to-noise ratio, median skew in degrees, and the flags.';
  context.saveTable('stations', columnsOf(stationRow), qcTable, caption);
  context.saveTable('flags', columnsOf(flagRow), flags);
  context.saveTable('evidence', [...columnsOf(flagRow), 'outcome', 'evidence'], stations.flatMap(evidenceRows));
  context.saveTable('confidence', ['station', 'frequency', 'confidence'], stations.flatMap(confidenceRows));
  return { qcTable, flags };
}

export class DataQCAgent extends BaseAgent<typeof input, typeof output> {
  override readonly name = 'DataQCAgent';
  override readonly description = 'Flags bad values and stations, and masks them.';
  override readonly fileInputs = { masks: 'table' } as const;
  override readonly wiring = {
    step: 'qc',
    requires: { sites: 'survey' },
    produces: { survey: 'cleanSites', checked: 'cleanSites', whole: 'wholeSites', qc_table: 'qcTable' },
  };
  override readonly inReport: ReportOf<typeof output> = { topic: 'data', title: 'Quality control', tells: ['quality'] };
  readonly input = input;
  readonly output = output;

  override foreseeSurvey(given: Record<string, unknown>, survey: Survey | undefined) {
    return survey && limitToPeriods(survey, periodRange.parse(given.periodRange));
  }

  async run(options: Input, context: AgentContext) {
    const stations = await checkSurvey(options, context);
    const findings = findingsOn(stations);
    const kept = keptStations(stations);
    if (kept.length === 0) {
      throw new DataError(
        `QC masked every value. ${findings.map(asWarning).join(' ')}`,
        'Set qc.mask to fewer reasons, or qc.reversedPolarity to flip.',
      );
    }

    saveFigures(context, stations, options);
    const { qcTable, flags } = saveTables(context, stations);
    context.cite(
      `Outliers lie over ${options.outlierThreshold} standard deviations from a local quadratic through neighbouring frequencies, and are set aside one by one (after Rosner 1983, Technometrics 25, 165).`,
      WORKS.rosner1983,
    );
    context.cite(
      'Resistivity and phase are compared, and steps in a curve are judged, by the relations of Weidelt (1972, Z. Geophys. 38, 257); the near field is recognised as in Zonge and Hughes (1991, Electromagnetic Methods in Applied Geophysics 2, 713).',
      WORKS.weidelt1972,
      WORKS.zonge1991,
    );

    const flaggedStations = flaggedStationNames(stations);
    context.report(...findings, ...requestForReview(stations, options.mask ?? MASKED_BY_DEFAULT));
    const { nValues, nMasked } = countMasked(stations);
    const percent = ((100 * nMasked) / nValues).toFixed(1);
    const whole = options.periodRange && (await checkSurvey({ ...options, periodRange: undefined }, context));
    const cleanSites = await context.saveSurvey(kept);
    const wholeSites = whole ? await context.saveSurvey(keptStations(whole)) : cleanSites;
    return {
      summary: `Masked ${nMasked} of ${nValues} values (${percent} %); ${flaggedStations.length} of ${stations.length} stations flagged.`,
      data: { cleanSites, wholeSites, qcTable, flags, flaggedStations, nMasked },
      needsReview: flaggedStations.length > 0,
    };
  }
}
