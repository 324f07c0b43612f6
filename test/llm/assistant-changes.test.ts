/** An assistant that leaves its route, and what people see of its reasoning. */
import { configureAgents, runAssistant } from 'mtflow';
import fs from 'node:fs';
import path from 'node:path';
import { followRoute, KEY, situationIn, streamed, thinking, toolUse, withClaude } from '../support/claude';
import { readJson, synthetic, truthOf } from '../support/data';
import { scratch, startMtflow, until } from '../support/drive.cjs';
import { modelError, sectionSampler } from '../support/section-earths.cjs';
import { historyOf, untilStatus, withClient } from '../support/temporal';

const PNG_START = 'iVBORw0KGgo';

/** The example line, where the file of S08, over the conductor, holds what was measured at S18, over the resistor. Its tables name S08 too. */
function misfiledSurvey() {
  const folder = path.join(scratch(), 'misfiled');
  fs.cpSync(synthetic('profile-shifted'), folder, { recursive: true });
  const partsOf = (name) => fs.readFileSync(path.join(folder, `${name}.edi`), 'utf8').split(/(?=^>FREQ)/m);
  fs.writeFileSync(path.join(folder, 'S08.edi'), partsOf('S08')[0] + partsOf('S18')[1]);
  fs.writeFileSync(path.join(folder, 'masks.csv'), 'station,frequency\nS08,1000\n');
  fs.writeFileSync(path.join(folder, 'holes.csv'), 'borehole,station,from,to,unit\nDH,S08,0,100,cover\n');
  return folder;
}

function trueSection() {
  const { model, stations } = truthOf('profile-shifted');
  const layers = model.layers.map((layer) => ({ topM: layer.top_m, resistivity: layer.resistivity_ohm_m }));
  const bodies = model.blocks.map(({ y_min_m: from, y_max_m: to, top_m: top, bottom_m: bottom, ...block }) => ({
    resistivity: block.resistivity_ohm_m,
    outline: [[from, top], [to, top], [to, bottom], [from, bottom]], // prettier-ignore
  }));
  return { earth: { layers, bodies }, offsetsM: stations.map(({ y_m: yM }) => yM), scoredDepthsM: [40, 3000] };
}

/** It reads the worst station off the table that it is shown, so it can only succeed if the look does. */
function mendingModel(request) {
  const { turns, views } = situationIn(request);
  const last = turns.at(-1);
  if (last?.observation.step === 'evaluate') return toolUse('look', { step: 'evaluate', file: 'model.svg' });
  if (last?.choice.file === 'model.svg')
    return toolUse('look', { step: 'evaluate', file: 'rms_by_station.csv', sortBy: 'rms' });
  if (last?.choice.kind !== 'look') return followRoute(request);
  const [worst] = views.at(-1).text.split('\n')[2].split(',');
  return toolUse('MTLoaderAgent', { exclude: [worst], reason: `${worst} has by far the worst misfit.` });
}

const withModel = (reply, words, options, check) =>
  withClaude(reply, async (requests) => {
    configureAgents({ apiKey: KEY });
    const outputDir = scratch();
    const result = await runAssistant(words, { outputDir, ...options }).finally(() => configureAgents({}));
    await check(result, outputDir, requests);
  });

test('a section that does not fit leads to a look at the residuals, a proposal, and a better section', () => {
  const asked = [];
  const attend = async (waiting) => {
    asked.push(waiting);
    return { approved: true };
  };
  const options = { attend, config: { 'decimate.nPerDecade': 3 } };
  return withModel(mendingModel, `Invert "${misfiledSurvey()}"`, options, (result, out, requests) => {
    expect(asked).toMatchObject([
      {
        kind: 'approval',
        step: 'load_2',
        why: 'S08 has by far the worst misfit.',
        change: expect.stringMatching(/^run load again with exclude=\["S08"\] and then redo qc, .*evaluate$/),
      },
    ]);
    expect(requests.at(-1).messages[0].content[0].source.data).toMatch(new RegExp(`^${PNG_START}`));

    const errorOf = (step) => modelError(sectionSampler(path.join(out, step)), trueSection());
    const { turns } = readJson(out, 'assistant/journal.json');
    expect(turns.find(({ observation }) => observation.step === 'invert').observation.status).toBe('needs_review');
    expect(result.data.invert_2.data.rms).toBeLessThan(1.05);
    expect(errorOf('evaluate_2')).toBeLessThan(errorOf('evaluate'));
    expect(result.data).not.toHaveProperty('invert');
    expect(fs.readFileSync(path.join(out, 'report/report.md'), 'utf8')).toContain('S08 has by far the worst misfit.');
    expect(readJson(out, 'assistant/plan.json').steps.map(({ name }) => name)).toEqual(
      Object.keys(result.data).slice(0, -1),
    );
  });
});

const QC = `QC "${synthetic('layered')}"`;

const proposingDenoise = (request, n) => (n === 3 ? toolUse('DenoisingAgent') : followRoute(request));

test.each([
  ['is approved runs', { attend: async () => ({ approved: true }) }, true],
  ['is declined does not run', { attend: async () => ({ approved: false, reason: 'Raw data only.' }) }, false],
  ['nobody is there to approve does not run', {}, false],
])('an added step that %s, and uses up no recovery', (_, options, isAdded) =>
  withModel(proposingDenoise, QC, { ...options, maxRecoveries: 0 }, ({ data, status, warnings }) => {
    expect(status).toBe('success');
    expect('denoise' in data).toBe(isAdded);
    expect(warnings.some((warning) => warning.startsWith('The assistant wanted to add denoise'))).toBe(!isAdded);
  }),
);

test("a setting on a step's first call is a change too", () => {
  const narrowing = (request, n) =>
    n === 2 ? toolUse('DataQCAgent', { periodRange: [0.01, 1] }) : followRoute(request);
  return withModel(narrowing, QC, {}, ({ warnings }, out) => {
    expect(warnings).toContainEqual(
      expect.stringMatching(/^The assistant wanted to run qc with periodRange=\[0.01,1\]/),
    );
    expect(readJson(out, 'assistant/plan.json').steps[1].options).toEqual({});
  });
});

test('a later run in the folder removes the reruns of an earlier one', async () => {
  const outputDir = scratch();
  const rerunning = (request, n) =>
    n === 3 ? toolUse('DataQCAgent', { periodRange: [0.01, 1] }) : followRoute(request);
  await withModel(rerunning, QC, { outputDir, changes: 'allow' }, () => expect(path.join(outputDir, 'qc_2')).toExist());
  await runAssistant(QC, { outputDir, resume: true });
  expect(fs.readdirSync(outputDir).filter((name) => name.startsWith('qc'))).toEqual(['qc']);
});

test('its words show while it decides, beside the route, and only the decision enters history', () => {
  const words = 'First I read the files, since nothing is known yet.';
  let release;
  const seen = new Promise((resolve) => (release = resolve));
  const slowly = streamed(thinking(words, toolUse('MTLoaderAgent')), () => seen);
  return withClaude(
    (request, n) => (n === 1 ? slowly : followRoute(request)),
    async (_, env) => {
      const id = 'thinking-aloud';
      const run = startMtflow(
        ['ask', '--agent', QC, '--out', scratch(), '--json', '--id', id, '--plugin', 'examples/survey-note.mjs'],
        { env },
      );
      await until(() => run.seen.stderr.includes('nothing is known yet.'));
      const route = ['load', 'qc', 'static_shift', 'phase', 'export_edi', 'report'];
      expect(run.seen.stderr).toContain(`Route ahead: ${route.join(' → ')}`);
      expect((await untilStatus(id, ({ thought }) => thought?.includes(words))).routeAhead).toEqual(route);
      const preview = await withClient((client) => client.workflow.getHandle(id).query('preview'));
      expect(preview.data.steps.map(({ name }) => name)).toEqual(route);
      release();

      const { json, stderr } = await run.done;
      expect(stderr).toContain('why: Because of MTLoaderAgent.');
      const { events } = await historyOf(json);
      const results = events.flatMap((event) => event.activityTaskCompletedEventAttributes?.result?.payloads ?? []);
      const history = results.map(({ data }) => Buffer.from(data).toString()).join('\n');
      expect(history).toContain('Because of MTLoaderAgent.');
      expect(history).not.toContain(words);
    },
  );
});
