import { drawFigure } from '../../src/figures/figure';
import { strikeRose } from '../../src/figures/tensors/strike-rose';
import { plainNote, doubt, note } from '../../src/mt/finding';
import { AgentResult } from '../../src/plan/results/result';
import { renderHtml } from '../../src/report/render/html';
import { dataUri } from '../../src/report/render/inline';
import { renderMarkdown } from '../../src/report/render/markdown';
import { conclusionsIn } from '../../src/report/run/sentences/conclusions';
import { cautionsIn } from '../../src/report/run/first-page';
import { filesToEmbed } from '../../src/report/run/reported-step';
import { composeReport } from '../../src/report/run/run-report';
import { statusLabel } from '../../src/report/run/step-section';

const figure = strikeRose([30], 30);
const content = { $artifact: 'unread', kind: 'file', bytes: 1 };

function stepOf(name, result, files) {
  const provenance = { agent: 'AnyAgent', version: '1', folder: name, options: {}, inputs: [], methods: [], files };
  const findings = result.warnings.map(plainNote);
  return {
    name,
    result,
    provenance,
    findings,
    figures: new Map(filesToEmbed(result, provenance).map((file) => [file, figure])),
  };
}

const reportOf = (...steps) => composeReport({ title: 'Title', steps, workflowId: null, mtflowVersion: '0' });
const done = AgentResult.success('Done.', {});
const EVALUATION = { topic: 'model', title: 'Evaluation', tells: ['fit', 'bodies'] };

test('a figure is drawn from its data in HTML, and linked to its file in Markdown', () => {
  const report = reportOf(stepOf('phase', done, [{ name: 'rose (1).svg', content }]));
  expect(renderHtml(report)).toContain(`src="${dataUri(drawFigure(figure))}"`);
  expect(renderMarkdown(report)).toContain('](../phase/rose%20%281%29.svg)');
});

test.each([
  ['is stored whole', 400, 400, 'The first 300 of 400 rows of', 300],
  ['was cut at 60 rows by version 0.1.0', 60, 100, 'The first 60 of 100 rows of', 60],
  ['is short', 5, 5, 'Also in', 5],
])('a table that %s says how much of it is shown', (_, nStored, nRows, words, nShown) => {
  const table = { columns: ['n'], rows: Array.from({ length: nStored }, (_, n) => [n]), nRows };
  const { blocks } = reportOf(stepOf('qc', done, [{ name: 't.csv', content, caption: 'Numbers.', table }]));
  const shown = blocks.find((block) => block.columns?.[0] === 'N');
  expect(shown.caption[0]).toBe(`Numbers. ${words} `);
  expect(shown.rows).toHaveLength(nShown);
});

test("of many stations' curves the flagged are embedded first, and the rest are linked", () => {
  const files = Array.from({ length: 70 }, (_, i) => ({ name: `S${i}.svg`, content, station: `S${i}` }));
  const qc = stepOf('qc', AgentResult.needsReview('Checked.', { flaggedStations: ['S69'] }), files);
  const table = { columns: ['station'], rows: [['S0'], ['S65'], ['other']], nRows: 3 };
  const markdown = renderMarkdown(reportOf(qc, stepOf('later', done, [{ name: 't.csv', content, table }])));
  expect(markdown).toContain('See the curves of [S69](#curves-60).');
  expect(markdown).toContain('60 of 70 stations are shown');
  expect(markdown).toContain('| [S0](#curves-1) |\n| [S65](../qc/S65.svg) |\n| other |');
});

test.each([
  ['skipped', { ...AgentResult.failed('In any words.'), errorCode: 'skipped' }],
  ['skipped', AgentResult.failed('Skipped: as version 0.1.0 recorded it.')],
  ['failed', AgentResult.failed('It broke.')],
  ['done, with a caution', AgentResult.needsReview('Look.', {})],
])('a step is labelled %s', (label, result) => {
  expect(statusLabel(result)).toBe(label);
});

test('figures and tables are numbered in turn, and a figure that two steps drew is shown once', () => {
  const table = { columns: ['depthM'], rows: [[1]], nRows: 1 };
  const other = { ...content, $artifact: 'other' };
  const first = stepOf('first', done, [
    { name: 'a.svg', content },
    { name: 't.csv', content, table },
    { name: 'b.svg', content: other },
  ]);
  const markdown = renderMarkdown(reportOf(first, stepOf('second', done, [{ name: 'a.svg', content }])));
  expect(markdown.match(/(Figure|Table) \d/g)).toEqual(['Figure 1', 'Table 1', 'Figure 2', 'Table 2']);
});

describe('the first page', () => {
  const stations = ['A', 'B', 'C', 'D'].map((name, i) => ({ name, yM: 1000 * i }));
  const body = (name, more) => ({
    ...{ body: name, kind: 'conductor', resistivity: 12.3, topM: 362, bottomM: 2038, closedBelow: true },
    ...{ yMinM: 900, yMaxM: 2100, ...more },
  });
  function summaryOf(rms, bodies, stationOrder = ['A', 'B', 'C', 'D']) {
    const step = stepOf(
      'evaluate',
      AgentResult.success('', { rms, depthOfInvestigationM: 4321, bodies, stationOrder }),
      [],
    );
    step.provenance.inReport = EVALUATION;
    step.figures = new Map([
      [
        { name: 'model.svg', content },
        { kind: 'model-section', data: { stations, ground: [] }, style: { depthsM: [0, 6000] } },
      ],
    ]);
    return conclusionsIn([step]).map((words) => words.replaceAll('\u00a0', ' '));
  }

  test('says where the bodies lie, from the top down', () => {
    const basement = body('C1', { topM: 5000, closedBelow: false, yMinM: -500, yMaxM: 3500 });
    const [found, trust] = summaryOf(1, [basement, body('C2')]);
    expect(found).toBe(
      'A conductor of about 12 Ω·m (C2) lies under B to C from a depth of 360 m to 2 km. ' +
        'A conductor of about 12 Ω·m (C1) lies under the whole line from a depth of 5 km down, with no base in sight. ' +
        'A later figure outlines each.',
    );
    expect(trust).toMatch(/^The model explains the data .* about 4.3 km below ground/);
  });

  test('never passes over the most conductive body, however small, and reads as the picture runs', () => {
    const resistors = [1, 2, 3, 4, 5, 6].map((n) => body(`R${n}`, { kind: 'resistor', resistivity: 900 }));
    const [found] = summaryOf(1, [...resistors, body('C1', { topM: 100 })], ['D', 'C', 'B', 'A']);
    expect(found.match(/\b[CR]\d/g)).toEqual(['C1', 'R1', 'R2', 'R3', 'R4']);
    expect(found).toContain('under C to B');
  });

  test('tells of no depth that its picture does not reach', () => {
    const [found] = summaryOf(1, [body('C1', { bottomM: 9000 }), body('C2', { topM: 7000, bottomM: 8000 })]);
    expect(found).toMatch(/^[^.]*C1.* 360 m to below the foot of the figure. A later figure outlines all 2 bodies.$/);
  });

  test('says where a body that dips comes nearest the surface', () => {
    const [found] = summaryOf(1, [body('C1', { typicalTopM: 800, typicalBottomM: 1500, topAtYM: 1900 })]);
    expect(found).toContain('from a depth of 800 m to 1.5 km, and rises to 360 m near C.');
  });

  test.each([
    [['B', 'C'], 'under B to C from'],
    [['A', 'C', 'D'], 'under A and C to D from'],
    [[], 'near B from'],
  ])('puts a body that fills its depths at %j %s them', (names, words) => {
    expect(summaryOf(1, [body('C1', { stations: names, yMinM: -500, yMaxM: 3100 })])[0]).toContain(words);
  });

  test('mentions a sharp body for which there is no room among those described', () => {
    const large = [1, 2, 3, 4, 5].map((n) => body(`C${n}`, { resistivity: n, surroundings: 20 }));
    const sharp = body('C6', { resistivity: 4, surroundings: 1500, stations: ['C'] });
    const faint = body('C7', { resistivity: 4, surroundings: 20 });
    const [found] = summaryOf(1, [...large, sharp, faint]);
    expect(found).toContain('Also in sharp contrast: C6 (4 Ω·m, 360 m down under C). A later figure outlines all 7');
  });

  test.each([
    ['once', 3, ['The RMS of 3.00', 'A shift is at its limit']],
    ['of each of two models', 5, ['The RMS of 3.00', 'The misfit of 5']],
  ])('says %s that the target was missed', (_, rms, expected) => {
    function doubtful(name, ...findings) {
      const step = { ...stepOf(name, AgentResult.needsReview('', {}), []), findings };
      step.provenance.inReport = { topic: 'model', title: name };
      return step;
    }
    const cautions = cautionsIn([
      doubtful('invert', doubt('poor_fit', 'The misfit of {rms}.', { rms }), note('any', 'A shift is at its limit.')),
      doubtful('evaluate', doubt('poor_fit', 'The RMS of {rms:2}.', { rms: 3 })),
    ]);
    expect(cautions.map(({ text }) => text)).toEqual(expected.map((words) => expect.stringContaining(words)));
  });

  test('says where layered models are most conductive and most resistive', () => {
    const [mostConductive, mostResistive] = [
      { depthM: 980, resistivity: 2.46 },
      { depthM: 0, resistivity: 310 },
    ];
    const data = { rms: 1, depthOfInvestigationM: 9000, mostConductive, mostResistive };
    const step = stepOf('occam1d', AgentResult.success('', data), []);
    step.provenance.inReport = { topic: 'model', title: 'Layers', tells: ['fit', 'layers'] };
    expect(conclusionsIn([step]).join(' ')).toMatch(
      /2.5\sΩ·m, at a depth of 980\sm.*310\sΩ·m, at the surface.*ignores/,
    );
  });

  test("has a deck's warning, though its step asked for no review", () => {
    const step = stepOf('modem', { ...done, warnings: ['The cells are too wide.'] }, []);
    step.provenance.inReport = { topic: 'inputs', title: 'A deck' };
    expect(renderMarkdown(reportOf(step)).split('## Contents')[0]).toContain('The cells are too wide');
  });

  test("judges an ensemble's fit without what its resampling adds", () => {
    const data = {
      rms: 1.2,
      comparableRms: 1.02,
      nMembers: 8,
      spreadLog10: 0.1,
      depthOfInvestigationM: 900,
      bodies: [],
    };
    const step = stepOf('ensemble', AgentResult.success('', data), []);
    step.provenance.inReport = { topic: 'uncertainty', title: 'Ensemble', tells: ['fit', 'bodies', 'ensemble'] };
    expect(conclusionsIn([step])[1]).toMatch(
      /^The ensemble's typical model explains the data .*1.02.*median of 8 models/,
    );
  });

  test('says so where the longest periods are fitted less well than the whole', () => {
    function wordsFor(misfits) {
      const rmsByPeriod = misfits.map((rms, i) => ({ periodS: 10 ** i, rms, nData: 10 }));
      const step = stepOf(
        'evaluate',
        AgentResult.success('', { rms: 1, depthOfInvestigationM: 900, bodies: [], rmsByPeriod }),
        [],
      );
      step.provenance.inReport = { topic: 'model', title: 'Model', tells: ['fit', 'bodies'] };
      return conclusionsIn([step])[1];
    }
    expect(wordsFor([0.5, 0.6, 1.5])).toMatch(
      /periods from 100\ss up, which see deepest, are fitted less well \(1.5\)/,
    );
    expect(wordsFor([1, 0.9, 1.1])).not.toMatch(/less well/);
  });

  test('says so where more bodies stand out than are listed', () => {
    const data = { rms: 1, depthOfInvestigationM: 900, bodies: [body('C1'), body('C2')], nBodies: 17 };
    const step = stepOf('evaluate', AgentResult.success('', data), []);
    step.provenance.inReport = EVALUATION;
    expect(conclusionsIn([step])[0]).toMatch(/outlines 2 of the 17 bodies/);
  });

  test('describes a model that came without its response, and says that its fit is not known', () => {
    expect(summaryOf(null, [body('C1')]).join(' ')).toMatch(
      /^The model came without its response.*\(C1\) lies under B/,
    );
  });

  test('opens with the doubt where the model does not fit', () => {
    expect(summaryOf(3, [body('C1')])[0]).toMatch(/^The model does not explain the data .*RMS misfit 3.00/);
  });
});
