import { readFileSync } from 'node:fs';
import path from 'node:path';
import { InversionComparisonAgent, InversionEvaluationAgent } from 'mtflow';
import { usualViews } from '../../../src/agents/inversion/presentation/named-bodies';
import { tensorFitMaps } from '../../../src/figures/areal/tensor-fit';
import { drawFigure } from '../../../src/figures/figure';
import { modelFigure } from '../../../src/figures/models/model-figure';
import { findBodies } from '../../../src/mt/interpretation/bodies';
import { seenCells } from '../../../src/mt/interpretation/coverage';
import { modelLayout } from '../../../src/mt/model/model-survey';
import { range } from '../../../src/mt/numerics/arrays';
import { midpoints } from '../../../src/mt/numerics/cells';
import { cutSection } from '../../../src/mt/views/cut';
import { placeOverlays } from '../../../src/mt/views/overlays';
import { meshVolume } from '../../../src/mt/views/volume';
import { scratch } from '../../support/drive.cjs';
import { firstPageOf, metres } from '../../support/first-page';
import { plainModel } from '../../support/models';
import { blockVolume, CONDUCTOR, ORIGIN, resistivityAmong, RESISTOR, turned } from '../../support/volumes';
import { savedInversion } from '../surveys';

async function ran(agent, input) {
  const outputDir = scratch();
  const result = await agent.execute(input, { outputDir });
  const at = (name) => path.join(outputDir, name);
  return { result, at, textOf: (name) => readFileSync(at(name), 'utf8') };
}

const evaluated = async (inversion, options = {}) =>
  ran(new InversionEvaluationAgent(), { inversion: await savedInversion(inversion), ...options });

const volumeOf = (inversion) => meshVolume(inversion, modelLayout(inversion));

const expectWithin = (value, truth, share) => expect(Math.abs(value / truth - 1)).toBeLessThan(share);

describe('two blocks on a turned mesh', () => {
  let run;
  beforeAll(async () => {
    run = await evaluated(blockVolume({ rotationDeg: 25 }));
  });

  test.each([
    ['C1', CONDUCTOR],
    ['R1', RESISTOR],
  ])('%s has its true place, depths and volume', (name, block) => {
    const body = run.result.data.bodies.find((one) => one.body === name);
    expect(body).toMatchObject({ resistivity: block.ohmM, topM: block.topM, bottomM: block.bottomM });
    expectWithin(body.volumeKm3, (block.lengthM * block.widthM * (block.bottomM - block.topM)) / 1e9, 0.06);
    // At this latitude a degree is 111.17 km northwards, and 76.06 km eastwards.
    const northM = 111_170 * (body.latitude - ORIGIN.latitude);
    const eastM = 76_060 * (body.longitude - ORIGIN.longitude);
    expect(Math.hypot(northM - block.northM, eastM - block.eastM)).toBeLessThan(60);
    expectWithin(body.lengthM, block.lengthM, 0.1);
    expectWithin(body.widthM, block.widthM, 0.1);
  });

  test('the first page names both in its picture, and gives their trend, station and depths', async () => {
    const page = await firstPageOf({ evaluate: run.result });
    expect(page).toContain(
      '(C1) is centred near S16, and lies from a depth of 400 m to 900 m. It runs WSW–ENE for 2.4 km',
    );
    expect(page).toContain('(R1) is centred near S8, and lies from a depth of 200 m to 700 m. It fills about 0.7');
    const [, depth] = /The resistivity at (.+?) below the ground, and along line A–A′/.exec(page);
    expect(metres(depth)).toBeGreaterThanOrEqual(CONDUCTOR.topM);
    expect(metres(depth)).toBeLessThan(RESISTOR.bottomM);
    // Once in the slice, and once in the section.
    for (const name of ['C1', 'R1']) expect(run.textOf('overview.svg').split(`>${name}<`)).toHaveLength(3);
    expect(run.textOf('model.svg')).toContain(`${depth} below the ground`);
  });

  test('no figure holds what is not a number', () => {
    expect(run.result.data.figurePaths).toEqual(expect.arrayContaining(['fence.svg', 'section_B.svg'].map(run.at)));
    for (const file of run.result.data.figurePaths) expect(readFileSync(file, 'utf8')).not.toMatch(/NaN|undefined/);
  });
});

test('a conductor that rises from a broad, deep skirt is described from its own top', () => {
  const skirt = { ...CONDUCTOR, lengthM: 3600, widthM: 2000, topM: 1200, bottomM: 1500 };
  const inversion = blockVolume({ blocks: [{ ...CONDUCTOR, topM: 200, bottomM: 1500 }, skirt] });
  expect(findBodies(inversion, 3).bodies).toMatchObject([{ typicalTopM: 200, typicalBottomM: 1500 }]);
});

test('a conductor that lies under the whole survey is called a layer, and is given no volume', async () => {
  const layer = { ...CONDUCTOR, lengthM: 1e6, widthM: 1e6 };
  const { result } = await evaluated(blockVolume({ blocks: [layer] }));
  expect(result.data.bodies).toContainEqual(expect.objectContaining({ body: 'C1', partOfLayer: true }));
  const page = await firstPageOf({ evaluate: result });
  expect(page).toMatch(/A conductive layer reaches about .* from a depth of 400 m to 900 m/);
  expect(page).not.toContain('fills');
});

test('the first page describes no body that its picture misses, and names stay text', async () => {
  const inversion = blockVolume();
  inversion.stations[16].name = '<b>&';
  const sections = [{ from: 'S15', via: ['<b>&'], to: 'S24' }];
  const { result, textOf } = await evaluated(inversion, { depthsM: [800], sections });
  const page = await firstPageOf({ evaluate: result });
  expect(page).toContain('The figure misses R1.');
  expect(page).not.toContain('A resistor');
  expect(textOf('overview.svg')).not.toContain('>R1<');
  expect(textOf('section_A.svg')).toContain('>&lt;b&gt;&amp;<');
});

describe('a bent line', () => {
  const line = {
    name: 'A',
    from: { northM: 800, eastM: -2000 },
    via: [{ northM: 800, eastM: 1000 }],
    to: { northM: -2000, eastM: 1000 },
  };
  const section = cutSection(volumeOf(blockVolume({ rotationDeg: -40 })), line);

  test('finds what lies under each of its legs', () => {
    const { yEdgesM, zEdgesM, values } = section.grid;
    const layer = zEdgesM.indexOf(500);
    const at = (yM) => 10 ** values[layer * (yEdgesM.length - 1) + yEdgesM.findIndex((edgeM) => edgeM > yM) - 1];
    expect([1400, 3400, 5000].map((yM) => Math.round(at(yM)))).toEqual([5, 300, 10_000]);
    expect(section.stations.find(({ name }) => name === 'S8').yM).toBeCloseTo(4800, -1);
  });

  test('takes a borehole on its nearest leg, with the slope that it has there', () => {
    const site = { coordinates: section.trace.frame.toMap({ northM: -1000, eastM: 1200 }) };
    const hole = { name: 'H', site, collarElevationM: null, direction: { azimuthDeg: 0, dipDeg: 60 }, intervals: [] };
    expect(placeOverlays(section, { boreholes: [hole], horizons: [] }).boreholes[0]).toMatchObject({
      yM: expect.closeTo(4800, 1),
      offLineM: expect.closeTo(200, 1),
      perMetre: { yM: expect.closeTo(-0.5) },
    });
  });

  test('that stays at one place for a leg is refused', () => {
    expect(() => cutSection(volumeOf(blockVolume()), { ...line, via: [line.from] })).toThrow(/in a row of line A/);
  });
});

describe('a single crooked line of stations', () => {
  const places = range(17).map((k) => [900 - 110 * Math.abs(k - 8), 300 * (k - 8)]);
  const faraway = { ...RESISTOR, northM: -2500 };
  const inversion = blockVolume({ places, blocks: [{ ...CONDUCTOR, trendDeg: 0 }, faraway], rotationDeg: 45 });

  test('gets one section, which follows it and marks every station', () => {
    const { lines } = usualViews(inversion);
    expect(lines).toHaveLength(1);
    expect(lines[0].via).toHaveLength(1);
    expect(cutSection(volumeOf(inversion), lines[0]).stations).toHaveLength(places.length);
  });

  test('sees nothing far to its side, and lists no body there', () => {
    const northsM = seenCells(inversion).map(({ xM, yM }) => turned(xM, yM, -45)[0]);
    expect(Math.min(...northsM)).toBeGreaterThan(-1000);
    expect(findBodies(inversion, 3).bodies.map(({ kind }) => kind)).toEqual(['conductor']);
  });

  test('has that section first on the first page, which does not claim to know the body’s sides', async () => {
    const { result } = await evaluated(inversion);
    const page = await firstPageOf({ evaluate: result });
    expect(page).toContain('The resistivity along line A–A′, and at');
    expect(page).toMatch(/fills at least .* and borders on ground that the data do not see/);
  });
});

test('the coast lies where the ground goes under the sea, and a valley on land makes none', () => {
  const groundZM = (_, eastM) => (eastM > 2400 ? 500 : eastM < -1000 ? 200 : 0);
  const figure = modelFigure('model', '', blockVolume({ groundZM, seaLevelZM: 300 }));
  expect(new Set(figure.data.coast.flat().map(([yM]) => yM))).toEqual(new Set([2400]));
  expect(modelFigure('model', '', blockVolume({ groundZM })).data.coast).toBeUndefined();
});

test("observed and predicted ellipses and arrows are turned from the mesh's axes to the map's", () => {
  // Along the mesh's x the phase is 60° and across it 30°. The tipper is observed along y, and predicted along x.
  const [cos, sin] = [0.5, Math.sqrt(3) / 2];
  const values = {
    ...{ xx_re: [0, 0], xx_im: [0, 0], yy_re: [0, 0], yy_im: [0, 0] },
    ...{ xy_re: [cos, sin], xy_im: [sin, cos], yx_re: [-sin, -cos], yx_im: [-cos, -sin] },
    ...{ tipperx_re: [0, 0.2], tipperx_im: [0, 0], tippery_re: [0.4, 0], tippery_im: [0, 0] },
  };
  const fit = Object.entries(values).map(([component, [observed, predicted]]) => {
    return { station: 'S12', frequency: 1, component, observed, predicted, error: 0.1 };
  });
  const figures = tensorFitMaps(blockVolume({ rotationDeg: 30, fit }), { periodTolerance: 2 });
  const [{ data: ellipses }, { data: arrows }] = figures;
  const fromTrueNorth = (shape) => shape.azimuthDeg - ellipses.trueNorthDeg;
  // Φ's long axis is square to the currents with the higher phase, and Parkinson's arrows oppose the tipper.
  const axesDeg = ellipses.periods.map((period) => Math.round(fromTrueNorth(period.ellipses.find(Boolean))));
  expect(axesDeg).toEqual([120, 30]);
  const { observed, predicted } = arrows.panels[0].arrows.find(Boolean);
  expect([observed.length, predicted.length]).toEqual([0.4, 0.2]);
  expect([observed, predicted].map((arrow) => Math.round(fromTrueNorth(arrow)))).toEqual([300, 210]);
  for (const figure of figures) expect(drawFigure(JSON.parse(JSON.stringify(figure)))).not.toMatch(/NaN|undefined/);
});

describe('a comparison', () => {
  const compared = async (first, second) =>
    ran(new InversionComparisonAgent(), { first: await savedInversion(first), second: await savedInversion(second) });

  /** The true earth under the stations 1 km north of the centre, with y running from east to west. */
  function sectionThrough(blocks, offsetsM = [2000, 1000, 0, -1000, -2000]) {
    const [yEdgesM, zEdgesM] = [range(-3000, 3001, 200), range(0, 2001, 100)];
    const log10Rho = midpoints(zEdgesM).flatMap((zM) =>
      midpoints(yEdgesM).map((yM) => Math.log10(resistivityAmong(blocks, 1000, -yM, zM))),
    );
    const stations = offsetsM.map((yM, k) => ({ name: `S${15 + k}`, xM: 0, yM, depthOfInvestigationM: 1800 }));
    return { solver: 'occam2d', model: plainModel({ yEdgesM, zEdgesM, log10Rho }), stations, fit: [], history: [] };
  }

  test('of one earth on two meshes finds them alike, and draws them at the same depths and lines', async () => {
    const { result, textOf } = await compared(blockVolume(), blockVolume({ rotationDeg: 90 }));
    expect(result.data).toMatchObject({ rmsDifferenceLog10: 0, firstRms: null });
    const depthsIn = (name) => textOf(name).match(/[\d.]+ k?m below the ground/g);
    expect(depthsIn('second.svg')).toEqual(depthsIn('first.svg'));
    expect(depthsIn('difference.svg')).toEqual(depthsIn('first.svg'));
    expect(textOf('sections_A.svg')).toContain('>second<');
  });

  test('of a volume with a section finds the same conductor in either order, and not a mirrored one', async () => {
    const [volume, section] = [blockVolume({ rotationDeg: 25 }), sectionThrough([CONDUCTOR])];
    for (const pair of [
      [volume, section],
      [section, volume],
    ]) {
      expect((await compared(...pair)).result.data.correlation).toBeGreaterThan(0.85);
    }
    const mirrored = sectionThrough([{ ...CONDUCTOR, eastM: 1300 }]);
    expect((await compared(volume, mirrored)).result.data.correlation).toBeLessThan(0.2);
  });

  test('refuses a section whose stations only share their names with the volume', async () => {
    const { result } = await compared(blockVolume(), sectionThrough([], [0, 2000, -2000, 1000, -1000]));
    expect(result.error).toContain('their stations miss each other');
  });
});
