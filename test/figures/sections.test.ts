import { Resvg } from '@resvg/resvg-js';
import { resistivityScale } from '../../src/figures/drawing/colours';
import { drawFigure } from '../../src/figures/figure';
import { modelSection } from '../../src/figures/sections/model-section';
import { gridFrame } from '../../src/mt/geometry/map-frame';
import { gridOf } from '../../src/mt/model/model';
import { range } from '../../src/mt/numerics/arrays';
import { midpoints } from '../../src/mt/numerics/cells';
import { plainModel } from '../support/models';

/** From west to east: a plain at 1000 m, then a plateau at 1400 m with a conductor from 600 to 1000 m above the sea. */
const yEdgesM = range(41).map((k) => 100 * k);
const zEdgesM = range(61).map((k) => 50 * k);
function valueAt(y, z) {
  if (y < 2000 && z < 400) return null;
  return y > 2600 && y < 3400 && z > 400 && z < 800 ? 0 : 3;
}
const section = {
  grid: gridOf(
    plainModel({
      yEdgesM,
      zEdgesM,
      log10Rho: midpoints(zEdgesM).flatMap((z) => midpoints(yEdgesM).map((y) => valueAt(y, z))),
    }),
  ),
  topElevationM: 1400,
  stations: [
    { name: '<W>', yM: 500 },
    { name: 'E', yM: 3500 },
  ],
  seenTo: [500, 3500].map((yM) => ({ yM, depthM: 1100 })),
  rangeM: [0, 4000],
  depthM: 1100,
  isSmooth: true,
  trace: {
    frame: gridFrame({ eastM: 0, northM: 0 }),
    start: { eastM: 0, northM: 0 },
    perMetre: { eastM: 1, northM: 0 },
    yAzimuthDeg: 90,
    stations: [500, 3500].map((eastM) => ({ eastM, northM: 0 })),
  },
};

const colours = { ...resistivityScale([0, 3]), span: [0, 3] };
const svgOf = (look = {}) => drawFigure(modelSection('model', '', section, { colours, contours: false, ...look }));

/** Reads the picture as a person would: through the labels of its axes. */
function colourReader(svg) {
  const labels = [...svg.matchAll(/<text x="([\d.]+)" y="([\d.]+)"[^>]*>([^<]*)/g)];
  const labelled = (text) => labels.find((found) => found[3] === text);
  const x = (km) => Number(labelled('3.5')[1]) + ((km - 3.5) / 1.5) * (labelled('3.5')[1] - labelled('2')[1]);
  const y = (metres) =>
    Number(labelled('1200')[2]) - 4 + ((1200 - metres) / 600) * (labelled('600')[2] - labelled('1200')[2]);
  const { pixels, width } = new Resvg(svg, { background: 'white', font: { loadSystemFonts: false } }).render();
  return (km, metres) => {
    const at = 4 * (Math.round(y(metres)) * width + Math.round(x(km)));
    const [red, green, blue] = pixels.subarray(at, at + 3);
    if (Math.min(red, green, blue) > 250) return 'white';
    return `${green > 130 ? 'pale ' : ''}${red > blue ? 'red' : 'blue'}`;
  };
}

test.each([{}, { reverse: true }, { smooth: false }])(
  'with %j a conductor is red at its place and elevation, the sky is blank, and unseen ground is faded',
  (look) => {
    const colourAt = colourReader(svgOf(look));
    expect([colourAt(3, 800), colourAt(3, 1200), colourAt(1, 800)]).toEqual(['red', 'blue', 'blue']);
    expect([colourAt(1, 1200), colourAt(1, -300)]).toEqual(['white', 'pale blue']);
  },
);

test('it states its compass ends and its exaggeration, and names stay text', () => {
  expect(svgOf()).toMatch(/No vertical exaggeration.*>W<.*>E</s);
  expect(svgOf()).toContain('&lt;W&gt;');
  expect(svgOf({ verticalExaggeration: 2 })).toContain('Vertical exaggeration 2×');
  expect(svgOf({ logDepth: true })).toContain('Depth below the ground (m)');
});

test('a body that lies wholly below the picture gets no label in it', () => {
  const bodyAt = (name, layer) => ({ name, cells: [40 * layer + 30] });
  const svg = svgOf({ maxDepthM: 1000, bodies: [bodyAt('C1', 10), bodyAt('C2', 50)] });
  expect(svg.match(/>C\d</g)).toEqual(['>C1<']);
});
