import * as z from 'zod';

/** The presets, and the assistants of the same names, that the patterns know. */
const WORKFLOWS = [
  'qc',
  'occam1d',
  'occam2d',
  'modem',
  'mare2dem',
  'occam2d-invert',
  'modem-invert',
  'invert2d',
  'invert3d',
  'basement',
] as const;

/** A request in plain words, as checked values. */
export const requestConfigSchema = z.strictObject({
  workflow: z.enum(WORKFLOWS),
  dataPath: z.string().nullable(),
  /** Where the request names several surveys. */
  otherPaths: z.array(z.string()),
  outputDir: z.string().nullable(),
  periodRange: z.array(z.number().positive()).length(2).nullable(),
  component: z.enum(['xy', 'yx', 'both']),
  stations: z.array(z.string()),
  excludedStations: z.array(z.string()),
  shiftMethod: z.enum(['kriging', 'ama', 'loess', 'refmedian', 'bilateral']).nullable(),
  strike: z.number().nullable(),
});

export const isWorkflow = (name: unknown): name is (typeof WORKFLOWS)[number] => WORKFLOWS.some((one) => one === name);

export type RequestConfig = z.output<typeof requestConfigSchema>;

/** `component` is `xy` unless another is asked for, so only the words show whether TE alone is meant. */
function onlyModeOf({ component }: RequestConfig, request: string): 'te' | 'tm' | null {
  if (component === 'yx') return 'tm';
  const namesTe = /(?<![\w/\\])(te|z?xy)(?![\w/\\])/i.test(request);
  return component === 'xy' && namesTe ? 'te' : null;
}

/** The settings of the step that makes the workflow's deck or model. */
function solverSettings(parsed: RequestConfig, request: string): Record<string, unknown> {
  const mode = onlyModeOf(parsed, request);
  const step = parsed.workflow === 'invert2d' ? 'invert' : parsed.workflow.replace(/-invert$/, '');
  if (step === 'qc' || step === 'modem' || step === 'invert3d' || step === 'basement') return {};
  if (step === 'occam1d') return { 'occam1d.mode': mode };
  return { [`${step}.modes`]: mode && [mode] };
}

/** The config of the preset that a request asks for. */
export function presetConfigOf(parsed: RequestConfig, request: string): Record<string, unknown> {
  const settings = {
    path: parsed.dataPath,
    periodRange: parsed.periodRange,
    strike: parsed.strike,
    'load.include': parsed.stations.length > 0 ? parsed.stations : null,
    'load.exclude': parsed.excludedStations.length > 0 ? parsed.excludedStations : null,
    'static_shift.method': parsed.shiftMethod,
    ...solverSettings(parsed, request),
  };
  return Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== null));
}

/** Every survey that a request names. */
export const surveysOf = ({ dataPath, otherPaths }: RequestConfig): string[] =>
  dataPath === null ? otherPaths : [dataPath, ...otherPaths];
