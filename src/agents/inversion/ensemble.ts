import * as z from 'zod';
import { lengthText } from '../../figures/drawing/axes';
import { ensembleSections, ensembleSlices } from '../../figures/models/ensemble-sections';
import { writeModelCsv } from '../../formats/gis/model-export';
import { DataError } from '../../mt/data-error';
import { combineMembers, INDEX_LIMIT, type Ensemble } from '../../mt/ensemble/combine';
import { asMembers, memberFits, type EnsembleMember, type MemberFit } from '../../mt/ensemble/members';
import { rangesOf, type Ranges } from '../../mt/ensemble/ranges';
import { note, doubt, listed } from '../../mt/finding';
import { groundElevationAt } from '../../mt/interpretation/columns';
import { resolvedBox } from '../../mt/interpretation/resolved-region';
import { weighedCells, weighedMedian } from '../../mt/interpretation/weighed-cells';
import { dataUsedBy, isAcceptableMisfit } from '../../mt/model/fit';
import type { Inversion } from '../../mt/model/inversion';
import { rounded, significant } from '../../mt/numerics/rounding';
import { median } from '../../mt/numerics/statistics';
import { namesOf } from '../../mt/survey/station';
import { modelLayout } from '../../mt/model/model-survey';
import { bestDepthsM } from '../../mt/views/best-views';
import { placeOverlays } from '../../mt/views/overlays';
import { inDrawnOrder, sectionOf } from '../../mt/views/section';
import { artifactSchema } from '../../plan/definition/schema';
import { mapBounded } from '../../store/concurrency';
import { stationOrder, count, dataUsed, depthLimitedBy, figurePaths, inversion, type ReportOf } from '../fields';
import { BaseAgent } from '../framework/base-agent';
import type { AgentContext } from '../framework/context';
import { WORKS } from '../framework/works';
import { saveModelFigures } from './presentation/model-figures';
import { checkLook, colouredLook, modelFigureFields, type ModelLook } from './presentation/model-look';
import { OVERLAY_INPUTS, readOverlays, warnOfUndrawn } from './presentation/model-overlays';
import { saveStations } from './presentation/model-tables';
import { bodyContrast, bodyCount, type NamedBody } from './presentation/named-bodies';
import { saveSupportedBodies, supportedBodyRow } from './presentation/supported-bodies';

const MIN_MEMBERS = 2;

/** With fewer, a spread is itself uncertain by over a quarter. */
const ENOUGH_MEMBERS = 8;

/** A far prior now and then keeps a member a little above the target. Up to this share of such members is no cause for doubt. */
const USUAL_UNFITTED_SHARE = 0.25;

const WELL_SUPPORTED = 0.9;

const input = z.object({
  members: z.array(inversion).min(MIN_MEMBERS).describe('Inversions by a built-in solver that differ in member.'),
  contrast: bodyContrast,
  ...modelFigureFields,
});

const output = z.object({
  nMembers: count.describe('Of those that were used.'),
  unfitted: z.array(count).describe('The members that missed the target.'),
  leftOut: z.array(count).describe('Those of them that fit far worse than the rest.'),
  rms: z.number().describe("The median of the members' misfits."),
  comparableRms: z.number().describe('The same, less what the resampling adds.'),
  spreadLog10: z.number().describe('The median, above the depth of investigation.'),
  rangeFactor: z.number().describe('There the ends of the 90 % range are typically so many times from the middle.'),
  depthOfInvestigationM: z.number(),
  depthLimitedBy,
  targetRms: z.number(),
  dataUsed,
  background: z.number().describe('In ohm·m.'),
  bodies: z.array(supportedBodyRow),
  nBodies: bodyCount,
  stationOrder,
  medianModel: inversion.describe('It has no fit, since no member is the median.'),
  spreadModel: artifactSchema('grid').describe(
    "The standard deviation of the error of log10 resistivity in each of the median's cells.",
  ),
  lowModel: artifactSchema('grid').describe(
    'The low end of the 90 % range of log10 resistivity in each of those cells.',
  ),
  highModel: artifactSchema('grid').describe('Its high end.'),
  files: z.array(z.string()),
  figurePaths,
});

const UNCHECKED = doubt('ranges_unchecked', 'The members do not explain the data, so the ranges may be too narrow.', {
  detail: 'They hold on known earths whose data can be fitted. No member has what the solver cannot model.',
});

const WITHOUT_RANDOM_EARTHS = doubt(
  'members_outdated',
  'These members have no random prior models, so the ranges are too narrow.',
  {
    fix: 'Invert them again.',
  },
);

const METHOD = `Each member has its own prior model, all but two of them random (after Blatter et al. 2022, GJI 231, 1057), its own smoothing and strike, and weights on the data from a Bayesian bootstrap (Rubin 1981, Annals of Statistics 9, 130). A cell's 90 % range holds the members' scatter, and the values that lie within the distance that the data cannot resolve. The depth of investigation is where the members follow their references by over ${INDEX_LIMIT} (Oldenburg and Li 1999, Geophysics 64, 403), or that from their sensitivities if it is less.`;

const WHY_NO_INDEX = {
  references_too_close: 'Members 1 and 2 are not both used, or their references differ too little',
  references_not_followed:
    'The members do not follow their references even at the foot of the mesh, as where they stall or the mesh is shallow',
};

const numberOf = ({ member }: MemberFit): number => member.member.number;

const named = (fits: readonly MemberFit[]): string =>
  listed(fits.map((fit) => `${numberOf(fit)} (RMS ${fit.rms.toFixed(2)})`));

function usedMembers(fits: readonly MemberFit[]): EnsembleMember[] {
  const used = fits.filter((fit) => fit.used).map(({ member }) => member);
  if (used.length >= MIN_MEMBERS) return used;
  throw new DataError(
    `One member fits far better than the other, so there is no spread to give: ${named(fits)}.`,
    'Invert more members.',
  );
}

function typicalErrorsOf({ median: model }: Ensemble, { low, high, spread }: Ranges) {
  const seen = weighedCells(model);
  if (seen.length > 0) {
    const halfWidth = weighedMedian(seen, ({ index }) => (high.values[index]! - low.values[index]!) / 2);
    const spreadLog10 = weighedMedian(seen, ({ index }) => spread.values[index]!);
    return { spreadLog10: significant(spreadLog10), rangeFactor: significant(10 ** halfWidth, 3) };
  }
  throw new DataError(
    'The members follow their reference models right up to the surface, so they show nothing of the ground.',
    'Lower targetRms or the error floors, or raise maxIterations.',
  );
}

function saveMembers(context: AgentContext, fits: readonly MemberFit[]): void {
  const rows = fits.map(({ member: { member }, rms, fitted, used }) => ({
    member: member.number,
    referenceFactor: significant(10 ** member.referenceOffsetLog10, 3),
    horizontalFactor: member.horizontalFactor,
    strikeOffsetDeg: member.strikeOffsetDeg,
    rms: significant(rms),
    comparableRms: significant(member.comparableRms),
    fitted,
    used,
  }));
  const caption =
    "The members: each one's reference and sideways smoothing over a plain run's, the turn of its strike, its misfit to the measured data, and that less what resampling adds.";
  const columns = [
    'member',
    'referenceFactor',
    'rms',
    'comparableRms',
    'fitted',
    'used',
    'horizontalFactor',
    'strikeOffsetDeg',
  ] as const;
  context.saveTable('members', columns, rows, caption);
}

function reportOnMembers(context: AgentContext, fits: readonly MemberFit[], comparableRms: number): void {
  const { targetRms } = fits[0]!.member.member;
  const used = fits.filter((fit) => fit.used);
  const leftOut = fits.filter((fit) => !fit.used);
  const unfitted = used.filter((fit) => !fit.fitted);
  if (leftOut.length > 0)
    context.report(
      doubt('members_left_out', 'These members fit far worse than the rest, and are left out: {members}.', {
        members: named(leftOut),
      }),
    );
  if (unfitted.length > 0) {
    const finding = unfitted.length > USUAL_UNFITTED_SHARE * used.length ? doubt : note;
    context.report(
      finding(
        'members_unfitted',
        '{nUnfitted} of the {nUsed} members used miss the target of {targetRms}: {members}.',
        {
          nUnfitted: unfitted.length,
          nUsed: used.length,
          targetRms,
          members: named(unfitted),
          detail: 'Models can agree on what does not explain the data.',
        },
      ),
    );
  }
  if (!isAcceptableMisfit(comparableRms, 1)) context.report(UNCHECKED);
  if (used.some((fit) => fit.member.member.horizontalFactor === undefined)) context.report(WITHOUT_RANDOM_EARTHS);
  if (used.length < ENOUGH_MEMBERS) {
    context.report(
      note('few_members', '{nUsed} members give only a rough spread and support.', {
        nUsed: used.length,
        fix: `Use ${ENOUGH_MEMBERS} or more.`,
      }),
    );
  }
}

function saveDepths(context: AgentContext, { median: model, depths, whyNoIndex }: Ensemble): void {
  if (whyNoIndex) {
    context.report(
      note(
        'no_reference_index',
        `${WHY_NO_INDEX[whyNoIndex]}, so the depth of investigation is from their sensitivities alone.`,
      ),
    );
  }
  const caption = 'Two depths of investigation, below the ground. The figures and the bodies use the lesser.';
  const rows = depths.map((row, i) => ({ ...row, groundElevationM: rounded(groundElevationAt(model, i), 0) }));
  const axes = model.model.kind === 'volume' ? (['xM', 'yM'] as const) : (['offsetM'] as const);
  const columns = ['station', ...axes, 'byReferencesM', 'bySensitivityM', 'groundElevationM'] as const;
  context.saveTable('investigation', columns, rows, caption);
}

async function saveFigures(
  context: AgentContext,
  { ensemble, ranges, bodies }: { ensemble: Ensemble; ranges: Ranges; bodies: readonly NamedBody[] },
  look: ModelLook,
) {
  const model = ensemble.median;
  if (model.model.kind !== 'volume') {
    checkLook(look);
    const given = await readOverlays(context, model.stations, look.overlayReachM);
    const overlays = placeOverlays(sectionOf(model), given);
    for (const figure of ensembleSections(ensemble, ranges, { ...colouredLook(model, look), overlays }, bodies))
      context.saveFigure(figure);
    warnOfUndrawn(context, given, [overlays]);
    return;
  }
  await saveModelFigures(
    context,
    model,
    { name: 'model', caption: "The median of the ensemble's models.", bodies },
    look,
  );
  const { depthsM } = bestDepthsM(model, modelLayout(model), bodies, look.depthsM);
  for (const figure of ensembleSlices(model, ranges, bodies, depthsM)) context.saveFigure(figure);
}

export class EnsembleAgent extends BaseAgent<typeof input, typeof output> {
  override readonly name = 'EnsembleAgent';
  override readonly description =
    "Gives the median of an ensemble's members with each cell's 90 % range, and how sure each body is.";
  override readonly inReport: ReportOf<typeof output> = {
    topic: 'uncertainty',
    title: 'An ensemble of models',
    tells: ['fit', 'bodies', 'ensemble', 'dataUsed'],
  };
  override readonly fileInputs = OVERLAY_INPUTS;
  readonly input = input;
  readonly output = output;

  async run(options: z.output<typeof input>, context: AgentContext) {
    const inversions = await mapBounded(options.members, (ref) => context.read<Inversion>(ref));
    const fits = memberFits(asMembers(inversions));
    const members = usedMembers(fits);
    const ensemble = combineMembers(members);
    const ranges = rangesOf(ensemble.median, ensemble.scatter);
    const errors = typicalErrorsOf(ensemble, ranges);

    // The members share their data and mesh.
    const { findings = [] } = inversions[0]!;
    context.report(...findings, ...members.flatMap(({ knownFindings = [] }) => knownFindings));
    reportOnMembers(context, fits, ensemble.scatter.rms);
    const { background, bodies, nBodies, rows } = saveSupportedBodies(context, ensemble, members, options.contrast);
    await saveFigures(context, { ensemble, ranges, bodies }, options);
    saveMembers(context, fits);
    saveDepths(context, ensemble);
    saveStations(context, ensemble.median);
    const columns = { log10_spread: ranges.spread, log10_low: ranges.low, log10_high: ranges.high };
    const files = [context.writeFile('model.csv', writeModelCsv(ensemble.median, columns))];
    context.cite(METHOD, WORKS.blatter2022, WORKS.rubin1981, WORKS.oldenburg1999);

    const depthOfInvestigationM = resolvedBox(ensemble.median).depthM;
    const nSupported = rows.filter(({ support }) => support >= WELL_SUPPORTED).length;
    const unfitted = fits.filter(({ fitted }) => !fitted).map(numberOf);
    const usedFits = fits.filter(({ used }) => used);
    return {
      summary: `The median of ${members.length} members holds, at 90 %, to a typical factor of ${errors.rangeFactor.toFixed(1)} down to about ${lengthText(significant(depthOfInvestigationM, 2))} below the ground. Bodies with support of ${WELL_SUPPORTED} or more: ${nSupported} of ${rows.length}.`,
      data: {
        nMembers: members.length,
        unfitted,
        leftOut: fits.filter(({ used }) => !used).map(numberOf),
        rms: median(usedFits.map(({ rms }) => rms)),
        comparableRms: ensemble.scatter.rms,
        ...errors,
        depthOfInvestigationM,
        depthLimitedBy: ensemble.depthLimitedBy,
        targetRms: members[0]!.member.targetRms,
        dataUsed: dataUsedBy(members[0]!),
        background,
        bodies: rows,
        nBodies,
        stationOrder: namesOf(inDrawnOrder(ensemble.median)),
        medianModel: await context.save('inversion', ensemble.median),
        spreadModel: await context.save('grid', ranges.spread),
        lowModel: await context.save('grid', ranges.low),
        highModel: await context.save('grid', ranges.high),
        files,
      },
    };
  }
}
