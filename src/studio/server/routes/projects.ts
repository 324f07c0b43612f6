/** Surveys, their edits, and starting runs of them. */
import { Hono } from 'hono';
import * as z from 'zod';
import { whyNotReady } from '../../../plan/assistant/profile';
import { resolvePlan } from '../../../plan/definition/catalogue';
import { valuesSchema } from '../../../plan/definition/schema';
import type { Installed } from '../installed';
import { subfoldersOf } from '../project/folders';
import { addInputFile, inputChoicesOf } from '../project/input-files';
import { solvedIn } from '../project/solved';
import { assistantRequest } from '../runs/assistant-request';
import { commandFor, plainRunFolder, planRequest } from '../runs/requests';
import type { Services } from '../services';
import { askSchema, changeSchema, checked, launchSchema, memoryNameSchema, pathSchema } from './schemas';

function catalogue({ agents, presets, profiles }: Installed) {
  return {
    agents: agents.map(({ name, description, input }) => ({ name, description, input })),
    presets: Object.keys(presets).map((name) => resolvePlan(name, presets)),
    assistants: profiles.map((profile) => ({ ...profile, whyNotReady: whyNotReady(profile, process.env) })),
  };
}

export type Catalogue = ReturnType<typeof catalogue>;

export function projectRoutes({ installed, projects, analyst, runs }: Services) {
  return new Hono()
    .get('/session', (c) => {
      return c.json({
        opened: projects.list(),
        workingFolder: process.cwd(),
        hasModel: Boolean(process.env.ANTHROPIC_API_KEY),
      });
    })
    .get('/memory', (c) => c.json(projects.memory.readAll()))
    .put('/memory/:name', checked('param', memoryNameSchema), checked('json', valuesSchema), (c) => {
      projects.memory.write(c.req.valid('param').name, c.req.valid('json'));
      return c.json(null);
    })
    .get('/catalogue', (c) => c.json(catalogue(installed)))
    .post('/folders', checked('json', pathSchema), async (c) => c.json(await subfoldersOf(c.req.valid('json').path)))
    .post('/projects', checked('json', pathSchema), async (c) => {
      const project = await projects.open(c.req.valid('json').path);
      return c.json(project.summary);
    })
    .delete('/projects/:id', (c) => {
      projects.close(c.req.param('id'));
      return c.json(null);
    })
    .get('/projects/:id/edits', checked('query', z.object({ known: z.string().optional() })), async (c) => {
      const { known } = c.req.valid('query');
      // A page that has just been loaded also learns of changes to the field files.
      const { saved } = await projects.get(c.req.param('id')).current({ looksAtSurvey: known === undefined });
      return c.json(saved.revision === known ? null : saved);
    })
    .post('/projects/:id/edits', checked('json', changeSchema), async (c) => {
      const { saved } = await projects.get(c.req.param('id')).change(c.req.valid('json'));
      return c.json(saved);
    })
    .get('/projects/:id/survey', async (c) => {
      const { survey } = await projects.get(c.req.param('id')).current();
      return c.json(survey.shown);
    })
    .get('/projects/:id/flags', async (c) => {
      const json = await analyst.flags(await projects.get(c.req.param('id')).current());
      return c.body(json, 200, { 'Content-Type': 'application/json' });
    })
    .get('/projects/:id/estimates', async (c) =>
      c.json(await analyst.estimates(await projects.get(c.req.param('id')).current())),
    )
    .get('/projects/:id/solved', async (c) => {
      const project = projects.get(c.req.param('id'));
      const outputDir = plainRunFolder(project, await project.current());
      return c.json(await solvedIn(outputDir, async () => (await runs.open()).products));
    })
    .post('/projects/:id/command', checked('json', launchSchema), async (c) => {
      const project = projects.get(c.req.param('id'));
      return c.json({ command: commandFor(project, await project.current(), c.req.valid('json')) });
    })
    .post('/projects/:id/preview', checked('json', launchSchema), async (c) => {
      const request = await planRequest(projects.get(c.req.param('id')), c.req.valid('json'), { dryRun: true });
      return c.json(await runs.preview(request));
    })
    .post('/projects/:id/runs', checked('json', launchSchema), async (c) => {
      const request = await planRequest(projects.get(c.req.param('id')), c.req.valid('json'), { dryRun: false });
      return c.json(await runs.start(request));
    })
    .get('/projects/:id/inputs', async (c) => c.json(await inputChoicesOf(projects.get(c.req.param('id')))))
    .post('/projects/:id/inputs', checked('form', z.object({ file: z.file() })), async (c) => {
      return c.json({ path: await addInputFile(projects.get(c.req.param('id')), c.req.valid('form').file) });
    })
    .post('/projects/:id/ask', checked('json', askSchema), async (c) => {
      const request = await assistantRequest(projects.get(c.req.param('id')), c.req.valid('json'), runs);
      return c.json(await runs.start(request));
    });
}
