/** The first page's sentences on what was found. Every number in them is a step's own result. */
import * as z from 'zod';
import { isAcceptableMisfit } from '../../mt/inversion/acceptable-misfit';
import { groupBy } from '../../mt/numerics/arrays';
import { significant } from '../../mt/numerics/rounding';
import { sentencesOf } from '../words/codes';
import { lengthInWords } from '../words/lengths';
import { dataOf, type ReportedStep } from './reported-step';
import { lastStepBy, topicOf } from './topics';

const body = z.object({
  body: z.string(),
  kind: z.string(),
  resistivity: z.number(),
  topM: z.number(),
  bottomM: z.number(),
  closedBelow: z.boolean(),
  yMinM: z.number(),
  yMaxM: z.number(),
  support: z.number().optional(),
});

const modelled = z.object({
  rms: z.number(),
  depthOfInvestigationM: z.number(),
  bodies: z.array(body),
  nBodies: z.number().optional(),
});

const ensemble = z.object({ nMembers: z.number(), spreadLog10: z.number(), comparableRms: z.number() });

const level = z.object({ depthM: z.number(), resistivity: z.number() });

const layered = z.object({
  rms: z.number(),
  depthOfInvestigationM: z.number(),
  mostConductive: level,
  mostResistive: level,
});

type Body = z.output<typeof body>;

/** From the left of a section's picture to its right. */
type Stations = readonly { name: string; yM: number }[];

const MAX_BODIES_DESCRIBED = 3;

/** None for a model that is a volume. */
function stationsOnSection({ figures }: ReportedStep): Stations {
  const [first] = figures.values();
  if (!first || !('kind' in first) || first.kind !== 'model-section') return [];
  const [leftM, rightM] = first.style.distancesM;
  return leftM < rightM ? first.data.stations : first.data.stations.toReversed();
}

function placeInWords({ yMinM, yMaxM }: Body, stations: Stations): string {
  const above = stations.filter(({ yM }) => yM >= yMinM && yM <= yMaxM).map(({ name }) => name);
  if (above.length === 0) return '';
  if (above.length === stations.length) return ' under the whole line';
  return above.length === 1 ? ` under ${above[0]}` : ` under ${above[0]} to ${above.at(-1)}`;
}

const ohmMetres = (resistivity: number): string => `${significant(resistivity, 2)}\u00a0Ω·m`;

function bodyInWords(found: Body, stations: Stations): string {
  const { body: name, kind, resistivity, topM, bottomM, closedBelow, support } = found;
  const what = `A ${kind} of about ${ohmMetres(resistivity)} (${name})`;
  const top = topM < 1 ? 'the surface' : `a depth of ${lengthInWords(topM)}`;
  const base = closedBelow ? `to ${lengthInWords(bottomM)}` : 'down, with no base in sight';
  const supported = support === undefined ? '' : `, in ${Math.round(100 * support)}\u00a0% of the models`;
  return `${what} lies${placeInWords(found, stations)} from ${top} ${base}${supported}.`;
}

/** Cover and basement are the largest bodies, but seldom what a survey looks for. Past the line's ends little is known. */
function isEnclosed({ topM, closedBelow, yMinM, yMaxM }: Body, stations: Stations): boolean {
  const isWithinLine = stations.some(({ yM }) => yM <= yMinM) && stations.some(({ yM }) => yM >= yMaxM);
  return topM >= 1 && closedBelow && (isWithinLine || stations.length === 0);
}

/** The enclosed ones come first, but each kind has its turn before either has a second. */
function bodiesToDescribe(bodies: readonly Body[], stations: Stations): Body[] {
  const ranked = bodies.toSorted((a, b) => Number(isEnclosed(b, stations)) - Number(isEnclosed(a, stations)));
  const firstOfEachKind = [...groupBy(ranked, ({ kind }) => kind).values()].map(([first]) => first!);
  return [...new Set([...firstOfEachKind, ...ranked])].slice(0, MAX_BODIES_DESCRIBED);
}

function outlinedInWords({ bodies, nBodies = bodies.length }: z.output<typeof modelled>): string {
  if (nBodies > bodies.length) return `the ${bodies.length} largest of ${nBodies} bodies`;
  if (nBodies > MAX_BODIES_DESCRIBED) return `all ${nBodies} bodies`;
  return nBodies === 1 ? 'it' : 'each';
}

function bodiesInWords(model: z.output<typeof modelled>, stations: Stations): string {
  const { bodies } = model;
  if (bodies.length === 0) return 'No body in the model stands out from the ground around it.';
  const described = bodiesToDescribe(bodies, stations).map((one) => bodyInWords(one, stations));
  return [...described, `A later figure outlines ${outlinedInWords(model)}.`].join(' ');
}

/** A target above 1 may be met and still leave the data unexplained, so the fit is judged against the errors. */
const explainsData = (rms: number): boolean => isAcceptableMisfit(rms, 1);

function fitInWords({ rms, fitted = 'The model' }: Findings): string {
  const misfit = `RMS misfit ${rms.toFixed(2)}, where 1 is a fit`;
  if (explainsData(rms)) return `${fitted} explains the data within their errors (${misfit}).`;
  return `${fitted} does not explain the data within their errors (${misfit}), so take only its broad pattern, and that with care.`;
}

function spreadInWords({ nMembers, spreadLog10 }: z.output<typeof ensemble>): string {
  const factor = (10 ** spreadLog10).toFixed(2);
  return `The section is the median of ${nMembers} models, which differ by a typical factor of ${factor}; the true error is larger.`;
}

/** For a plan whose model, if it has one, was not evaluated. */
function lastResultInWords(steps: readonly ReportedStep[]): string {
  const last = (['model', 'other'] as const).flatMap(
    (topic) => steps.filter((step) => topicOf(step) === topic).at(-1) ?? [],
  );
  const summaries = last.map(({ result }) => sentencesOf(result.summary)[0]);
  const hasModel = steps.some((step) => topicOf(step) === 'model');
  const hasInputs = steps.some((step) => topicOf(step) === 'inputs');
  const prepared = hasInputs ? 'The data have been prepared for an inversion. ' : '';
  return [...summaries, ...(hasModel ? [] : [`${prepared}This report holds no model of the ground.`])].join(' ');
}

function levelInWords({ depthM, resistivity }: z.output<typeof level>): string {
  return `about ${ohmMetres(resistivity)}, ${depthM === 0 ? 'at the surface' : `at a depth of ${lengthInWords(depthM)}`}`;
}

interface Findings {
  rms: number;
  /** What has that misfit, where the model shown does not. */
  fitted?: string;
  depthOfInvestigationM: number;
  found: string;
  /** What holds for this kind of model alone. */
  limits: string[];
}

function findingsOfEvaluation(steps: readonly ReportedStep[]): Findings | undefined {
  const step = lastStepBy('EnsembleAgent', steps) ?? lastStepBy('InversionEvaluationAgent', steps);
  const model = dataOf(step, modelled);
  if (!model) return undefined;
  const members = dataOf(step, ensemble);
  const found = bodiesInWords(model, stationsOnSection(step!));
  if (!members) return { ...model, found, limits: [] };
  const fitted = "The ensemble's typical model";
  return { ...model, rms: members.comparableRms, fitted, found, limits: [spreadInWords(members)] };
}

function findingsOfLayers(steps: readonly ReportedStep[]): Findings | undefined {
  const model = dataOf(lastStepBy('Occam1DAgent', steps), layered);
  if (!model) return undefined;
  const { mostConductive, mostResistive } = model;
  const found = `By the median of the stations' layered models, the ground is most conductive at ${levelInWords(mostConductive)}, and most resistive at ${levelInWords(mostResistive)}.`;
  return { ...model, found, limits: ['Each station has a model of its own, which ignores changes to its sides.'] };
}

/** A paragraph on what was found, and one on how far to trust it, which comes first if the fit is poor. */
export function findingsIn(steps: readonly ReportedStep[]): string[] {
  const findings = findingsOfEvaluation(steps) ?? findingsOfLayers(steps);
  const unfinished = steps.some((one) => topicOf(one) === 'unfinished') ? ['Part of the work could not be done.'] : [];
  if (!findings) return [[...unfinished, lastResultInWords(steps)].join(' ')];
  const { rms, depthOfInvestigationM, found, limits } = findings;
  const trust = [
    fitInWords(findings),
    ...limits,
    `The data see to about ${lengthInWords(depthOfInvestigationM)} below ground.`,
    'A smooth model blurs edges, and resistivity alone identifies no rock.',
  ];
  const paragraphs = [found, trust.join(' ')];
  return [...unfinished, ...(explainsData(rms) ? paragraphs : paragraphs.reverse())];
}
