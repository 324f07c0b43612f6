// A plug-in in TypeScript: an assistant that takes a survey and a table of boreholes, and ends in a tied section.
//   mtflow ask --agent 'Tie examples/profile to the boreholes in examples/profile-wells.csv' --plugin examples/tied-section.ts --dry-run
import {
  defineAgent,
  doubt,
  inversionSchema,
  modelAlongLog,
  note,
  readBoreholes,
  z,
  type AssistantProfile,
  type Inversion,
  type Plugin,
} from 'mtflow';

const significant = (value: number): number => Number(value.toPrecision(3));

const wellTie = defineAgent({
  name: 'WellTieAgent',
  description: "Compares the boreholes' logs with the section that they pass through.",
  wiring: { step: 'tie', requires: { inversion: 'inversion' }, produces: { tie: 'typicalFactor' } },
  fileInputs: { boreholes: 'table' },
  inReport: { topic: 'model', title: 'The tie to the boreholes' },
  input: z.object({
    inversion: inversionSchema,
    boreholes: z.string().describe('A table of boreholes, with their resistivities.'),
    maxFactor: z
      .number()
      .min(1)
      .default(2)
      .describe('A log is tied if the section is typically within this factor of it.'),
  }),
  output: z.object({ typicalFactor: z.number().nullable(), tied: z.array(z.string()), untied: z.array(z.string()) }),

  async run({ inversion, maxFactor }, context) {
    const section = await context.read<Inversion>(inversion);
    const stationNames = section.stations.map(({ name }) => name);
    // The inversion has already named any hole whose station is not there.
    const holes = readBoreholes((await context.inputText('boreholes'))!, stationNames, () => null);
    const rows = holes.flatMap((hole) =>
      modelAlongLog(section, hole).map(({ topM, baseM, loggedOhmM, modelledOhmM }) => ({
        borehole: hole.name,
        topM: significant(topM),
        baseM: significant(baseM),
        loggedOhmM: significant(loggedOhmM),
        modelledOhmM: significant(modelledOhmM),
      })),
    );
    const columns = ['borehole', 'topM', 'baseM', 'loggedOhmM', 'modelledOhmM'] as const;
    context.saveTable('tie', columns, rows, 'Each log beside the section.');

    /** By how many times the two differ, on the average over the holes' length. Null with no length. */
    function factorOf(stretches: typeof rows): number | null {
      let lengthM = 0;
      let total = 0;
      for (const { topM, baseM, loggedOhmM, modelledOhmM } of stretches) {
        lengthM += baseM - topM;
        total += (baseM - topM) * Math.abs(Math.log(modelledOhmM / loggedOhmM));
      }
      return lengthM > 0 ? significant(Math.exp(total / lengthM)) : null;
    }
    const compared = [...new Set(rows.map(({ borehole }) => borehole))];
    const tied = compared.filter((name) => factorOf(rows.filter(({ borehole }) => borehole === name))! <= maxFactor);
    const untied = compared.filter((name) => !tied.includes(name));
    const stations = holes.map(({ name }) => name).filter((name) => !compared.includes(name));
    context.report(
      note('not_compared', 'Not compared, having no resistivities near the section: {stations}.', { stations }),
    );
    if (untied.length > 0) context.report(doubt('not_tied', 'The section is not tied to {untied}.', { untied }));
    return {
      summary: `The section follows ${tied.length} of ${compared.length} logs within a factor of ${maxFactor}. It was drawn to them, so that is no check of it.`,
      data: { typicalFactor: factorOf(rows), tied, untied },
    };
  },
});

const SKILL = `
## Planner

- The inversion follows the logs by itself, and names any that is at odds with the soundings. Never loosen maxFactor to make a log tie.
- If the section misses its target, look at evaluate/rms_by_station.csv. Propose to load again without a station that is far above the rest.

## Reporter

- field: invert.rms
- field: tie.tied
`;

const assistant: AssistantProfile = {
  name: 'tied-section',
  description: 'Inverts a line for a section that is tied to the logs of boreholes or wells.',
  persona:
    'You are an exploration geophysicist. You sign no section that does not fit both the soundings and the holes.',
  examples: ['Tie ./edi to the boreholes in wells.csv', 'Make a tied section of ./edi'],
  status: 'experimental',
  inputRoles: {
    path: 'the folder of field files.',
    boreholes: { description: 'a table of boreholes, with their resistivities.', kind: 'file', holds: 'boreholes' },
    coordinates: { description: "a table of the stations' positions.", required: false },
    masks: { description: 'a table of values to leave out.', required: false },
  },
  preset: 'invert2d',
  tools: [
    'MTLoaderAgent',
    'DataQCAgent',
    'StaticShiftAgent',
    'DistortionAgent',
    'FrequencyDecimationAgent',
    'Invert2DAgent',
    'InversionEvaluationAgent',
    'WellTieAgent',
    'ReportAgent',
  ],
  route: ['checked', 'regional', 'decimated', 'inversion', 'evaluation', 'tie', 'report'],
  finalProduct: 'tie',
  skills: [SKILL],
};

export default { agents: [wellTie], assistants: [assistant] } satisfies Plugin;
