import * as z from 'zod';
import { lengthText } from '../../figures/drawing/axes';
import { ensembleSections } from '../../figures/models/ensemble-sections';
import { writeEnsembleCsv } from '../../formats/gis/model-export';
import { DataError } from '../../mt/data-error';
import { bodySupports } from '../../mt/ensemble/body-support';
import { combineMembers, INDEX_LIMIT, type Ensemble } from '../../mt/ensemble/combine';
import { asMembers, memberFits, type EnsembleMember, type MemberFit } from '../../mt/ensemble/members';
import { note, doubt, listed } from '../../mt/finding';
import { groundElevationAt } from '../../mt/interpretation/columns';
import { resolvedBox, resolvedCells } from '../../mt/interpretation/resolved-region';
import { dataUsedBy } from '../../mt/model/fit';
import type { Inversion } from '../../mt/model/inversion';
import { rounded, significant } from '../../mt/numerics/rounding';
import { median } from '../../mt/numerics/statistics';
import { namesOf } from '../../mt/survey/station';
import { inDrawnOrder } from '../../mt/views/section';
import { artifactSchema } from '../../plan/definition/schema';
import { mapBounded } from '../../store/concurrency';
import {
  stationOrder,
  columnsOf,
  count,
  dataUsed,
  depthLimitedBy,
  figurePaths,
  inversion,
  type ReportOf,
} from '../fields';
import { BaseAgent } from '../framework/base-agent';
import type { AgentContext } from '../framework/context';
import { WORKS } from '../framework/works';
import { bodyRow, DEPTHS_AND_ELEVATIONS, flatMeshNote, saveStations } from './model-tables';
import { bodyContrast, bodyCount, namedBodies } from './named-bodies';

const MIN_MEMBERS = 2;

/** With fewer, a spread is itself uncertain by over a quarter. */
const ENOUGH_MEMBERS = 8;

const WELL_SUPPORTED = 0.9;

const input = z.object({
  members: z.array(inversion).min(MIN_MEMBERS).describe('Inversions by Invert2DAgent that differ in member.'),
  contrast: bodyContrast,
});

const supportedBodyRow = z.object({
  ...bodyRow.pick({ body: true, kind: true }).shape,
  support: z.number().describe('The share of the members that have it.'),
  ...bodyRow.pick({ resistivity: true, topM: true, topElevationM: true }).shape,
  topMinM: z.number().nullable(),
  topMaxM: z.number().nullable(),
  conductanceS: z.number().nullable(),
  conductanceMinS: z.number().nullable(),
  conductanceMaxS: z.number().nullable(),
  conductanceAtYM: z.number(),
  ...bodyRow.pick({ bottomM: true, bottomElevationM: true, closedBelow: true, yMinM: true, yMaxM: true }).shape,
  ...bodyRow.pick({ surroundings: true, typicalTopM: true, typicalBottomM: true, topAtYM: true, stations: true }).shape,
});

/** The table has no room for these. */
const tableRow = supportedBodyRow.omit({
  surroundings: true,
  typicalTopM: true,
  typicalBottomM: true,
  topAtYM: true,
  stations: true,
});

const output = z.object({
  nMembers: count.describe('Of those that were used.'),
  unfitted: z.array(count).describe('The members that missed the target.'),
  leftOut: z.array(count).describe('Those of them that fit far worse than the rest.'),
  rms: z.number().describe("The median of the members' misfits."),
  comparableRms: z.number().describe('The same, less what the resampling adds.'),
  spreadLog10: z.number().describe('The median, above the depth of investigation.'),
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
    "The standard deviation of log10 resistivity in each of the median's cells.",
  ),
  files: z.array(z.string()),
  figurePaths,
});

const UNDERSTATEMENT = note('spread_understated', 'A smooth ensemble understates uncertainty.', {
  detail:
    'Its members share one smoothing, one strike and the assumption of a 2-D earth, so they share the errors that these cause. Take the spread as a lower bound.',
});

const METHOD = `Each member weights the data by a Bayesian bootstrap (Rubin 1981, Annals of Statistics 9, 130), and is drawn to a reference model of its own. The depth of investigation is where the members follow their references by over ${INDEX_LIMIT} (Oldenburg and Li 1999, Geophysics 64, 403), or that from their sensitivities if it is less.`;

const WHY_NO_INDEX = {
  references_too_close: "The members' references differ too little to tell their effect from that of resampling",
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

function typicalSpreadOf(ensemble: Ensemble): number {
  const spreads = resolvedCells(ensemble.median).map(({ index }) => ensemble.spread.values[index]!);
  if (spreads.length > 0) return significant(median(spreads));
  throw new DataError(
    'The members follow their reference models right up to the surface, so they show nothing of the ground.',
    'Lower targetRms or the error floors, or raise maxIterations.',
  );
}

function saveMembers(context: AgentContext, fits: readonly MemberFit[]): void {
  const rows = fits.map(({ member: { member }, rms, fitted, used }) => ({
    member: member.number,
    referenceFactor: significant(10 ** member.referenceOffsetLog10, 3),
    rms: significant(rms),
    comparableRms: significant(member.comparableRms),
    fitted,
    used,
  }));
  const caption =
    "The members: each one's reference over a plain run's, its misfit to the measured data, and that less what resampling adds.";
  context.saveTable('members', ['member', 'referenceFactor', 'rms', 'comparableRms', 'fitted', 'used'], rows, caption);
}

function reportOnMembers(context: AgentContext, fits: readonly MemberFit[]): void {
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
    context.report(
      doubt('members_unfitted', '{nUnfitted} of the {nUsed} members used miss the target of {targetRms}: {members}.', {
        nUnfitted: unfitted.length,
        nUsed: used.length,
        targetRms,
        members: named(unfitted),
        detail: 'Models can agree on what does not explain the data.',
      }),
    );
  }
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
  const columns = ['station', 'offsetM', 'byReferencesM', 'bySensitivityM', 'groundElevationM'] as const;
  context.saveTable('investigation', columns, rows, caption);
}

function saveSupportedBodies(
  context: AgentContext,
  ensemble: Ensemble,
  members: readonly EnsembleMember[],
  contrast: number,
) {
  const { background, bodies, nBodies } = namedBodies(context, ensemble.median, contrast);
  const supports = bodySupports(ensemble.median, members, bodies);
  const rows = bodies.map((body, i) => supportedBodyRow.parse({ ...body, ...supports[i], body: body.name }));
  const caption = `The cores of the median model's bodies, which differ at least ${contrast} times from their surroundings. Support is the share of the members that have a body, and the ranges are over those. The truth may lie outside them. ${DEPTHS_AND_ELEVATIONS}${flatMeshNote(ensemble.median)}`;
  context.saveTable('bodies', columnsOf(tableRow), rows, caption);
  return { background, bodies, nBodies, rows };
}

export class EnsembleAgent extends BaseAgent<typeof input, typeof output> {
  override readonly name = 'EnsembleAgent';
  override readonly description =
    "Gives the median and the spread of an ensemble's members, and how many of them have each body.";
  override readonly inReport: ReportOf<typeof output> = {
    topic: 'uncertainty',
    title: 'An ensemble of models',
    tells: ['fit', 'bodies', 'ensemble', 'dataUsed'],
  };
  readonly input = input;
  readonly output = output;

  async run(options: z.output<typeof input>, context: AgentContext) {
    const inversions = await mapBounded(options.members, (ref) => context.read<Inversion>(ref));
    const fits = memberFits(asMembers(inversions));
    const members = usedMembers(fits);
    const ensemble = combineMembers(members);
    const spreadLog10 = typicalSpreadOf(ensemble);

    // The members share their data and mesh.
    const { findings = [] } = inversions[0]!;
    context.report(...findings);
    reportOnMembers(context, fits);
    const { background, bodies, nBodies, rows } = saveSupportedBodies(context, ensemble, members, options.contrast);
    for (const figure of ensembleSections(ensemble, bodies)) context.saveFigure(figure);
    saveMembers(context, fits);
    saveDepths(context, ensemble);
    saveStations(context, ensemble.median);
    const files = [context.writeFile('model.csv', writeEnsembleCsv(ensemble.median, ensemble.spread))];
    context.report(UNDERSTATEMENT);
    context.cite(METHOD, WORKS.rubin1981, WORKS.oldenburg1999);

    const depthOfInvestigationM = resolvedBox(ensemble.median).depthM;
    const nSupported = rows.filter(({ support }) => support >= WELL_SUPPORTED).length;
    const unfitted = fits.filter(({ fitted }) => !fitted).map(numberOf);
    const usedFits = fits.filter(({ used }) => used);
    return {
      summary: `${members.length} members differ by a typical factor of ${(10 ** spreadLog10).toFixed(2)} down to about ${lengthText(significant(depthOfInvestigationM, 2))} below the ground; the real error is larger. Bodies with support of ${WELL_SUPPORTED} or more: ${nSupported} of ${rows.length}.`,
      data: {
        nMembers: members.length,
        unfitted,
        leftOut: fits.filter(({ used }) => !used).map(numberOf),
        rms: median(usedFits.map(({ rms }) => rms)),
        comparableRms: median(usedFits.map((fit) => fit.member.member.comparableRms)),
        spreadLog10,
        depthOfInvestigationM,
        depthLimitedBy: ensemble.depthLimitedBy,
        targetRms: members[0]!.member.targetRms,
        dataUsed: dataUsedBy(members[0]!),
        background,
        bodies: rows,
        nBodies,
        stationOrder: namesOf(inDrawnOrder(ensemble.median)),
        medianModel: await context.save('inversion', ensemble.median),
        spreadModel: await context.save('grid', ensemble.spread),
        files,
      },
    };
  }
}
