/** Seeded 2-D earths with a line of stations over each, and the score of a model against an earth. */
const { readFileSync } = require('node:fs');
const path = require('node:path');
const { seeded } = require('./drive.cjs');

const FREQUENCIES_PER_DECADE = 5;
const N_COVER_STRIPS = 14;
const SCORED = { nPlaces: 80, nDepths: 24 };

const evenly = (from, to, count) => Array.from({ length: count }, (_, i) => from + ((to - from) * i) / (count - 1));

function box(resistivity, [leftM, rightM], [topM, baseM]) {
  return {
    resistivity,
    outline: [
      [leftM, topM],
      [rightM, topM],
      [rightM, baseM],
      [leftM, baseM],
    ],
  };
}

/** For Forward2DAgent: a conductor beside a hill, which inverts in about a second. */
const SMALL_SURVEY = {
  earth: {
    layers: [{ topM: 0, resistivity: 200 }],
    bodies: [box(5, [-700, -100], [200, 600])],
    ground: evenly(-1000, 1000, 21).map((yM) => [yM, -40 * (1 + Math.cos((Math.PI * yM) / 1000))]),
  },
  offsetsM: evenly(-1250, 1250, 11),
  frequencies: [1000, 300, 100, 30, 10, 3, 1],
  noise: 0.015,
  strike: 30,
  refinement: 0.6,
};

/** A cover that changes along the line, two or three bodies, perhaps a deep layer, and for odd seeds hills. */
function randomSection(seed) {
  const random = seeded(104_729 * seed);
  const between = (low, high) => low + (high - low) * random();
  const logBetween = (low, high) => low * (high / low) ** random();
  const spacingM = logBetween(100, 1500);
  const nStations = Math.round(between(16, 30));
  const halfM = (spacingM * (nStations - 1)) / 2;
  const wave = () => {
    const [phase, wavelengthM] = [between(0, 7), halfM * between(0.5, 1.5)];
    return (yM) => Math.sin(phase + (2 * Math.PI * yM) / wavelengthM);
  };

  const hostOhmM = logBetween(60, 1500);
  const deep = { topM: halfM * between(0.3, 1), resistivity: hostOhmM * logBetween(0.05, 8) };
  const hills = wave();
  const hillM = (seed % 2) * halfM * between(0.01, 0.03);
  const groundAt = (yM) => hillM * hills(yM);
  const nBodies = 2 + Math.round(random());
  const bodies = Array.from({ length: nBodies }, (_, i) => {
    const centreM = halfM * (-0.8 + (1.6 * (i + between(0.3, 0.7))) / nBodies);
    const [widthM, topM] = [halfM * between(0.06, 0.2), hillM + halfM * between(0.03, 0.15)];
    const [baseM, dipM] = [topM + halfM * between(0.08, 0.35), halfM * between(-0.2, 0.2)];
    const contrast = random() < 0.6 ? logBetween(0.01, 0.1) : logBetween(5, 20);
    const outline = [
      [centreM - widthM, topM],
      [centreM + widthM, topM],
      [centreM + widthM + dipM, baseM],
      [centreM - widthM + dipM, baseM],
    ];
    return { resistivity: hostOhmM * contrast, outline };
  });

  const [coverOhmM, coverM] = [hostOhmM * logBetween(0.05, 2), spacingM * logBetween(0.1, 0.6)];
  const [coverChange, coverRelief] = [wave(), wave()];
  const edgesM = [-100 * halfM, ...evenly(-1.1 * halfM, 1.1 * halfM, N_COVER_STRIPS - 1), 100 * halfM];
  const coverBase = (yM) => [yM, groundAt(yM) + coverM * (1 + 0.5 * coverRelief(yM))];
  const cover = edgesM.slice(1).map((rightM, i) => ({
    resistivity: coverOhmM * 2 ** coverChange(rightM),
    outline: [[edgesM[i], -halfM], [rightM, -halfM], coverBase(rightM), coverBase(edgesM[i])],
  }));

  // The highest frequency sees about as deep as the cover.
  const highestHz = coverOhmM * (503 / coverM) ** 2 * logBetween(1, 4);
  const lowestHz = hostOhmM * (503 / (halfM * between(3, 8))) ** 2;
  const nFrequencies = Math.round(FREQUENCIES_PER_DECADE * Math.log10(highestHz / lowestHz));
  return {
    earth: {
      layers: [{ topM: 0, resistivity: hostOhmM }, deep],
      bodies: [...bodies, ...cover],
      ground:
        hillM > 0
          ? evenly(-1.1 * halfM, 1.1 * halfM, 4 * (N_COVER_STRIPS - 2) + 1).map((yM) => [yM, groundAt(yM)])
          : [],
    },
    offsetsM: evenly(-halfM, halfM, nStations).map((yM) => yM + spacingM * between(-0.25, 0.25)),
    frequencies: evenly(Math.log(highestHz), Math.log(lowestHz), nFrequencies).map(Math.exp),
    scoredDepthsM: [spacingM / 8, 0.45 * halfM],
  };
}

function groundOf({ ground = [] }, yM) {
  const next = ground.findIndex(([atM]) => atM > yM);
  if (next <= 0) return ground.at(next)?.[1] ?? 0;
  const [[y0, z0], [y1, z1]] = ground.slice(next - 1);
  return z0 + ((z1 - z0) * (yM - y0)) / (y1 - y0);
}

function holds(outline, yM, zM) {
  const crossed = outline.filter(([y0, z0], i) => {
    const [y1, z1] = outline.at(i - 1);
    return z0 > zM !== z1 > zM && yM < y0 + ((y1 - y0) * (zM - z0)) / (z1 - z0);
  });
  return crossed.length % 2 === 1;
}

function trueResistivity(earth, yM, depthM) {
  const zM = groundOf(earth, yM) + depthM;
  const body = earth.bodies.findLast(({ outline }) => holds(outline, yM, zM));
  return (body ?? earth.layers.findLast(({ topM }) => topM <= zM) ?? earth.layers[0]).resistivity;
}

/**
 * The truth at places evenly spaced between the end stations, and at depths below the ground evenly spaced in log. `share`
 * is how far a place is from the first station to the last.
 */
function scoredPoints({ earth, offsetsM, scoredDepthsM }) {
  const depthsM = evenly(...scoredDepthsM.map(Math.log), SCORED.nDepths).map(Math.exp);
  return evenly(0, 1, SCORED.nPlaces).flatMap((share) => {
    const yM = offsetsM[0] + share * (offsetsM.at(-1) - offsetsM[0]);
    return depthsM.map((depthM) => ({ share, depthM, resistivity: trueResistivity(earth, yM, depthM) }));
  });
}

/** The RMS of log10(model / truth) at the scored points. `resistivityAt` takes a point's share and depth. */
function modelError(resistivityAt, truth) {
  const errors = scoredPoints(truth).map(({ share, depthM, resistivity }) =>
    Math.log10(resistivityAt(share, depthM) / resistivity),
  );
  return Math.hypot(...errors) / Math.sqrt(errors.length);
}

const nearest = (items, distanceOf) =>
  items.reduce((best, item) => (distanceOf(item) < distanceOf(best) ? item : best));

/** What `modelError` takes, from the model.csv and stations.csv in a folder. It gives the nearest cell's value in a column. */
function sectionSampler(folder, column = 'resistivity_ohm_m') {
  const rowsOf = (name) =>
    readFileSync(path.join(folder, name), 'utf8')
      .trim()
      .split('\n')
      .slice(1)
      .map((line) => line.split(','));
  const stations = rowsOf('stations.csv').toSorted(([a], [b]) => a.localeCompare(b, 'en', { numeric: true }));
  const [firstM, lastM] = [stations[0], stations.at(-1)].map(([, offsetM]) => Number(offsetM));
  const columns = new Map();
  const [heading] = readFileSync(path.join(folder, 'model.csv'), 'utf8').split('\n', 1);
  const wanted = heading.split(',').indexOf(column);
  for (const row of rowsOf('model.csv')) {
    const [yM, depthM, value] = [row[0], row[1], row[wanted]].map(Number);
    if (!columns.has(yM)) columns.set(yM, []);
    columns.get(yM).push({ depthM, value });
  }
  return (share, depthM) => {
    const yM = nearest([...columns.keys()], (atM) => Math.abs(atM - firstM - share * (lastM - firstM)));
    return nearest(columns.get(yM), (cell) => Math.abs(cell.depthM - depthM)).value;
  };
}

/** The resistivity under a station at a depth, from the model.csv and stations.csv in a folder. */
function stationSampler(folder) {
  const rows = readFileSync(path.join(folder, 'stations.csv'), 'utf8').trim().split('\n').slice(1);
  const stations = rows.map((line) => line.split(',')).sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true }));
  const offsetsM = new Map(stations.map(([name, offsetM]) => [name, Number(offsetM)]));
  const [firstM, lastM] = [stations[0], stations.at(-1)].map(([name]) => offsetsM.get(name));
  const sample = sectionSampler(folder);
  return (name, depthM) => sample((offsetsM.get(name) - firstM) / (lastM - firstM), depthM);
}

/** The RMS of log10(model / truth) under each station of a line over a 3-D earth, at 16 depths evenly spaced in log. */
function errorUnderStations(folder, { earth, stations, scored_depth_m: deepestM }) {
  const resistivityAt = stationSampler(folder);
  const depthsM = evenly(Math.log(40), Math.log(deepestM), 16).map(Math.exp);
  const errors = stations.flatMap(({ name, north_m: northM, east_m: eastM }) =>
    depthsM.map((depthM) => {
      const isIn = ({ topM, bottomM, outline }) => depthM >= topM && depthM < bottomM && holds(outline, northM, eastM);
      const { resistivity } = earth.bodies.findLast(isIn) ?? earth.layers.findLast(({ topM }) => topM <= depthM);
      return Math.log10(resistivityAt(name, depthM) / resistivity);
    }),
  );
  return Math.hypot(...errors) / Math.sqrt(errors.length);
}

module.exports = {
  box,
  evenly,
  SMALL_SURVEY,
  randomSection,
  scoredPoints,
  modelError,
  sectionSampler,
  stationSampler,
  errorUnderStations,
  trueResistivity,
};
