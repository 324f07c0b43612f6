import { once } from 'node:events';
import fs from 'node:fs';
import { request } from 'node:http';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { fileWith, fixture, synthetic } from '../support/data';
import { mtflow, scratch } from '../support/drive.cjs';
import { smallSurvey } from '../support/finished-run';
import { startStudio } from '../support/studio.cjs';

let survey, studio, base, edits;

/** Sends the path and the headers as they are written, which fetch would not. */
async function ask(target, { headers = {}, json = undefined } = {}) {
  const sent = request(studio.origin, {
    path: target,
    method: json ? 'POST' : 'GET',
    headers: { 'content-type': 'application/json', ...headers },
  });
  const [response] = await once(sent.end(json && JSON.stringify(json)), 'response');
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

const MASK = { marks: [{ station: 'S05', keys: null, action: 'mask' }] };

beforeAll(async () => {
  survey = smallSurvey();
  studio = await startStudio(survey);
  base = new URL(studio.url).pathname;
  const { opened } = JSON.parse((await ask(`${base}api/session`)).body);
  edits = `${base}api/projects/${opened[0].id}/edits`;
});

afterAll(() => studio.stop());

test('its address is on loopback, and serves a page that may load nothing from elsewhere', async () => {
  expect(studio.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/[\w-]{32}\/$/);
  const { status, headers } = await ask(base);
  expect(status).toBe(200);
  expect(headers['content-security-policy']).toMatch(/default-src 'self'.*frame-ancestors 'none'/);
  expect(headers['referrer-policy']).toBe('no-referrer');
});

test('nothing is served without the secret', async () => {
  const wrong = `/${'a'.repeat(32)}/`;
  for (const target of ['/', '/api/session', wrong, `${wrong}api/session`, `${base.slice(0, -2)}/`, '//']) {
    const { status, body } = await ask(target);
    expect([target, status]).toEqual([target, 401]);
    expect(body).not.toContain(base.slice(1, -2));
  }
});

test('with the secret, another Host or Origin is refused and changes nothing', async () => {
  const { port } = new URL(studio.url);
  const strangers = [
    { host: `studio.example:${port}` },
    { host: `localhost.example:${port}` },
    { origin: 'http://studio.example' },
    { origin: `http://127.0.0.1:${Number(port) + 1}` },
    { origin: 'null' },
  ];
  for (const headers of strangers) {
    expect([headers, (await ask(edits, { headers, json: MASK })).status]).toEqual([headers, 403]);
  }
  expect(studio.rows('masks.csv')).toEqual([]);

  const own = { host: `localhost:${port}`, origin: `http://localhost:${port}` };
  expect((await ask(edits, { headers: own, json: MASK })).status).toBe(200);
  expect(studio.rows('masks.csv')).toEqual(['S05,,,mask']);
});

test("no path leads out of the page's own files", async () => {
  for (const up of ['../', '..%2f', '%2e%2e/', '..%5c']) {
    const { status } = await ask(`${base}${up}catalogue.json`);
    expect([400, 401, 404]).toContain(status);
  }
});

test('a setting can name a file only in a folder that is open', async () => {
  const table = 'station,latitude,longitude\nS05,10,20\n';
  const outside = fileWith('places.csv', table);
  const link = path.join(studio.out, 'link.csv');
  fs.symlinkSync(outside, link);
  for (const file of [outside, link, `${survey}/${path.relative(survey, outside)}`]) {
    for (const key of ['coordinates', 'load.coordinates']) {
      const { status, body } = await ask(edits, { json: { settings: { [key]: file } } });
      expect([status, JSON.parse(body).error]).toEqual([400, expect.stringContaining('outside the folders')]);
    }
  }
  for (const key of ['path', 'load.path', 'qc.masks', 'outputDir']) {
    expect((await ask(edits, { json: { settings: { [key]: outside } } })).body).toContain('itself');
  }
  const varied = await ask(edits.replace(/edits$/, 'runs'), { json: { vary: { coordinates: [outside] } } });
  expect(varied.body).toContain('outside the folders');

  const inside = path.join(studio.out, 'places.csv');
  fs.writeFileSync(inside, table);
  expect((await ask(edits, { json: { settings: { coordinates: inside } } })).status).toBe(200);
});

test('a field file that is a link out of its folder is not read', async () => {
  const folder = scratch();
  fs.symlinkSync(path.join(synthetic('profile-shifted'), 'S05.edi'), path.join(folder, 'S05.edi'));
  const { status, body } = await ask(`${base}api/projects`, { json: { path: folder } });
  expect([status, JSON.parse(body).error]).toEqual([400, expect.stringContaining('outside the folders')]);
});

test("looking for a folder shows no file's name", async () => {
  const { body } = await ask(`${base}api/folders`, { json: { path: survey } });
  expect(JSON.parse(body)).toMatchObject({ folders: [], nFieldFiles: 6 });
  expect(body).not.toContain('S05');
});

test("ModEM's data count as field files, and its iterations and other .dat files do not", async () => {
  const folder = scratch();
  fs.cpSync(fixture('solver-runs/modem'), folder, { recursive: true });
  fs.writeFileSync(path.join(folder, 'notes.dat'), '1 2 3\n');
  const { body } = await ask(`${base}api/folders`, { json: { path: folder } });
  expect(JSON.parse(body).nFieldFiles).toBe(2);
});

test('a table that was changed by hand is read, and kept before it is written again', async () => {
  const byHand = 'station,frequency,component,action,note\nS08,,xy,mask,by the fence\n';
  fs.writeFileSync(path.join(studio.out, 'masks.csv'), byHand);
  await ask(edits, { json: MASK });
  expect(studio.rows('masks.csv')).toEqual(['S05,,,mask', 'S08,,xy,mask']);
  expect(fs.readFileSync(path.join(studio.out, 'masks.by-hand-1.csv'), 'utf8')).toBe(byHand);
});

test('the rows of a station whose file is away outlast other edits', async () => {
  fs.writeFileSync(path.join(studio.out, 'masks.csv'), 'station,frequency,component,action\naway,10,xy,mask\n');
  expect((await ask(edits, { json: MASK })).status).toBe(200);
  expect(studio.rows('masks.csv')).toEqual(['S05,,,mask', 'away,10,xy,mask']);
});

test("a plan's steps that were changed by hand are kept before another preset takes their place", async () => {
  const file = path.join(studio.out, 'plan.yaml');
  const copies = () => fs.readdirSync(studio.out).filter((name) => name.startsWith('plan.by-hand'));
  await ask(edits, { json: { preset: 'occam1d' } });
  expect(copies()).toEqual([]);
  const byHand = fs.readFileSync(file, 'utf8').replace('nPerDecade: 8', 'nPerDecade: 3');
  fs.writeFileSync(file, byHand);
  await ask(edits, { json: { preset: 'qc' } });
  expect(copies().map((name) => fs.readFileSync(path.join(studio.out, name), 'utf8'))).toEqual([byHand]);
});

test('a table of positions that the plan file names is not read outside the open folders', async () => {
  const file = path.join(studio.out, 'plan.yaml');
  const plan = fs.readFileSync(file, 'utf8');
  const outside = fileWith('places.csv', 'station,latitude,longitude\nS05,10,20\n');
  fs.writeFileSync(file, plan.replace(/^ {2}coordinates: .*/m, `  coordinates: ${outside}`));
  expect((await ask(edits)).body).toContain('outside the folders');
  fs.writeFileSync(file, plan);
});

test("it refuses a survey that is not there, and another survey's folder of edits", async () => {
  const refusal = async (...args) => {
    const { code, stderr } = await mtflow(['studio', ...args, '--no-open']);
    return [code, stderr];
  };
  const missing = path.join(survey, 'none');
  expect(await refusal(missing, '--out', scratch())).toEqual([2, expect.stringContaining('does not exist')]);
  expect(await refusal(smallSurvey(), '--out', studio.out)).toEqual([2, expect.stringContaining('another survey')]);
});
