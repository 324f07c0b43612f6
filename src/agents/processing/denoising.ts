import * as z from 'zod';
import { beforeAndAfter } from '../../figures/pseudosections/soundings';
import { medianOrNull } from '../../mt/numerics/statistics';
import { denoise, DENOISE_METHODS } from '../../mt/processing/denoise';
import { scatterSnr } from '../../mt/quality/noise';
import { alongProfile } from '../../mt/quality/station-pairs';
import { hasImpedance } from '../../mt/survey/station';
import { figurePaths, listOf, sites, type ReportOf } from '../fields';
import { BaseAgent } from '../framework/base-agent';
import type { AgentContext } from '../framework/context';
import { WORKS } from '../framework/works';

const input = z.object({
  sites,
  method: listOf(DENOISE_METHODS).default(['smooth']).describe('One filter, or several to apply in turn.'),
  halfWindow: z.int().min(2).max(20).default(3).describe('Frequencies, or for emap stations, on each side.'),
  rank: z.int().min(0).max(10).default(2).describe("For rpca: beyond the mean curve and each station's level."),
});

const output = z.object({
  denoisedSites: sites.describe('The survey with its noisy values replaced.'),
  snrBefore: z.number().nullable().describe('The median of signal over the scatter between neighbouring frequencies.'),
  snrAfter: z.number().nullable(),
  figurePaths,
});

const METHODS: Record<(typeof DENOISE_METHODS)[number], [method: string, work: string]> = {
  smooth: [
    'Curves are replaced by an error-weighted local quadratic through the values that are not outliers (Cleveland 1979, JASA 74, 829).',
    WORKS.cleveland1979,
  ],
  hampel: ['Spikes are replaced by the median of their window (Hampel 1974, JASA 69, 383).', WORKS.hampel1974],
  rpca: [
    'Spikes are replaced by a robust low-rank fit across stations (after Candès, Li, Ma and Wright 2011, JACM 58, 11).',
    WORKS.candes2011,
  ],
  emap: [
    'Impedances are averaged over a window that grows with the skin depth (Torres-Verdín and Bostick 1992, Geophysics 57, 603).',
    WORKS.torresVerdin1992,
  ],
};

export class DenoisingAgent extends BaseAgent<typeof input, typeof output> {
  override readonly name = 'DenoisingAgent';
  override readonly description =
    'Smooths curves and replaces spikes. Error bars stay as measured, and gaps stay gaps.';
  override readonly wiring = {
    step: 'denoise',
    requires: { sites: 'survey' },
    produces: { survey: 'denoisedSites', denoised: 'denoisedSites' },
  };
  override readonly inReport: ReportOf<typeof output> = { topic: 'processing', title: 'Noise removal' };
  readonly input = input;
  readonly output = output;

  async run(options: z.output<typeof input>, context: AgentContext) {
    const survey = await context.readSurvey(options.sites);
    let denoised = survey;
    for (const method of options.method) {
      denoised = denoise(denoised, method, options);
      context.cite(...METHODS[method]);
    }

    const pairs = survey.map((before, i) => ({ before, after: denoised[i]! }));
    if (survey.some(hasImpedance)) {
      const ordered = alongProfile(pairs, ({ before }) => before);
      context.saveFigure(beforeAndAfter('Apparent resistivity before and after denoising.', ordered));
    }
    const rows = pairs.map(({ before, after }) => ({
      station: before.name,
      snrBefore: scatterSnr(before),
      snrAfter: scatterSnr(after),
    }));
    const caption = 'Signal over the scatter between neighbouring frequencies.';
    context.saveTable('signal_to_noise', ['station', 'snrBefore', 'snrAfter'], rows, caption);

    const snrBefore = medianOrNull(rows.map((row) => row.snrBefore));
    const snrAfter = medianOrNull(rows.map((row) => row.snrAfter));
    const change =
      snrBefore && snrAfter ? `; signal to scatter went from ${snrBefore.toFixed(0)} to ${snrAfter.toFixed(0)}` : '';
    return {
      summary: `Denoised ${survey.length} stations by ${options.method.join(', then ')}${change}.`,
      data: { denoisedSites: await context.saveSurvey(denoised), snrBefore, snrAfter },
    };
  }
}
