/** Surveys over known earths, computed here with none of mtflow's own code. */
const { readFileSync } = require('node:fs');
const path = require('node:path');
const { ROOT, seeded } = require('./drive.cjs');

const times = ([a, b], [c, d]) => [a * c - b * d, a * d + b * c];
const over = (x, [c, d]) => times(x, [c / (c * c + d * d), -d / (c * c + d * d)]);
const plus = ([a, b], [c, d]) => [a + c, b + d];
const RAD = Math.PI / 180;

/** Zxy in mV/km/nT by the tanh form of the layered recursion. */
function layered(resistivities, thicknesses, frequency) {
  const intrinsic = (rho) => [1, 1].map(() => Math.sqrt(2.5 * frequency * rho));
  return thicknesses.reduceRight(
    (below, thickness, j) => {
      const u = Math.min(40, (2 * thickness) / (503.2921 * Math.sqrt(resistivities[j] / frequency)));
      const tanh = [Math.sinh(u), Math.sin(u)].map((part) => part / (Math.cosh(u) + Math.cos(u)));
      const own = intrinsic(resistivities[j]);
      return times(own, over(plus(below, times(own, tanh)), plus(own, times(below, tanh))));
    },
    intrinsic(resistivities.at(-1)),
  );
}

const normalFrom = (random) => () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());

/**
 * Stations in geographic axes from `sites`: each has `x` and `y` in strike axes, and `te`, `tm` and perhaps `tzy` by
 * frequency. Shifts are drawn with `shiftSize` (log10), and returned.
 */
function survey(
  sites,
  frequencies,
  { seed = 1, strike = 0, latitude = 46, longitude = 16, noise = 0.02, shiftSize = 0 } = {},
) {
  const normal = normalFrom(seeded(seed));
  const c = Math.cos(strike * RAD);
  const s = Math.sin(strike * RAD);
  const shifts = sites.map(() => ({ te: shiftSize * normal(), tm: shiftSize * normal() }));
  const stations = sites.map(({ x, y, te, tm, tzy }, i) => {
    const curves = () =>
      Object.fromEntries(['xx', 'xy', 'yx', 'yy', 'tx', 'ty'].map((name) => [name, frequencies.map(() => null)]));
    const values = curves();
    const errors = curves();
    frequencies.forEach((_, k) => {
      const shifted = (z, shift) => z.map((part) => part * 10 ** (shift / 2));
      const a = shifted(te[k], shifts[i].te);
      const b = shifted(tm[k], shifts[i].tm);
      const error = noise * Math.sqrt(Math.hypot(...a) * Math.hypot(...b));
      const put = (name, value, spread) =>
        ([values[name][k], errors[name][k]] = [value.map((part) => part + spread * normal()), spread || null]);
      for (const [name, p, q] of [
        ['xx', -c * s, -c * s],
        ['xy', c * c, -s * s],
        ['yx', -s * s, c * c],
        ['yy', c * s, c * s],
      ])
        put(
          name,
          [0, 1].map((n) => p * a[n] + q * b[n]),
          error,
        );
      for (const [name, weight] of tzy
        ? [
            ['tx', -s],
            ['ty', c],
          ]
        : [])
        put(
          name,
          tzy[k].map((part) => weight * part),
          noise / 2,
        );
    });
    const north = x * c - y * s;
    const east = x * s + y * c;
    const name = `P${i + 1}`;
    const position = {
      latitude: latitude + north / 111_150,
      longitude: ((longitude + east / (111_400 * Math.cos(latitude * RAD)) + 540) % 360) - 180,
      elevation: 100,
    };
    return {
      name,
      id: name,
      file: `${name}.edi`,
      ...position,
      frequencies,
      rotation: frequencies.map(() => 0),
      values,
      errors,
      history: [],
    };
  });
  return { stations, shifts };
}

/** The noise-free 2-D responses of a truth.json. */
function profileSites({ stations, frequencies_hz: frequencies }, tipper = true) {
  const impedance = (rho, phase) =>
    frequencies.map((f, k) => [Math.cos, Math.sin].map((part) => Math.sqrt(5 * f * rho[k]) * part(phase[k] * RAD)));
  return stations.map(({ x_m: x, y_m: y, response: r }) => ({
    x,
    y,
    te: impedance(r.rho_te, r.phase_te),
    tm: impedance(r.rho_tm, r.phase_tm),
    tzy: tipper ? r.tzy_re.map((re, k) => [re, r.tzy_im[k]]) : undefined,
  }));
}

const BAND = Array.from({ length: 25 }, (_, k) => 10 ** (3 - k / 6));

/** Layered earths at each place, under an overburden that `top(x, y)` gives as [resistivity, thickness]. */
function overburdenSites(places, top) {
  return places.map(([x, y]) => {
    const [rho, thickness] = top(x, y);
    const te = BAND.map((f) => layered([rho, 500, 20], [thickness, 2500], f));
    return { x, y, te, tm: te.map((z) => z.map((part) => -part)) };
  });
}

const LINE = Array.from({ length: 30 }, (_, i) => [0, 400 * i]);
const GRID = Array.from({ length: 64 }, (_, i) => [800 * (i % 8), 800 * Math.floor(i / 8)]);

/** Ground that a method must not mistake for shift. */
const OVERBURDENS = {
  'resistivity varies tenfold along the line': overburdenSites(LINE, (_, y) => [
    10 ** (1.7 + 0.5 * Math.sin(y / 2200)),
    300,
  ]),
  'thickness varies from 60 to 400 m': overburdenSites(LINE, (_, y) => [40, 230 + 170 * Math.sin(y / 1500)]),
  'an array over a tenfold gradient': overburdenSites(GRID, (x, y) => [10 ** (1.3 + (x + y) / 11_200), 250]),
};

/** The RMS of log10 factors less the true ones, with each mode's mean removed. */
function shiftError(factors, truths) {
  const residuals = [
    ['xy', 'te'],
    ['yx', 'tm'],
  ].flatMap(([mode, own]) => {
    const errors = factors.map((row, i) => Math.log10(row[mode]) - truths[i][own]);
    return errors.map((error) => error - errors.reduce((a, b) => a + b) / errors.length);
  });
  return Math.hypot(...residuals) / Math.sqrt(residuals.length);
}

/** The RMS relative distance of the impedances from a truth.json's, at the stations that `counts`. */
function distanceFromTruth(stations, truth, counts = () => true) {
  const exact = survey(profileSites(truth), truth.frequencies_hz, { strike: truth.strike_deg, noise: 0 }).stations;
  const distances = stations.filter(counts).flatMap(({ name, values }) => {
    const own = exact[truth.stations.findIndex((station) => station.name === name)].values;
    return ['xy', 'yx'].flatMap((mode) =>
      values[mode].flatMap((z, k) =>
        z ? Math.hypot(z[0] - own[mode][k][0], z[1] - own[mode][k][1]) / Math.hypot(...own[mode][k]) : [],
      ),
    );
  });
  return Math.hypot(...distances) / Math.sqrt(distances.length);
}

/** The true resistivity of a truth.json's model. */
function trueResistivity({ model }, y, depth) {
  const block = model.blocks.find((b) => y >= b.y_min_m && y <= b.y_max_m && depth >= b.top_m && depth <= b.bottom_m);
  return (block ?? model.layers.findLast((layer) => layer.top_m <= depth)).resistivity_ohm_m;
}

/** A synthetic survey's truth.json. The example's lies beside its folder, so that the folder holds field files alone. */
function truthIn(folder) {
  const isExample = path.resolve(folder) === path.join(ROOT, 'examples/profile');
  return JSON.parse(
    readFileSync(isExample ? `${path.resolve(folder)}-truth.json` : path.join(folder, 'truth.json'), 'utf8'),
  );
}

module.exports = {
  truthIn,
  layered,
  normalFrom,
  survey,
  profileSites,
  BAND,
  OVERBURDENS,
  shiftError,
  distanceFromTruth,
  trueResistivity,
};
