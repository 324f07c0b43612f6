import { least } from 'd3-array';
import * as z from 'zod';
import { soundingCurves } from '../../figures/curves/sounding-curves';
import { farFieldOf } from '../../mt/csamt/plane-wave';
import { DataError } from '../../mt/data-error';
import { BROADBAND_FREQUENCIES, misfitsTo, responseAt } from '../../mt/layered/response';
import { columnsOf, figurePaths, sites, type ReportOf } from '../fields';
import { BaseAgent } from '../framework/base-agent';
import type { AgentContext } from '../framework/context';
import { WORKS } from '../framework/works';

const positive = z.number().positive();

const input = z.object({
  resistivities: z.array(positive).min(1).max(1000).describe('In ohm·m, from the top; the last is the half-space.'),
  thicknessesM: z.array(positive).default([]).describe('One fewer than the resistivities.'),
  frequencies: z.array(positive).min(1).max(5000).optional().describe('In Hz. The default is 10 kHz to 0.001 Hz.'),
  sites: sites.optional().describe('Observed data to compare with.'),
  errorFloor: positive.default(0.025).describe('Of |Z|, for the misfit.'),
});

const responseRow = z.object({
  frequency: z.number(),
  resistivity: z.number(),
  phaseDeg: z.number(),
  zRe: z.number(),
  zIm: z.number(),
});

const output = z.object({
  response: z.array(responseRow),
  misfits: z.array(z.object({ station: z.string(), rms: z.number() })),
  figurePaths,
});

export class ForwardModelAgent extends BaseAgent<typeof input, typeof output> {
  override readonly name = 'ForwardModelAgent';
  override readonly description = 'Computes the response of a layered earth, and its misfit to observed data.';
  override readonly wiring = { step: 'forward', uses: { sites: 'survey' }, produces: { response: 'response' } };
  override readonly inReport: ReportOf<typeof output> = { topic: 'data', title: 'The response of a layered earth' };
  readonly input = input;
  readonly output = output;

  async run(options: z.output<typeof input>, context: AgentContext) {
    const { resistivities, thicknessesM } = options;
    if (thicknessesM.length !== resistivities.length - 1) {
      throw new DataError(
        `${resistivities.length} resistivities need ${resistivities.length - 1} thicknesses, not ${thicknessesM.length}.`,
        'The last layer is a half-space, and has none.',
      );
    }
    const earth = { resistivities, thicknessesM };
    const frequencies = (options.frequencies ?? BROADBAND_FREQUENCIES).toSorted((a, b) => b - a);
    const response = frequencies.map((frequency) => responseAt(earth, frequency));
    const survey = options.sites ? farFieldOf(await context.readSurvey(options.sites)) : [];
    const compared = misfitsTo(survey, earth, options.errorFloor);
    const misfits = compared.map(({ station, rms }) => ({ station, rms }));
    const best = least(compared, ({ rms }) => rms);

    const alsoShown = best ? `, and ${best.station}, which it fits best` : '';
    const caption = `The layered earth's response (line)${alsoShown}.`;
    const series = { name: 'model', values: best?.curve ?? [], model: response };
    context.saveFigure(soundingCurves('response', caption, 'Forward response', [series]));
    context.saveTable('response', columnsOf(responseRow), response);
    if (best) context.saveTable('misfits', ['station', 'rms'], misfits, "Misfit to each station's determinant.");
    context.cite(
      'The layered response is computed by the recursion of Wait (1954, Geophysics 19, 281).',
      WORKS.wait1954,
    );

    const bestFit = best ? `; the best fit is RMS ${best.rms.toFixed(2)} at ${best.station}` : '';
    return {
      summary: `Computed ${resistivities.length} layers at ${response.length} frequencies${bestFit}.`,
      data: { response, misfits },
    };
  }
}
