/** How several models fit their data: by mode, and against their roughness. */
import { stationChart, type StationChart } from '../../figures/charts/station-chart';
import { tradeOffChart, type TradeOffChart } from '../../figures/comparison/trade-off';
import { commonMisfits, rmsByMode } from '../../mt/comparison/common-misfit';
import { tradeOffOf } from '../../mt/comparison/trade-off';
import { rmsOf } from '../../mt/model/fit';
import { fittedModes } from './differences';
import type { NamedModel } from './side-by-side';

interface MeasuredModel extends NamedModel {
  /** Short, for a chart. */
  label: string;
  roughness: number;
}

export interface LabelledModels {
  models: readonly MeasuredModel[];
  /** What the labels are, as a sentence. */
  legend: string;
}

export interface FitByMode {
  modes: string[];
  /** For each model, its RMS in each mode; null where it fitted no such data. */
  misfits: (number | null)[][];
}

export interface TradeOffFindings {
  chart: TradeOffChart;
  /** The name of the model there. */
  corner: string | null;
  /** For each model, where the misfits on the chart are not their own. */
  commonRms?: number[];
  conclusion: string;
}

interface ChartMisfits {
  misfits: number[];
  isOwn: boolean;
  /** For the caption. */
  note: string;
  whyUnranked?: string;
}

const TOO_FEW_IN_COMMON =
  'The variants have too few data in common, so each misfit is of other data, and they cannot be ranked.';
const OTHER_MODES =
  "The variants were fitted to different modes, so they are not ranked: a misfit here leaves out data that a model's roughness has paid for. For a corner, sweep with one set of modes.";

/** Misfits that differ by less than this share are the same but for a solver's rounding. */
const SAME_MISFIT = 1e-3;

const MODE_TITLES: Record<string, string> = { te: 'TE', tm: 'TM' };

export const modeTitle = (mode: string): string => MODE_TITLES[mode] ?? mode;

export function fitByMode(models: readonly NamedModel[]): FitByMode {
  const byMode = models.map(({ inversion }) => rmsByMode(inversion.fit));
  // The impedances' names are the short ones, and come before the tipper.
  const modes = [...new Set(byMode.flatMap((misfits) => [...misfits.keys()]))].sort(
    (a, b) => a.length - b.length || a.localeCompare(b),
  );
  return { modes, misfits: byMode.map((misfits) => modes.map((mode) => misfits.get(mode) ?? null)) };
}

/** A row for each model, with its name under `nameColumn`. */
export function fitRows(models: readonly NamedModel[], { modes, misfits }: FitByMode, nameColumn: string) {
  const rows = models.map(({ name }, index): Record<string, string | number | null> => {
    return { [nameColumn]: name, ...Object.fromEntries(modes.map((mode, k) => [mode, misfits[index]![k] ?? null])) };
  });
  return { columns: [nameColumn, ...modes], rows };
}

export function fitChart({ models, legend }: LabelledModels, { modes, misfits }: FitByMode): StationChart {
  const series = modes.map((mode, k) => ({ name: modeTitle(mode), values: misfits.map((ofModel) => ofModel[k]!) }));
  const caption = `Each variant's misfit by mode, against its own errors. The dashed line is a fit within them. ${legend}`;
  const data = { stations: models.map(({ label }) => label), series };
  return stationChart('fit_by_mode', caption, data, { title: 'RMS misfit', log: true, reference: 1 });
}

/** What the chart's misfits are, and what its caption must say of them. */
function comparableMisfits(models: readonly MeasuredModel[]): ChartMisfits {
  const own = models.map(({ inversion }) => rmsOf(inversion.fit));
  const common = commonMisfits(models.map(({ inversion }) => inversion.fit));
  if (!common) return { misfits: own, isOwn: true, note: '', whyUnranked: TOO_FEW_IN_COMMON };
  const haveOtherModes = new Set(models.map(({ inversion }) => fittedModes(inversion))).size > 1;
  const whyUnranked = haveOtherModes ? OTHER_MODES : undefined;
  if (common.misfits.every((rms, index) => Math.abs(rms / own[index]! - 1) < SAME_MISFIT)) {
    return { misfits: own, isOwn: true, note: '', whyUnranked };
  }
  const note = `The variants' data or errors differ, so each misfit here is over the ${common.nData} data that all have, each with the smallest error that any gave that value.`;
  return { misfits: common.misfits, isOwn: false, note, whyUnranked };
}

function conclusionOf(corner: string | null, front: readonly string[]): string {
  if (corner) {
    return `The corner is at ${corner}: a better fit costs much more roughness, and a smoother model much more misfit. It is a guide, and depends on the values tried.`;
  }
  if (front.length === 1)
    return `There is no trade-off: no variant is smoother than ${front[0]}, and none fits better.`;
  if (front.length < 3) return 'There is no corner: that takes three variants which no other beats in both respects.';
  return 'There is no corner: over these values the curve does not bend, or hardly moves. Try a wider range.';
}

export function tradeOffAmong({ models, legend }: LabelledModels): TradeOffFindings {
  const { misfits, isOwn, note, whyUnranked } = comparableMisfits(models);
  const points = models.map(({ label, roughness }, index) => ({ label, roughness, rms: misfits[index]! }));
  const tradeOff = whyUnranked ? { front: [], corner: null } : tradeOffOf(points);
  const nameOf = (point: (typeof points)[number]) => models[points.indexOf(point)]!.name;
  const corner = tradeOff.corner && nameOf(tradeOff.corner);

  const line = tradeOff.front.length > 1 ? 'The line joins the variants that no other beats in both.' : '';
  const caption = ['Misfit against roughness.', legend, line, note].filter(Boolean).join(' ');
  const misfitTitle = isOwn ? 'RMS misfit' : 'RMS misfit, with common errors';
  return {
    chart: tradeOffChart(caption, { ...tradeOff, points, misfitTitle }),
    corner,
    commonRms: isOwn ? undefined : misfits,
    conclusion: whyUnranked ?? conclusionOf(corner, tradeOff.front.map(nameOf)),
  };
}
