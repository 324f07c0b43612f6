// A plug-in that adds an agent, a preset and an assistant.
//   mtflow run qc-with-note examples/profile --plugin examples/survey-note.mjs --out out/note
import { BaseAgent, sitesSchema, soundingCurve, z } from 'mtflow';

/** A short note on a survey. The figures are computed; a model, if there is a key, only words them. */
export class SurveyNoteAgent extends BaseAgent {
  description = "Writes a note on the survey's size and resistivity.";
  wiring = { step: 'note', requires: { sites: 'survey' }, produces: { note: 'files' } };
  usesLlm = true;
  input = z.object({ sites: sitesSchema, audience: z.enum(['client', 'geophysicist']).default('client') });
  output = z.object({ medianResistivity: z.number(), files: z.array(z.string()) });

  async run({ sites, audience }, context) {
    const survey = await context.readSurvey(sites);
    const resistivities = survey
      .flatMap((station) => soundingCurve(station, 'xy').map((point) => point.resistivity))
      .sort((a, b) => a - b);
    const medianResistivity = resistivities[resistivities.length >> 1];
    const summary = `${survey.length} stations, with a median apparent resistivity of ${medianResistivity.toPrecision(3)} ohm·m.`;
    const llmInterpretation = await this.queryLlm(`Explain this to a ${audience} in two sentences: ${summary}`);
    return {
      summary,
      llmInterpretation,
      data: { medianResistivity, files: [context.writeFile('note.txt', `${summary}\n`)] },
    };
  }
}

export default {
  agents: [SurveyNoteAgent],
  presets: {
    'qc-with-note': {
      name: 'qc-with-note',
      description: 'QC, an optional survey note, and a report.',
      steps: [
        { name: 'load', agent: 'MTLoaderAgent' },
        { name: 'qc', agent: 'DataQCAgent', input: { sites: '${{ steps.load.data.sites }}' } },
        {
          name: 'note',
          agent: 'SurveyNoteAgent',
          required: false,
          input: { sites: '${{ steps.qc.data.cleanSites }}' },
        },
        { name: 'report', agent: 'ReportAgent', input: { results: '${{ steps }}' } },
      ],
    },
  },
  assistants: [
    {
      name: 'note',
      description: 'Writes a note on a survey.',
      examples: ['Write a note on ./edi for the client'],
      inputRoles: { path: 'the folder of field files.' },
      tools: ['MTLoaderAgent', 'DataQCAgent', 'SurveyNoteAgent'],
      route: ['checked'],
      finalProduct: 'note',
    },
  ],
};
