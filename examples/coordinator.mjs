// A plan in code, with a custom agent and a closure.   node examples/coordinator.mjs
import { AgentCoordinator, DataQCAgent, defineAgent, MTLoaderAgent, ReportAgent, z } from 'mtflow';

const worstStation = defineAgent({
  name: 'WorstStationAgent',
  input: z.object({ table: z.array(z.looseObject({ station: z.string(), fracOk: z.number() })) }),
  output: z.object({ station: z.string() }),
  run({ table }) {
    const [{ station, fracOk }] = table.toSorted((a, b) => a.fracOk - b.fracOk);
    return { summary: `${station} keeps the least of its values: ${(100 * fracOk).toFixed(1)} %.`, data: { station } };
  },
});

const coordinator = new AgentCoordinator('worst_station', { checkpointDir: 'out/script/checkpoints' })
  .addStep('load', new MTLoaderAgent())
  .addStep('qc', new DataQCAgent(), { input: ({ steps }) => ({ sites: steps.load.data.sites }) })
  .addStep('worst', worstStation, { inputFn: (results) => ({ table: results.qc.data.qcTable }) })
  .addStep('report', new ReportAgent(), { input: ({ steps }) => ({ results: steps }), required: false });

const result = await coordinator.execute({ path: 'examples/profile' }, { resume: true });
console.log(result.error ?? `${result.summary}\n${result.data.worst.summary}`);
process.exitCode = result.status === 'failed' ? 1 : 0;
