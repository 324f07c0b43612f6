/** Seeded CSAMT lines and TEM pairs over known layers. `source` holds the forward responses, which empymod's fixture checks. */
const { randomLcg, randomNormal } = require('d3-random');

const METRES_PER_DEGREE = 111_000;

function draws(seed) {
  const uniform = randomLcg(seed / 1000.5);
  for (let i = 0; i < 5; i++) uniform();
  return { between: (low, high) => low * (high / low) ** uniform(), normal: randomNormal.source(uniform)() };
}

/** Gives the layers at any share of the way along a line. */
function seededLayers({ between, normal }) {
  const waves = (low, high) => ({ value: between(low, high), phase: 6 * normal() });
  const resistivities = [waves(30, 1000), waves(20, 3000), waves(20, 3000), waves(200, 5000)];
  const thicknessesM = [waves(20, 100), waves(100, 400), waves(200, 800)];
  const at = (share) => (wave) => wave.value * 10 ** (0.12 * Math.sin(4 * share + wave.phase));
  return (share) => ({ resistivities: resistivities.map(at(share)), thicknessesM: thicknessesM.map(at(share)) });
}

function stationOf(name, northM, frequencies, curves, noise) {
  const empty = frequencies.map(() => null);
  const blank = { xx: empty, xy: empty, yx: empty, yy: empty, tx: empty, ty: empty };
  const errors = Object.entries(curves).map(([mode, curve]) => [mode, curve.map((z) => noise * Math.hypot(...z))]);
  return {
    name,
    id: name,
    file: `${name}.edi`,
    latitude: northM / METRES_PER_DEGREE,
    longitude: 10,
    elevation: 0,
    frequencies,
    rotation: frequencies.map(() => 0),
    values: { ...blank, ...curves },
    errors: { ...blank, ...Object.fromEntries(errors) },
    history: [],
  };
}

const spoilt = (z, gain, noise, normal) => z.map((part) => gain * (part + noise * Math.hypot(...z) * normal()));

/** Stations 60 m apart on a line to the north, beside a wire of 1.2 km, from 8192 to 1 Hz. */
function seededCsamtLine(source, seed, { nStations = 12, noise = 0.02, shiftLog10 = 0.2 } = {}) {
  const random = draws(seed);
  const layersAt = seededLayers(random);
  const distanceM = random.between(2500, 9000);
  const frequencies = Array.from({ length: 20 }, (_, k) => 8192 ** (1 - k / 19));
  const middleM = 30 * (nStations - 1);
  const truths = Array.from({ length: nStations }, (_, i) => {
    const end = (alongM) => ({ northM: middleM + alongM - 60 * i, eastM: distanceM });
    const wire = { from: end(-600), to: end(600) };
    const earth = layersAt(i / (nStations - 1));
    const shift = 10 ** (shiftLog10 * random.normal());
    const impedance = source.wireImpedance(wire, 0);
    const xy = frequencies.map((hz) => spoilt(impedance(earth, hz), Math.sqrt(shift), noise, random.normal));
    return { station: stationOf(`C${i + 1}`, 60 * i, frequencies, { xy }, noise), earth, shift };
  });
  return { stations: truths.map(({ station }) => station), truths, transmitter: { distanceM, lengthM: 1200 } };
}

/** The RMS of log10 of the models over the truth, at 24 depths evenly spaced in log. */
function layeredModelError(models, earthOf, [fromM, toM]) {
  const squares = models.flatMap(({ station, depthTopM, resistivityOhmM }) => {
    const { resistivities, thicknessesM } = earthOf(station);
    const basesM = thicknessesM.map((_, i) => thicknessesM.slice(0, i + 1).reduce((a, b) => a + b));
    return Array.from({ length: 24 }, (_, k) => {
      const depthM = fromM * (toM / fromM) ** (k / 23);
      const found = resistivityOhmM[depthTopM.findLastIndex((topM) => topM <= depthM)];
      return Math.log10(found / resistivities[basesM.filter((baseM) => baseM <= depthM).length]) ** 2;
    });
  });
  return Math.sqrt(squares.reduce((a, b) => a + b) / squares.length);
}

/** Of a station in a truth.json. */
const earthOfLayers = (layers) => ({
  resistivities: layers.map((layer) => layer.resistivity_ohm_m),
  thicknessesM: layers.slice(1).map((layer, i) => layer.top_m - layers[i].top_m),
});

/** Stations 400 m apart whose shifts share a mean of 0.2 decades. All but every fourth have a TEM sounding in `table`. */
function seededTemLine(source, seed, { nStations = 12, noise = 0.02 } = {}) {
  const random = draws(seed);
  const layersAt = seededLayers(random);
  const frequencies = Array.from({ length: 25 }, (_, k) => 10 ** (3.5 - k / 5));
  const gates = Array.from({ length: 20 }, (_, k) => ({ timeS: 5e-5 * 1.3 ** k, rampS: 5e-5 }));
  const transient = source.loopTransient({ sidesM: [100, 100], receiver: [0, 0] }, gates);
  const rows = ['sounding,latitude,longitude,loop (m),ramp (us),time (s),voltage (V/Am2)'];
  const truths = Array.from({ length: nStations }, (_, i) => {
    const earth = layersAt(i / (nStations - 1));
    const [xy, yx] = [0, 1].map(() => 10 ** (-0.2 + 0.2 * random.normal()));
    const curve = (gain) =>
      frequencies.map((hz) => spoilt(source.layeredImpedance(earth, hz), gain, noise, random.normal));
    const station = stationOf(
      `G${i + 1}`,
      400 * i,
      frequencies,
      { xy: curve(Math.sqrt(xy)), yx: curve(-Math.sqrt(yx)) },
      noise,
    );
    const hasTem = i % 4 !== 2;
    for (const [k, voltage] of hasTem ? transient(earth).entries() : []) {
      const measured = voltage * (1 + noise * random.normal());
      rows.push([`T${i + 1}`, station.latitude, 10.0003, 100, 50, gates[k].timeS, measured].join());
    }
    return { station, xy, yx, hasTem };
  });
  return { stations: truths.map(({ station }) => station), truths, table: rows.join('\n') };
}

module.exports = { earthOfLayers, layeredModelError, seededCsamtLine, seededTemLine };
