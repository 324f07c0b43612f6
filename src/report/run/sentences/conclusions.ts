/** The first page's sentences on what was found. Every number in them is a step's own result. */
import { depthShownM } from '../../../figures/sections/model-section';
import type { ModelSection } from '../../../figures/sections/section-figure';
import { isAcceptableMisfit } from '../../../mt/model/fit';
import { isPresent } from '../../../mt/numerics/arrays';
import { significant } from '../../../mt/numerics/rounding';
import { sum } from '../../../mt/numerics/statistics';
import { lengthInWords, resistivityInWords } from '../../words/quantities';
import { bodiesInWords, hasBaseBelow } from './body-words';
import type { Facts, Level } from '../facts';
import { horizonInWords, samplingInWords } from './horizon-words';
import { mainFigureOf, overviewIn, sectionIn } from '../main-figure';
import { factsOf, type ReportedStep } from '../reported-step';
import { solidsInWords } from './solid-words';
import { areData3D } from './survey-words';
import { lastTelling, modelStepIn, topicOf } from '../topics';

/** A target above 1 may be met and still leave the data unexplained, so the fit is judged against the errors. */
const explainsData = (rms: number): boolean => isAcceptableMisfit(rms, 1);

/** An allowance is mentioned if it takes the misfit to under this share. */
const MENTIONED_SHARE = 0.9;

/** A base is a cell's, so it may pass the depth of investigation by less than this factor and mean nothing. */
const DEEPER_FACTOR = 1.2;

const hasAllowances = ({ rms, rmsWithAllowances }: Conclusions): boolean =>
  isPresent(rms) && isPresent(rmsWithAllowances) && rmsWithAllowances < MENTIONED_SHARE * rms;

/** The longest third of the periods is mentioned if its misfit is over this, in a model that fits on the whole. */
const POOR_BAND_RMS = 1.3;

function longPeriodsInWords({ rmsByPeriod = [] }: Conclusions): string {
  const rising = rmsByPeriod.toSorted((a, b) => a.periodS - b.periodS);
  const longest = rising.slice(Math.floor((2 * rising.length) / 3));
  const rms = Math.sqrt(sum(longest, (one) => one.nData * one.rms ** 2) / sum(longest, ({ nData }) => nData));
  if (longest.length === 0 || rms <= POOR_BAND_RMS) return '';
  return ` The periods from ${significant(longest[0]!.periodS, 2)}\u00a0s up, which see deepest, are fitted less well (${rms.toFixed(1)}).`;
}

function fitInWords(conclusions: Conclusions): string {
  const { rms, rmsWithAllowances, targetRms = 1, subject = 'The model' } = conclusions;
  if (rms === null) return 'The model came without its response, so how well it explains the data is not known.';
  const misfit = `RMS misfit ${rms.toFixed(2)}, where 1 is a fit${targetRms === 1 ? '' : ` and the target was ${targetRms}`}`;
  if (explainsData(rms))
    return `${subject} explains the data within their errors (${misfit}).${longPeriodsInWords(conclusions)}`;
  const verdict = `${subject} does not explain the data within their errors (${misfit})`;
  if (conclusions.depthOfInvestigationM === 0) return `${verdict}.`;
  if (!hasAllowances(conclusions)) return `${verdict}, so take only its broad pattern, and that with care.`;
  if (conclusions.isVolume) {
    return `${verdict}. It was not made to fit what is suspect; allowing for that, the misfit is ${rmsWithAllowances!.toFixed(2)}. Take only its broad pattern.`;
  }
  return `${verdict}. It was not made to fit what is suspect or not two-dimensional; allowing for that, the misfit is ${rmsWithAllowances!.toFixed(2)}. Take its broad pattern, which may include ground beside the line.`;
}

function depthInWords(conclusions: Conclusions): string {
  const { depthOfInvestigationM, depthLimitedBy, depthShownM: shownM = Infinity, isDeeperInPlaces } = conclusions;
  if (depthOfInvestigationM === 0) return 'The data constrain no depth of the model.';
  if (shownM < depthOfInvestigationM) {
    return `The section and this summary reach ${lengthInWords(shownM)} below ground, and the soundings see deeper.`;
  }
  const depth = `about ${lengthInWords(depthOfInvestigationM)} below ground${isDeeperInPlaces ? ', and deeper in places' : ''}`;
  if (depthLimitedBy === 'length' && conclusions.isVolume) return `A survey of this size supports a model to ${depth}.`;
  if (depthLimitedBy === 'length') return `A line of this length supports a section to ${depth}.`;
  if (depthLimitedBy === 'source') return `The transmitter's far field reaches to ${depth}.`;
  return hasAllowances(conclusions) && !conclusions.isVolume
    ? `What is two-dimensional in the data reaches to ${depth}.`
    : `The data see to ${depth}.`;
}

/** The ensembles of version 0.2 had no ranges. */
function spreadInWords({ nMembers, rangeFactor, comparableRms }: Facts['ensemble']): string {
  const median = `This is the median of ${nMembers} models`;
  if (rangeFactor === undefined) return `${median}.`;
  const caveat = explainsData(comparableRms) ? '' : ' With this misfit such ranges may be too narrow.';
  return `${median}. A resistivity is typically within a factor of ${rangeFactor.toFixed(1)} of it, at 90\u00a0%, and further off at the edges of bodies.${caveat}`;
}

function bodyTestsInWords(steps: readonly ReportedStep[]): string[] {
  const { bodyTests = [] } = factsOf(lastTelling('bodyTests', steps), 'bodyTests') ?? {};
  return bodyTests.map(({ body, meaning }) => `The inversion was run again without ${body}. ${meaning}`);
}

/** For a plan whose model, if it has one, was not evaluated. */
function lastResultInWords(steps: readonly ReportedStep[]): string {
  const last = (['model', 'other'] as const).flatMap(
    (topic) => steps.filter((step) => topicOf(step) === topic).at(-1) ?? [],
  );
  const summaries = last.map(({ result }) => result.summary);
  const hasModel = steps.some((step) => topicOf(step) === 'model');
  const hasInputs = steps.some((step) => topicOf(step) === 'inputs');
  const prepared = hasInputs ? 'The data have been prepared for an inversion. ' : '';
  return [...summaries, ...(hasModel ? [] : [`${prepared}This report holds no model of the ground.`])].join(' ');
}

function levelInWords({ depthM, resistivity }: Level): string {
  return `about ${resistivityInWords(resistivity)}, ${depthM === 0 ? 'at the surface' : `at a depth of ${lengthInWords(depthM)}`}`;
}

type Fit = Facts['fit'];

interface Conclusions extends Fit {
  /** What has that misfit, where the model shown does not. */
  subject?: string;
  found: string;
  /** A body is followed below the typical depth of investigation. */
  isDeeperInPlaces?: boolean;
  isVolume?: boolean;
  /** What holds for this kind of model alone. */
  limits: string[];
}

export interface WordsSetting {
  /** Whether the report goes on to a figure of the bodies. */
  hasLaterFigure: boolean;
  /** The section beside the words, where it is not on the run's own scales. */
  section?: ModelSection;
}

function conclusionsOfEvaluation(
  steps: readonly ReportedStep[],
  { hasLaterFigure, section }: WordsSetting,
): Conclusions | undefined {
  const step = modelStepIn(steps);
  const model = factsOf(step, 'fit');
  const bodies = factsOf(step, 'bodies');
  if (!model || !bodies) return undefined;
  const members = factsOf(step, 'ensemble');
  const picture = section ?? sectionIn(mainFigureOf(steps));
  const isUnseen = model.depthOfInvestigationM === 0;
  const overview = overviewIn(mainFigureOf(steps));
  const inWords = overview
    ? solidsInWords(bodies, section ? { section } : overview.data, hasLaterFigure)
    : bodiesInWords(bodies, picture, hasLaterFigure);
  const found = isUnseen ? 'No body can be made out.' : [inWords, ...bodyTestsInWords(steps)].join(' ');
  const depths = {
    isVolume: overview !== undefined,
    depthShownM: section ? depthShownM(section) : model.depthShownM,
    isDeeperInPlaces: hasBaseBelow(DEEPER_FACTOR * model.depthOfInvestigationM, bodies.bodies, picture),
  };
  const limits = !overview && areData3D(steps) ? ['These data call for a 3-D inversion, which this is not.'] : [];
  if (!members) return { ...model, ...depths, found, limits };
  const subject = "The ensemble's typical model";
  return {
    ...model,
    ...depths,
    rms: members.comparableRms,
    subject,
    found,
    limits: [...limits, spreadInWords(members)],
  };
}

function conclusionsOfLayers(steps: readonly ReportedStep[]): Conclusions | undefined {
  const step = modelStepIn(steps);
  const model = factsOf(step, 'fit');
  const layers = factsOf(step, 'layers');
  if (!model || !layers) return undefined;
  const { mostConductive, mostResistive } = layers;
  const found = `By the median of the stations' layered models, the ground is most conductive at ${levelInWords(mostConductive)}, and most resistive at ${levelInWords(mostResistive)}.`;
  const limit = layers.areTied
    ? "Each station's layers are drawn to its neighbours', but their response ignores changes to the sides."
    : 'Each station has a model of its own, which ignores changes to its sides.';
  return { ...model, found, limits: [limit] };
}

/** A paragraph on what was found, and one on how far to trust it, which comes first if the fit is poor. */
export function conclusionsIn(
  steps: readonly ReportedStep[],
  setting: WordsSetting = { hasLaterFigure: true },
): string[] {
  const conclusions = conclusionsOfEvaluation(steps, setting) ?? conclusionsOfLayers(steps);
  const unfinished = steps.some((one) => topicOf(one) === 'unfinished') ? ['Part of the work could not be done.'] : [];
  const horizon = factsOf(lastTelling('horizon', steps), 'horizon');
  const opening = horizon ? [...unfinished, horizonInWords(horizon)] : unfinished;
  const sampling = factsOf(lastTelling('sampling', steps), 'sampling');
  if (!conclusions && sampling) return [...opening, samplingInWords(sampling)];
  if (!conclusions) return horizon ? opening : [[...unfinished, lastResultInWords(steps)].join(' ')];
  const { rms, found, limits } = conclusions;
  const trust = [
    fitInWords(conclusions),
    ...limits,
    depthInWords(conclusions),
    'A smooth model blurs edges, and resistivity alone identifies no rock.',
  ];
  const paragraphs = [found, trust.join(' ')];
  return [...opening, ...(rms !== null && explainsData(rms) ? paragraphs : paragraphs.reverse())];
}
