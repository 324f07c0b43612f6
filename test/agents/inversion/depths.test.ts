import path from 'node:path';
import {
  InterpretationAgent,
  InversionEvaluationAgent,
  Occam1DAgent,
  ResistivityMapAgent,
  saveSurvey,
  SensitivityAgent,
} from 'mtflow';
import { range } from '../../../src/mt/numerics/arrays';
import { dataOf, fileWith } from '../../support/data';
import { scratch } from '../../support/drive.cjs';
import { surveyAt } from '../../support/half-space';
import { tableIn, vtkCells } from '../../support/map-files';
import { plainModel } from '../../support/models';
import { savedInversion } from '../surveys';

const edgesOf = (nCells, cellM) => range(nCells + 1).map((i) => i * cellM);

/** A plateau at 900 m, and east of y = 600 m a plain at 700 m. On the plain a conductor crops out, 150 m thick. */
function steppedGround(isVolume) {
  const nx = isVolume ? 3 : 1;
  function cellAt(iy, iz) {
    if (iy >= 6 && iz < 4) return null;
    return iy >= 8 && iy < 10 && iz < 7 ? 0.5 : 2;
  }
  const log10Rho = range(20).flatMap((iz) => range(nx).flatMap(() => range(12).map((iy) => cellAt(iy, iz))));
  const origin = { latitude: 45, longitude: 3 };
  const stations = [150, 450, 850, 1150].map((yM, i) => {
    return { name: `S${i}`, xM: isVolume ? 150 : 0, yM, elevationM: yM < 600 ? 900 : 700, depthOfInvestigationM: 500 };
  });
  const row = { frequency: 1, component: isVolume ? 'xy_re' : 'te_rho', observed: 2, predicted: 2, error: 0.1 };
  return {
    solver: isVolume ? 'modem' : 'occam2d',
    model: plainModel({
      xEdgesM: isVolume ? edgesOf(nx, 100) : null,
      yEdgesM: edgesOf(12, 100),
      zEdgesM: edgesOf(20, 50),
      log10Rho,
    }),
    stations,
    fit: stations.map(({ name }) => ({ ...row, station: name })),
    history: [],
    ...(isVolume
      ? { meshPlacement: { origin, rotationDeg: 0, topElevationM: 900 } }
      : { placement: { line: { origin, perMetre: { northM: 0, eastM: 1 } }, topElevationM: 900 } }),
  };
}

async function filesOf(agent, input) {
  const outputDir = scratch();
  const { error } = await agent.execute(input, { outputDir });
  expect(error).toBeNull();
  return (name) => path.join(outputDir, name);
}

test('a borehole whose collar is far from the ground is named', async () => {
  const rows = ['hole,distance,elevation,from,to', 'right,850,705,0,50', 'mine grid,850,1700,0,50', 'blank,150,0,0,50'];
  const boreholes = fileWith('holes.csv', rows.join('\n'));
  const inversion = await savedInversion(steppedGround(false));
  const { warnings } = await new InversionEvaluationAgent().execute({ inversion, boreholes });
  expect(warnings.join()).toContain(': mine grid (1000 m above), blank (900 m below).');
});

test("a horizon's point that lies far beside the section is counted in a warning", async () => {
  const horizons = fileWith(
    'tops.csv',
    'horizon,latitude,longitude,depth\nBase,45,3.002,90\nBase,45.1,3.006,900\nBase,45,3.01,80',
  );
  const inversion = await savedInversion(steppedGround(false));
  const { warnings } = await new InversionEvaluationAgent().execute({ inversion, horizons });
  expect(warnings.join()).toContain('1 of the 3 points of Base');
});

test('an exaggeration that leaves no room for the labels is refused', async () => {
  const inversion = await savedInversion(steppedGround(false));
  const errorAt = async (look) => (await new InversionEvaluationAgent().execute({ inversion, ...look })).error;
  expect(await errorAt({ verticalExaggeration: 6 })).toBeNull();
  expect(await errorAt({ verticalExaggeration: 6, maxDepthM: 700 })).toMatch(/too tall for a page/);
});

describe.each([
  ['a section', false],
  ['a 3-D model', true],
])('in %s, a conductor that crops out below the highest ground', (_, isVolume) => {
  const conductor = { topM: 0, bottomM: 150, topElevationM: 700, bottomElevationM: 550 };

  test('is at depth 0 among the bodies and the layers, with its elevation', async () => {
    const at = await filesOf(new InterpretationAgent(), { inversion: await savedInversion(steppedGround(isVolume)) });
    expect(tableIn(at('bodies.csv'))).toMatchObject([conductor]);
    expect(tableIn(at('layers.csv')).filter(({ station }) => station === 'S2')).toMatchObject([
      conductor,
      { topM: 150, bottomM: 500, topElevationM: 550, bottomElevationM: 200 },
    ]);
  });

  test('is so in model.csv too, and no file holds air', async () => {
    const inversion = await savedInversion(steppedGround(isVolume));
    const at = await filesOf(new InversionEvaluationAgent(), { inversion });
    const cells = tableIn(at('model.csv'));
    expect(cells.find((cell) => cell.y_m === 850)).toMatchObject({ depth_m: 25, elevation_m: 675 });
    for (const cell of cells) expect(cell.depth_m + cell.elevation_m).toBe(cell.y_m < 600 ? 900 : 700);
    expect(vtkCells(at('model.vtk'))).toHaveLength(cells.length);
  });
});

test('a model that does not know its elevation gives none', async () => {
  const inversion = await savedInversion({ ...steppedGround(false), placement: undefined });
  const { bodies } = await dataOf(new InterpretationAgent(), { inversion });
  expect(bodies).toMatchObject([{ topM: 0, topElevationM: null, bottomElevationM: null }]);
});

test("1-D models and sensed depths hang from each station's own ground", async () => {
  const groundsM = { S0: 100, S1: 400, S2: 250 };
  const places = [
    [0, 0, 100],
    [2000, 0, 400],
    [1000, 3000, 250],
  ];
  const sites = await saveSurvey(surveyAt(places, [100, 30, 10, 3, 1]));
  const { inversion } = await dataOf(new Occam1DAgent({ nLayers: 10 }), { sites });
  const { layers } = await dataOf(new InterpretationAgent(), { inversion });
  const uppermost = layers.filter(({ topM }) => topM === 0);
  expect(Object.fromEntries(uppermost.map((layer) => [layer.station, layer.topElevationM]))).toEqual(groundsM);
  const { values } = await dataOf(new ResistivityMapAgent(), { inversion, sites, depthsM: [300] });
  expect(Object.fromEntries(values.map(({ station, elevationM }) => [station, elevationM + 300]))).toEqual(groundsM);
  const sensed = tableIn((await filesOf(new SensitivityAgent(), { sites }))('niblett_bostick.csv'));
  expect(sensed).toHaveLength(15);
  for (const { station, depthM, elevationM } of sensed) expect(depthM + elevationM).toBeCloseTo(groundsM[station], 0);
});
