import fs from 'node:fs';
import path from 'node:path';
import { describeBrowser, withPage } from '../support/browser';
import { synthetic, testLong } from '../support/data';
import { mtflow, scratch, until } from '../support/drive.cjs';
import { temporal, withClient } from '../support/temporal';
import { forward } from '../support/toys';

const execute = (id, input) =>
  temporal(
    'workflow',
    'execute',
    '--type',
    'coordinate',
    '--task-queue',
    'mtflow',
    '--workflow-id',
    id,
    '--input',
    JSON.stringify(input),
  );
const query = async (id, type) =>
  (await temporal('workflow', 'query', '--workflow-id', id, '--type', type)).json.queryResult[0];
const occam2d = (outputDir, more) => ({
  plan: 'occam2d',
  config: { path: synthetic('profile-clean'), outputDir },
  ...more,
});

test("Temporal's command line starts a run, reads its preview and status, and resumes it", async () => {
  const out = scratch();
  expect((await execute('from-cli', occam2d(out))).json.result.status).toBe('success');
  expect(path.join(out, 'occam2d/OccamStartup')).toExist();
  expect((await query('from-cli', 'preview')).summary).toBe('Workflow preview: 7 steps.');
  expect((await query('from-cli', 'status')).state).toBe('success');
  await execute('from-cli-dry', occam2d(out, { dryRun: true, resume: true }));
  expect((await query('from-cli-dry', 'preview')).data.steps.map(({ action }) => action)).toEqual(
    Array(7).fill('reuse'),
  );
});

test.each([
  [null, /one JSON object/],
  [{ plan: 'ocam2d', config: {} }, /Did you mean 'occam2d'/],
  [{ plan: 'qc', config: { path: '.' } }, /no outputDir/],
  [{ plan: 'qc', dryrun: true }, /Did you mean 'dryRun'/],
  [{ plan: { name: 'x', steps: 3 } }, /steps cannot be 3/],
  [{ plan: 'occam2d', config: { path: '.', outputDir: 'o', 'occam2d.modes': 'te,tx' } }, /^Step 'occam2d'.*"tx"/],
  [
    { plan: 'qc', config: { path: '.', outputDir: 'o', periodRange: [10, 1] } },
    /^Step 'qc'.*shorter period comes first/,
  ],
])('the input %j fails the workflow with a readable message', async (input, message) => {
  expect(
    (await execute(`bad-${String(message)}`, input)).json.closeEvent.workflowExecutionFailedEventAttributes.failure
      .message,
  ).toMatch(message);
});

test('an approval can be a Temporal update', async () => {
  const run = execute('by-update', {
    plan: { name: 'one', steps: [forward('a', { approval: true })] },
    config: { outputDir: scratch() },
  });
  await until(
    async () =>
      (await temporal('workflow', 'update', 'execute', '--workflow-id', 'by-update', '--name', 'approve')).code === 0,
  );
  expect((await run).json.result.status).toBe('success');
});

test.each(['LastWorkflowTask', 'FirstWorkflowTask'])(
  'a failed run that is reset to its %s goes on once the cause is gone',
  async (type) => {
    const survey = path.join(scratch(), 'late');
    await execute(type, { plan: 'qc', config: { path: survey, outputDir: scratch() } });
    fs.cpSync(synthetic('layered'), survey, { recursive: true });
    await temporal('workflow', 'reset', '--workflow-id', type, '--type', type, '--reason', 'The files are there now.');
    expect((await mtflow(['result', type, '--json'])).json).toMatchObject({
      error: null,
      data: { report: { status: 'success' } },
    });
  },
);

test('an assistant run that is reset to after an earlier failure replays it as it was', async () => {
  const id = 'reset-assistant';
  const request = `QC "${path.join(scratch(), 'absent')}"`;
  const first = (await mtflow(['ask', '--agent', request, '--out', scratch(), '--id', id, '--json'])).json;
  expect(first.data.load.status).toBe('failed');
  await temporal('workflow', 'reset', '--workflow-id', id, '--type', 'LastWorkflowTask', '--reason', 'Once more.');
  const second = (await mtflow(['watch', id, '--json'])).json;
  expect(second.runId).not.toBe(first.runId);
  expect([second.error, Object.keys(second.data)]).toEqual([first.error, Object.keys(first.data)]);
}, 60_000);

test('a failed run whose steps may overlap can be reset too', async () => {
  const survey = path.join(scratch(), 'late');
  const plan = { name: 'overlapping', concurrency: 2, steps: [{ name: 'load', agent: 'MTLoaderAgent' }] };
  await execute('reset-overlapping', { plan, config: { path: survey, outputDir: scratch() } });
  fs.cpSync(synthetic('layered'), survey, { recursive: true });
  const flags = ['--workflow-id', 'reset-overlapping', '--type', 'LastWorkflowTask', '--reason', 'It is there now.'];
  await temporal('workflow', 'reset', ...flags);
  expect((await mtflow(['watch', 'reset-overlapping', '--json'])).json.status).toBe('success');
});

test('histories are kept for more than a year', async () => {
  const { config } = await withClient((client) => client.workflowService.describeNamespace({ namespace: 'default' }));
  expect(Number(config.workflowExecutionRetentionTtl.seconds)).toBeGreaterThan(365 * 86_400);
});

describeBrowser('the Web UI (needs chromium)', () => {
  testLong("its form starts a run, and it shows the steps' names and summaries", () =>
    withPage(process.env.TEST_UI, async (page) => {
      const out = scratch();
      await page.goto(
        `${process.env.TEST_UI}/namespaces/default/workflows/start-workflow?workflowId=from-ui&taskQueue=mtflow&workflowType=coordinate`,
      );
      const editor = page.locator('.cm-content').first();
      await editor.fill(JSON.stringify(occam2d(out)));
      await editor.blur();
      await page.getByRole('button', { name: 'Start Workflow' }).last().click();
      await until(() => fs.existsSync(path.join(out, 'checkpoints/workflow_state.json')));
      await page.goto(`${process.env.TEST_UI}/namespaces/default/workflows/from-ui`);
      await page.getByText('static_shift: StaticShiftAgent').first().waitFor();
      await page.getByText('User Metadata').first().click();
      const details = await until(
        async () =>
          (await Promise.all(page.frames().map((frame) => frame.innerText('body').catch(() => '')))).find((text) =>
            text.includes('Wrote an Occam2D deck'),
          ),
        30_000,
      );
      expect(details).toContain('Loaded 24 stations');
    }),
  );
});
