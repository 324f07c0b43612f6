/**
 * The TM response of a plane contact that crops out at y = 0 and dips towards +y, with none of mtflow's own code. Finite
 * volumes in ln r and the angle about the outcrop follow the contact exactly, however thin the wedge above it.
 */
const MU0 = 4e-7 * Math.PI;

const times = ([a, b], [c, d]) => [a * c - b * d, a * d + b * c];
const over = (value, [c, d]) => times(value, [c, -d]).map((part) => part / (c * c + d * d));

/** From `from` to `to`, much closer together at both ends. The first is left out. */
function anglesBetween(from, to, count) {
  const crowded = (t) => t ** 3 * (10 - 15 * t + 6 * t * t);
  return Array.from({ length: count }, (_, i) => from + (to - from) * crowded((i + 1) / count));
}

/** Solves in place a symmetric system with `width` entries right of the diagonal. Entries are [re, im] in a flat array. */
function solveBanded(band, sources, width) {
  const at = (row, offset) => 2 * (row * (width + 1) + offset);
  const entry = (row, offset) => [band[at(row, offset)], band[at(row, offset) + 1]];
  const subtract = (row, [re, im]) => (sources[row] = [sources[row][0] - re, sources[row][1] - im]);
  for (let row = 0; row < sources.length; row++) {
    for (let i = 1; i <= width && row + i < sources.length; i++) {
      const [re, im] = over(entry(row, i), entry(row, 0));
      for (let from = at(row, i), to = at(row + i, 0); from <= at(row, width); from += 2, to += 2) {
        band[to] -= re * band[from] - im * band[from + 1];
        band[to + 1] -= re * band[from + 1] + im * band[from];
      }
      subtract(row + i, times([re, im], sources[row]));
    }
  }
  for (let row = sources.length - 1; row >= 0; row--) {
    for (let i = 1; i <= width && row + i < sources.length; i++) subtract(row, times(entry(row, i), sources[row + i]));
    sources[row] = over(sources[row], entry(row, 0));
  }
}

/** Gives `{ rho, phase }` at each offset. `fineness` multiplies the number of cells each way. */
function dippingContactTm({ wedge, host, dipDeg }, offsetsM, frequency, fineness = 1) {
  const omegaMu = 2 * Math.PI * frequency * MU0;
  const dip = (dipDeg * Math.PI) / 180;
  const angles = [0, ...anglesBetween(0, dip, 40 * fineness), ...anglesBetween(dip, Math.PI, 40 * fineness)];
  const rhoAfter = (j) => (angles[j] + angles[j + 1] < 2 * dip ? wedge : host);
  const distancesM = offsetsM.map(Math.abs);
  const innerM = 1e-5 * Math.min(...distancesM);
  const outerM = Math.max(...distancesM) + 20 * Math.sqrt((2 * Math.max(wedge, host)) / omegaMu);
  const step = 0.1 / fineness;
  const nRings = Math.ceil(Math.log(outerM / innerM) / step) + 1;
  const radiusM = (ring) => innerM * Math.exp(ring * step);

  // The unknown is H − 1, which is 0 on the ground: −∇·(ρ ∇u) + iωμ u = −iωμ.
  const width = angles.length - 2;
  const band = new Float64Array(2 * nRings * width * (width + 1));
  const field = [];
  for (let ring = 0; ring < nRings; ring++) {
    for (let j = 1; j <= width; j++) {
      const [before, after] = [angles[j] - angles[j - 1], angles[j + 1] - angles[j]];
      const radial = (rhoAfter(j - 1) * before + rhoAfter(j) * after) / (2 * step);
      const [back, on] = [(rhoAfter(j - 1) * step) / before, (rhoAfter(j) * step) / after];
      const mass = (omegaMu * radiusM(ring) ** 2 * step * (before + after)) / 2;
      const first = 2 * field.length * (width + 1);
      const isOutermost = ring === nRings - 1;
      band.set([back + on + (isOutermost ? 1 : 2) * radial, mass], first);
      if (j < width) band[first + 2] = -on;
      if (!isOutermost) band[first + 2 * width] = -radial;
      field.push([0, -mass]);
    }
  }
  solveBanded(band, field, width);

  function responseOnRing(ring, isOverWedge) {
    const [rho, j, angle] = isOverWedge ? [wedge, 1, angles[1]] : [host, width, Math.PI - angles[width]];
    const depthM = angle * radiusM(ring);
    const [re, im] = field[ring * width + j - 1];
    // −ρ ∂H/∂z, with the induction in the upper half of the cell.
    const impedance = [(-rho * re) / depthM, (-rho * im) / depthM + (omegaMu * depthM) / 2];
    return [Math.log(Math.hypot(...impedance) ** 2 / omegaMu), Math.atan2(impedance[1], impedance[0])];
  }
  return offsetsM.map((yM) => {
    const place = Math.log(Math.abs(yM) / innerM) / step;
    const t = place - Math.round(place);
    const [inner, middle, outer] = [-1, 0, 1].map((i) => responseOnRing(Math.round(place) + i, yM > 0));
    const [logRho, phase] = middle.map(
      (value, i) => value * (1 - t * t) + (t * (t + 1) * outer[i] + t * (t - 1) * inner[i]) / 2,
    );
    return { rho: Math.exp(logRho), phase: (phase * 180) / Math.PI };
  });
}

/** The same contact for Forward2DAgent. It ends far beyond what the fields reach. */
function dippingContactEarth({ wedge, host, dipDeg }, lengthM = 1e6) {
  const baseM = lengthM * Math.sin((dipDeg * Math.PI) / 180);
  const footM = lengthM * Math.cos((dipDeg * Math.PI) / 180);
  const outline = [
    [0, 0],
    [2 * lengthM, 0],
    [2 * lengthM, baseM],
    [footM, baseM],
  ];
  return { layers: [{ topM: 0, resistivity: host }], bodies: [{ resistivity: wedge, outline }], ground: [] };
}

module.exports = { dippingContactEarth, dippingContactTm };
