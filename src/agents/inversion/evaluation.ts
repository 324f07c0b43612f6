import * as z from 'zod';
import { lengthText } from '../../figures/drawing/axes';
import { writeModelCsv } from '../../formats/gis/model-export';
import { writeModelVtk } from '../../formats/gis/vtk';
import { counted } from '../../formats/text/messages';
import { doubt, note, type Finding } from '../../mt/finding';
import { depthLimitOf, resolvedBox } from '../../mt/interpretation/resolved-region';
import {
  isAcceptableMisfit,
  dataUsedBy,
  allowedRmsOf,
  residualOf,
  misfitBreakdown,
  worstFittedStations,
  type MisfitBreakdown,
} from '../../mt/model/fit';
import type { Inversion } from '../../mt/model/inversion';
import { significant } from '../../mt/numerics/rounding';
import { namesOf } from '../../mt/survey/station';
import { inDrawnOrder } from '../../mt/views/section';
import { stationOrder, count, dataUsed, depthLimitedBy, figurePaths, inversion, type ReportOf } from '../fields';
import { BaseAgent } from '../framework/base-agent';
import type { AgentContext } from '../framework/context';
import { WORKS } from '../framework/works';
import { mapPeriodFields } from '../map-fields';
import { saveFitFigures } from './presentation/fit-figures';
import { inversionFrom, runFiles, runFolder } from './given-inversion';
import { saveModelFigures } from './presentation/model-figures';
import { colouredLook, modelFigureFields } from './presentation/model-look';
import { OVERLAY_INPUTS } from './presentation/model-overlays';
import { bodyRow, saveStations } from './presentation/model-tables';
import { bodyCount, namedBodies, saveBodies, USUAL_CONTRAST } from './presentation/named-bodies';

const input = z.object({
  inversion: inversion.optional(),
  path: runFolder,
  ...runFiles,
  targetRms: z
    .number()
    .positive()
    .optional()
    .describe("The misfit to judge the fit by. The default is the inversion's own target, or 1 if it records none."),
  ...modelFigureFields,
  ...mapPeriodFields,
});

const misfit = { rms: z.number(), nData: count };

const output = z.object({
  inversion,
  rms: z.number().nullable().describe('Null for a model that came without its response.'),
  rmsWithAllowances: z
    .number()
    .nullable()
    .describe('The same, with whatever the solver allowed for added to the errors.'),
  targetRms: z.number(),
  dataUsed: dataUsed.optional(),
  rmsByStation: z.array(z.object({ station: z.string(), ...misfit })),
  rmsByPeriod: z.array(z.object({ periodS: z.number(), ...misfit })),
  rmsByComponent: z.array(z.object({ component: z.string(), ...misfit })),
  depthOfInvestigationM: z.number().describe('Below the ground: the median over the stations.'),
  depthLimitedBy,
  bodies: z.array(bodyRow),
  nBodies: bodyCount,
  stationOrder,
  files: z.array(z.string()).describe('The model as CSV and VTK.'),
  figurePaths,
});

const FIT_WITHIN_ERRORS = 1;

const DEPTH_LIMIT_RULES = {
  source:
    'With a transmitter the depth is held to 0.7 skin depths, and to 3 km (after Zonge and Hughes 1991, Electromagnetic Methods in Applied Geophysics 2, 713).',
  length: "The depth is held to half the line's length, since a section cannot place what lies deeper.",
  array: "The depth is held to half the survey's length, since its stations cannot place what lies deeper.",
};

const NOTHING_SEEN = doubt(
  'nothing_seen',
  'The data constrain no depth of the model, as where their errors or their misfit are very large.',
  { fix: 'Check the error floors, the bounds and the fit.' },
);

const SKIN_DEPTH_RULE =
  'The depth of investigation is 1.5 skin depths (Spies 1989, Geophysics 54, 872): a rule of thumb, not a sensitivity test.';

const NO_RESPONSE = note(
  'fit_unknown',
  'The model came without its response, or without its observed data, so its fit is not known.',
);

function citeRules(context: AgentContext, run: Inversion): void {
  if (run.stations.length === 0) return;
  const hasFit = run.fit.length > 0;
  const hasOwnDepths = hasFit && run.stations.some((station) => station.depthOfInvestigationM !== undefined);
  if (hasFit) context.cite('Residuals are observed less predicted, over the error.');
  if (!hasOwnDepths) context.cite(SKIN_DEPTH_RULE, WORKS.spies1989);
  const limit = depthLimitOf(run);
  if (limit === 'source') context.cite(DEPTH_LIMIT_RULES.source, WORKS.zonge1991);
  if (limit === 'length') context.cite(DEPTH_LIMIT_RULES[run.model.kind === 'volume' ? 'array' : 'length']);
}

function saveFitTables(context: AgentContext, { fit }: Inversion, misfits: MisfitBreakdown): void {
  context.saveTable('rms_by_component', ['component', 'rms', 'nData'], misfits.rmsByComponent, 'Misfit by component.');
  context.saveTable('rms_by_period', ['periodS', 'rms', 'nData'], misfits.rmsByPeriod, 'Misfit by period.');
  context.saveTable('rms_by_station', ['station', 'rms', 'nData'], misfits.rmsByStation, 'Misfit by station.');
  const columns = ['station', 'frequency', 'component', 'observed', 'predicted', 'error', 'residual'] as const;
  const residuals = fit.map((row) => ({ ...row, residual: significant(residualOf(row)) }));
  context.saveTable('residuals', columns, residuals);
}

function doubtsAboutFit({ member }: Inversion, misfits: MisfitBreakdown, targetRms: number): Finding[] {
  const doubts: Finding[] = [];
  if (!isAcceptableMisfit(member?.comparableRms ?? misfits.rms, targetRms)) {
    doubts.push(
      doubt(
        'poor_fit',
        "The RMS of {rms:2} is above the target of {targetRms}, so the model's details are not to be trusted.",
        { rms: misfits.rms, targetRms },
      ),
    );
  }
  const worst = worstFittedStations(misfits, targetRms);
  if (worst.length > 0)
    doubts.push(
      doubt('poorly_fitted_stations', 'Fitted over twice as badly as the rest: {stations}.', { stations: worst }),
    );
  return doubts;
}

export class InversionEvaluationAgent extends BaseAgent<typeof input, typeof output> {
  override readonly name = 'InversionEvaluationAgent';
  override readonly description =
    'Shows a model and how well it fits, outlines its bodies, and exports it as CSV and VTK.';
  override readonly fileInputs = { path: 'folder', ...OVERLAY_INPUTS } as const;
  override readonly wiring = {
    step: 'evaluate',
    requires: { inversion: 'inversion' },
    produces: { evaluation: 'rms' },
  };
  override readonly inReport: ReportOf<typeof output> = {
    topic: 'model',
    title: 'The model, and how well it fits',
    tells: ['fit', 'bodies', 'dataUsed'],
  };
  readonly input = input;
  readonly output = output;

  async run(options: z.output<typeof input>, context: AgentContext) {
    const run = await inversionFrom(context, options.inversion, 'path', options);
    const hasFit = run.fit.length > 0;
    const targetRms = options.targetRms ?? run.targetRms ?? run.member?.targetRms ?? FIT_WITHIN_ERRORS;
    const misfits = misfitBreakdown(run.fit);
    const rms = misfits.rms.toFixed(2);

    const caption = hasFit
      ? `The resistivity model, which fits the data to a root-mean-square (RMS) misfit of ${rms}; 1 is a fit within their errors.`
      : 'The resistivity model.';
    if (!hasFit) context.report(NO_RESPONSE);
    const named = namedBodies(context, run, USUAL_CONTRAST);
    await saveModelFigures(context, run, { name: 'model', caption, bodies: named.bodies }, options);
    const { bodies, nBodies } = saveBodies(context, run, named, colouredLook(run, options));
    if (hasFit) {
      saveFitFigures(context, run, misfits, { ...options, targetRms });
      saveFitTables(context, run, misfits);
    }
    const files = [
      context.writeFile('model.csv', writeModelCsv(run)),
      context.writeFile('model.vtk', writeModelVtk(run.model)),
    ];
    saveStations(context, run);
    const depthLimitedBy = depthLimitOf(run);
    citeRules(context, run);

    const depthOfInvestigationM = resolvedBox(run).depthM;
    if (depthOfInvestigationM === 0) context.report(NOTHING_SEEN);
    if (hasFit) context.report(...doubtsAboutFit(run, misfits, targetRms));
    const inversion = options.inversion ?? (await context.save('inversion', run));
    const fits = hasFit ? `fits ${run.fit.length} data to RMS ${rms}` : 'has no response to judge it by';
    const depth = depthOfInvestigationM > 0 ? `about ${lengthText(significant(depthOfInvestigationM, 2))}` : 'no depth';
    const reach = `is ${run.stations.length > 0 ? 'seen' : 'shown'} to ${depth} below the ground`;
    const fit = hasFit
      ? { rmsWithAllowances: allowedRmsOf(run.fit), dataUsed: dataUsedBy(run) }
      : { rms: null, rmsWithAllowances: null };
    return {
      summary: `The model ${fits}, ${reach}, and has ${counted(nBodies, 'distinct body', 'distinct bodies')}.`,
      data: {
        inversion,
        ...misfits,
        ...fit,
        targetRms,
        depthOfInvestigationM,
        depthLimitedBy,
        bodies,
        nBodies,
        stationOrder: namesOf(inDrawnOrder(run)),
        files,
      },
    };
  }
}
