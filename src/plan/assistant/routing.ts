/** Which assistants a request is for, as far as its words make that plain. */
import { namesOf } from '../definition/schema';
import { PlanError } from '../plan-error';
import type { AssistantProfile } from './profile';
import {
  isSideFile,
  pathsNamedIn,
  readRequest,
  tellingWords,
  withBandsMasked,
  withPathsReplaced,
  wordsIn,
} from './request';
import { isWorkflow } from './request-config';

/** A part of a request that one assistant can do by itself. */
export interface Task {
  assistant: string;
  request: string;
}

export interface Routing {
  tasks: Task[];
  notUnderstood: string[];
}

/** The most tasks that one request may hold. They run at the same time. */
export const MAX_TASKS = 8;

/** So that "ties", "tied" and "tie" are one word. */
const stemOf = (word: string): string => word.replace(/(?<=..)(?:ing|ed|es|e|s)$/, '');

const stemsIn = (phrases: readonly string[]): string[] => phrases.flatMap(tellingWords).map(stemOf);

/** The phrases that have a word which the assistant's description lacks. */
function foreignPhrases(phrases: readonly string[], { name, description, examples }: AssistantProfile): string[] {
  const known = new Set(stemsIn([name, description, ...examples]));
  return phrases.filter((phrase) => stemsIn([phrase]).some((stem) => !known.has(stem)));
}

/** What an assistant cannot take from a request without a model. */
export function unreadBy(profile: AssistantProfile, request: string): string[] {
  const { config, unread, job } = readRequest(request);
  return config.workflow === profile.name ? unread : foreignPhrases(job, profile);
}

const withoutPaths = (request: string): string => wordsIn(withPathsReplaced(request, () => ' ')).join(' ');

/** The request has no word that is foreign to the assistant, and has its name or most of one of its examples. */
function fits(profile: AssistantProfile, job: readonly string[]): boolean {
  const asked = stemsIn(job);
  const hasMostOf = (stems: string[]) => stems.filter((stem) => asked.includes(stem)).length > stems.length / 2;
  const signs = [[profile.name], ...profile.examples.map((example) => readRequest(example).job)];
  return foreignPhrases(job, profile).length === 0 && signs.map(stemsIn).some(hasMostOf);
}

function assistantsFor(request: string, profiles: readonly AssistantProfile[]): string[] {
  const byExample = profiles.filter(({ examples }) => examples.map(withoutPaths).includes(withoutPaths(request)));
  if (byExample.length > 0) return namesOf(byExample);
  const { config, unread, namesWorkflow, job } = readRequest(request);
  if (namesWorkflow && unread.length === 0) return [config.workflow];
  return namesOf(profiles.filter((profile) => !isWorkflow(profile.name) && fits(profile, job)));
}

function routeClause(clause: string, profiles: readonly AssistantProfile[]): Routing {
  const assistants = assistantsFor(clause, profiles);
  if (assistants.length === 1) return { tasks: [{ assistant: assistants[0]!, request: clause }], notUnderstood: [] };
  if (assistants.length > 1) return { tasks: [], notUnderstood: [`${clause} (${assistants.join(' or ')}?)`] };
  const { unread, namesWorkflow } = readRequest(clause);
  return { tasks: [], notUnderstood: namesWorkflow ? unread : [clause] };
}

const SEPARATOR = /(?:\s*[,;]\s*|\.\s+|\s+(?=(?:and|then)\s))(?:(?:and|then|also)\s+)*/gi;

/** The stretches between a request's separators. No path or band is cut. */
function piecesOf(request: string): { from: number; to: number }[] {
  const masked = withBandsMasked(withPathsReplaced(request, ({ from, to }) => '_'.repeat(to - from)));
  const separators = [...masked.matchAll(SEPARATOR)];
  const starts = [0, ...separators.map(({ 0: text, index }) => index + text.length)];
  return starts.map((from, i) => ({ from, to: separators[i]?.index ?? request.length }));
}

const surveysIn = (words: string) => pathsNamedIn(words).filter(({ path, isOutput }) => !isOutput && !isSideFile(path));

const namesSurvey = (words: string): boolean => surveysIn(words).length > 0;

function namesJob(words: string): boolean {
  const { namesWorkflow, job } = readRequest(words);
  return namesWorkflow || job.length > 0;
}

/** A clause starts where the words name both a job and a survey. Null if a job between two clauses could belong to either. */
function clausesOf(request: string): string[] | null {
  const clauses: string[] = [];
  let clause = { from: 0, to: 0 };
  let endsInLoneJob = false;
  for (const piece of piecesOf(request)) {
    const words = request.slice(piece.from, piece.to);
    const soFar = request.slice(clause.from, clause.to);
    if (namesSurvey(soFar) && namesSurvey(words) && namesJob(words)) {
      if (endsInLoneJob) return null;
      clauses.push(soFar);
      clause = piece;
    } else {
      clause = { from: clause.from, to: piece.to };
    }
    endsInLoneJob = !namesSurvey(words) && readRequest(words).config.workflow !== 'qc';
  }
  return [...clauses, request.slice(clause.from, clause.to)];
}

/** As in "./a in TM and ./b". Settings that stand before all of a clause's surveys, or after all, are for each. */
function hasSettingsAmongSurveys(clause: string): boolean {
  const surveys = surveysIn(clause);
  return surveys.length > 1 && readRequest(clause.slice(surveys[0]!.to, surveys.at(-1)!.from)).hasSettings;
}

/** As in "QC ./a, with strike 30, invert ./b". */
function hasLooseSettings(request: string): boolean {
  const pieces = piecesOf(request).map(({ from, to }) => request.slice(from, to));
  return pieces.some((words) => !namesSurvey(words) && readRequest(words).hasSettings);
}

/** Tasks run at the same time, so none can read what another writes. */
export function readsItsOutput(request: string): boolean {
  const paths = pathsNamedIn(request);
  return paths.some(
    (input) =>
      !input.isOutput && paths.some(({ path, isOutput }) => isOutput && `${input.path}/`.startsWith(`${path}/`)),
  );
}

export function routeByWords(request: string, profiles: readonly AssistantProfile[]): Routing {
  const clauses = clausesOf(request);
  const refusal = (why: string): Routing => ({ tasks: [], notUnderstood: [`${request} (${why})`] });
  if (!clauses) return refusal('which survey is each job for?');
  if (clauses.some(hasSettingsAmongSurveys) || (clauses.length > 1 && hasLooseSettings(request))) {
    return refusal('which survey is each setting for?');
  }
  const routings = clauses.map((clause) => routeClause(clause, profiles));
  return {
    tasks: routings.flatMap(({ tasks }) => tasks),
    notUnderstood: routings.flatMap(({ notUnderstood }) => notUnderstood),
  };
}

export function notUnderstoodError(parts: readonly string[], fix: string): PlanError {
  const quoted = parts.map((part) => `"${part}"`).join(', ');
  return new PlanError(`Not understood: ${quoted}. Nothing was run.`, `mtflow agents lists what can be asked. ${fix}`);
}

/** The name of a run that has these tasks, and of its folder unless another is given. */
export function runNameOf(tasks: readonly Pick<Task, 'assistant'>[]): string {
  const [first, second] = new Set(tasks.map(({ assistant }) => assistant));
  return first === undefined || second !== undefined ? 'assistants' : `${first}_assistant`;
}
