import fs from 'node:fs';
import path from 'node:path';
import { describeLong, testLong } from '../support/data';
import { ROOT, scratch, start } from '../support/drive.cjs';

const built = JSON.parse(fs.readFileSync(path.join(ROOT, 'dist/catalogue.json'), 'utf8'));
const REPORTING = ['AssistantJournalAgent', 'BatchSummaryAgent', 'ReportAgent', 'SweepSummaryAgent'];

const replacing = (from, to) => (text) => text.replaceAll(from, to);
const newVersion = replacing(/"version": *"/g, '"version": "9');
const withStatement = (text) => `${text}\nconsole.log('changed');\n`;

/** The hashes of a copy of the source, in which some files are edited. Packages are there as their package.json. */
async function hashesAfter(edits) {
  const copy = scratch();
  const { dependencies, devDependencies } = JSON.parse(fs.readFileSync(path.join(ROOT, 'package.json'), 'utf8'));
  const packages = Object.keys({ ...dependencies, ...devDependencies }).map(
    (name) => `node_modules/${name}/package.json`,
  );
  for (const name of ['src', 'package.json', 'tsconfig.json', ...packages]) {
    fs.cpSync(path.join(ROOT, name), path.join(copy, name), { recursive: true });
  }
  for (const [name, edit] of Object.entries(edits)) {
    const text = fs.readFileSync(path.join(copy, name), 'utf8');
    expect(edit(text)).not.toBe(text);
    fs.writeFileSync(path.join(copy, name), edit(text));
  }
  const script = `import { codeHashes } from './scripts/code-hashes.mjs';
    console.log(JSON.stringify(await codeHashes(${JSON.stringify(copy)})));`;
  return (await start(process.execPath, ['--input-type=module', '-e', script]).done).json;
}

function changedAgents({ agents }, use) {
  return Object.keys(agents).filter((name) => agents[name][use] !== built.codeHashes.agents[name][use]);
}

test('every built-in agent has its hashes', () => {
  expect(Object.keys(built.codeHashes.agents)).toEqual(expect.arrayContaining(built.agents.map(({ name }) => name)));
});

test('colours, drawing, the report, prices, the SDK and comments rerun only what writes a report or coloured maps', async () => {
  const drawing = fs.readdirSync(path.join(ROOT, 'src/figures'), { recursive: true, encoding: 'utf8' });
  const colour = /'#[0-9a-f]{3,6}'/g;
  const coloured = drawing
    .map((name) => `src/figures/${name}`)
    .filter((name) => name.endsWith('.ts') && fs.readFileSync(path.join(ROOT, name), 'utf8').match(colour));
  const hashes = await hashesAfter({
    ...Object.fromEntries(coloured.map((name) => [name, replacing(colour, "'#123456'")])),
    'src/figures/charts/convergence.ts': replacing('MAX_LABELS = ', 'MAX_LABELS = 1'),
    'src/report/render/html.ts': replacing('<html', '<HTML'),
    'src/llm/prices.ts': withStatement,
    'src/mt/distortion/curve-grid.ts': (text) => `// Reworded.\n${text}`,
    'node_modules/@anthropic-ai/sdk/package.json': newVersion,
    'node_modules/d3-scale-chromatic/package.json': newVersion,
  });
  const mayChange = [...REPORTING, 'GISExportAgent'];
  expect(changedAgents(hashes, 'step').filter((name) => !mayChange.includes(name))).toEqual([]);
  expect(changedAgents(hashes, 'step')).toContain('ReportAgent');
  expect(hashes.library).toEqual(built.codeHashes.library);
  expect(hashes.pictures).not.toBe(built.codeHashes.pictures);
  expect(hashes.llm).not.toBe(built.codeHashes.llm);
});

testLong("what a figure shows reruns its steps, from their solvers' checkpoints", async () => {
  const hashes = await hashesAfter({ 'src/figures/charts/convergence.ts': replacing('How the misfit', 'How it') });
  expect(changedAgents(hashes, 'step')).toContain('Invert2DAgent');
  expect(changedAgents(hashes, 'checkpoint')).toEqual([]);
});

test('a change to a method, a reader or a module that is loaded late reruns its agents from the start', async () => {
  const hashes = await hashesAfter({
    'src/mt/distortion/kriging/shift-part.ts': replacing('N_NEIGHBOURS = ', 'N_NEIGHBOURS = 1'),
    'src/formats/stations/edi/position.ts': withStatement,
    'src/formats/gis/tiff-libraries.ts': withStatement,
  });
  const changed = changedAgents(hashes, 'checkpoint');
  expect(changed).toEqual(expect.arrayContaining(['StaticShiftAgent', 'MTLoaderAgent', 'GISExportAgent']));
  expect(changed).not.toContain('DataQCAgent');
  expect(changedAgents(hashes, 'step')).toEqual(changed);
  expect(hashes.library.checkpoint).not.toBe(built.codeHashes.library.checkpoint);
});

describeLong('code that nothing imports', () => {
  test.each([
    ['a kernel', 'src/kernels/assembly/section/index.ts', withStatement, 'Invert2DAgent'],
    ["the solver's thread", 'src/agents/inversion/section/section-thread.ts', withStatement, 'Invert2DAgent'],
    ['PROJ', 'node_modules/proj-wasm/package.json', newVersion, 'GISExportAgent'],
  ])('a change to %s reruns its agents from the start', async (_, file, edit, agent) => {
    const hashes = await hashesAfter({ [file]: edit });
    expect(changedAgents(hashes, 'checkpoint')).toContain(agent);
    expect(changedAgents(hashes, 'step')).toContain(agent);
  });
});
