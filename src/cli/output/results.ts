import type { ChildOutcome, MeasuredVariant, StepStatus, SurveyOutcome } from '../../plan/protocol/messages';
import { isRecord } from '../../plan/results/artifact';
import { statusOf } from '../../plan/results/child-result';
import type { Preview } from '../../plan/results/preview';
import { statusInWords, type RunResult } from '../../plan/results/result';
import { SWEEP_COLUMNS } from '../../plan/sweep/axes';
import { EXIT } from '../exit';
import { paint, print, printable, printError, printJson, printTable, printWarning } from './terminal';

export interface ResultFlags {
  json?: boolean;
  strict?: boolean;
}

const STATUS_COLOURS = { success: 'green', needs_review: 'yellow', failed: 'red' } as const;

/** The files that a person opens first. */
const REPORT_FILE = /(report|summary|sweep)\.html$|report\.pdf$|assistant.report\.md$/;

const listIn = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** A sweep's, as its last step gives them. */
function variantsIn({ data }: RunResult): MeasuredVariant[] {
  return listIn(data.sweep?.data?.variants).filter((one) => isRecord(one) && 'variant' in one) as MeasuredVariant[];
}

function childLine(name: string, { status, cancelled, note, elapsedSeconds, stepsRun }: ChildOutcome): StepStatus {
  const reused = stepsRun === 0 && status !== 'failed';
  return { name, state: status, cancelled, summary: note, elapsedSeconds, reused };
}

/** A finished run's lines on the board: its surveys or variants, if it had any, and its steps. */
export function finalSteps(result: RunResult): StepStatus[] {
  const surveys = listIn(result.data.summary?.data?.surveys) as SurveyOutcome[];
  return [
    ...surveys.map((outcome) => childLine(outcome.survey, outcome)),
    ...variantsIn(result).map((outcome) => childLine(outcome.variant, outcome)),
    ...Object.entries(result.data).map(([name, step]) => ({ ...step, name, state: step.status })),
  ];
}

function printVariants(variants: readonly MeasuredVariant[]): void {
  if (!variants.some(({ rms }) => rms !== null)) return;
  const rows = variants.map((one) => [
    one.variant,
    statusInWords(statusOf(one)),
    one.rms?.toFixed(3) ?? '',
    one.roughness?.toFixed(1) ?? '',
  ]);
  printTable(SWEEP_COLUMNS, rows);
}

function printForPeople(result: RunResult): void {
  for (const warning of result.warnings) printWarning(warning);
  printVariants(variantsIn(result));
  print(paint(STATUS_COLOURS[result.status], printable(result.summary)));
  // A child run's steps have no data.
  const files = Object.values(result.data).flatMap(({ data }) => listIn(data?.files).map(String));
  for (const report of files.filter((file) => REPORT_FILE.test(file))) print(`Report: ${printable(report)}`);
}

/** Gives the exit code. */
export function printResult(result: RunResult, { json, strict }: ResultFlags): number {
  if (json) printJson(result);
  else printForPeople(result);
  if (result.status === 'failed') {
    printError(result.error ?? result.summary, result.errorFixHint);
    return EXIT.failed;
  }
  return result.status === 'needs_review' && strict ? EXIT.needsReview : EXIT.ok;
}

/** Gives the exit code. */
export function printPreview(preview: Preview, { json }: ResultFlags): number {
  if (json) printJson(preview);
  else print(printable(`${preview.data.plan}\n${preview.summary}`));
  return EXIT.ok;
}
