import fc from 'fast-check';
import { layeredImpedance } from '../../../src/mt/layered/impedance';
import { besselWeights, filterGrid, sineWeights } from '../../../src/mt/sources/hankel';
import { loopTransient } from '../../../src/mt/sources/loop';
import { wireImpedance } from '../../../src/mt/sources/wire';
import { fixture, readJson } from '../../support/data';

const empymod = readJson(fixture('forward/sources.json'));
const MU0 = 4e-7 * Math.PI;

const pointOf = ([northM, eastM]) => ({ northM, eastM });
const missOf = (z, expected) => Math.hypot(z[0] - expected[0], z[1] - expected[1]) / Math.hypot(...expected);
const ABEAM = { from: pointOf([-500, 4000]), to: pointOf([500, 4000]) };

test('the filters give known transforms at any radius', () => {
  const grid = filterGrid(1e-8, 1e5, 10);
  const apply = (weights, kernel) => weights.reduce((total, weight, n) => total + weight * kernel(grid.points[n]), 0);
  const property = fc.property(fc.double({ min: 0.05, max: 20, noNaN: true }), (radius) => {
    const terms = [{ radius, coefficient: 1 }];
    const decay = (x) => Math.exp(-x);
    const slant = Math.hypot(1, radius);
    expect(apply(besselWeights(grid, 0, terms), decay) * slant).toBeCloseTo(1, 5);
    expect(apply(besselWeights(grid, 1, terms), (x) => x * decay(x)) / (radius / slant ** 3)).toBeCloseTo(1, 5);
    expect(apply(sineWeights(grid, terms), decay) / (radius / slant ** 2)).toBeCloseTo(1, 5);
  });
  fc.assert(property, { seed: 1, numRuns: 20 });
});

describe('a wire', () => {
  test('is within 0.5 % of empymod, abeam, in line and aslant, from the far field to the near', () => {
    const misses = empymod.wires.flatMap(({ earth, fromM, toM, azimuthDeg, z }) => {
      const impedance = wireImpedance({ from: pointOf(fromM), to: pointOf(toM) }, azimuthDeg);
      return empymod.frequencies.map((hz, i) => missOf(impedance(empymod.earths[earth], hz), z[i]));
    });
    expect(misses).toHaveLength(150);
    expect(Math.max(...misses)).toBeLessThan(0.005);
  });

  test('gives a plane wave far away, and 2ρ/r over a half-space nearby', () => {
    const earth = empymod.earths.clay;
    expect(missOf(wireImpedance(ABEAM, 0)(earth, 1000), layeredImpedance(earth, 1000))).toBeLessThan(1e-3);
    const dipole = { from: pointOf([-5, 4000]), to: pointOf([5, 4000]) };
    const z = wireImpedance(dipole, 0)({ resistivities: [1000], thicknessesM: [] }, 1e-3);
    expect(missOf(z, [(2 * 1000) / 4000 / (MU0 * 1000), 0])).toBeLessThan(1e-3);
  });
});

describe('a loop', () => {
  test('is within 1 % of empymod: central, off centre and coincident, with and without a ramp', () => {
    const misses = empymod.loops.flatMap(({ earth, rampS, voltages, ...loop }) => {
      const gates = empymod.timesS.map((timeS) => ({ timeS, rampS }));
      const found = loopTransient(loop, gates)(empymod.earths[earth]);
      return found.flatMap((voltage, i) => (voltages[i] > 1e-13 ? Math.abs(voltage / voltages[i] - 1) : []));
    });
    expect(misses.length).toBeGreaterThan(110);
    expect(Math.max(...misses)).toBeLessThan(0.01);
  });

  test('has the late transient of a half-space, less those of the earlier pulses', () => {
    const late = (timeS) => (400 * MU0 ** 2.5) / (20 * Math.PI ** 1.5 * 500 ** 1.5 * timeS ** 2.5);
    const gates = [undefined, 25].map((repetitionHz) => ({ timeS: 0.008, rampS: 0, repetitionHz }));
    const [single, repeated] = loopTransient({ sidesM: [20, 20], receiver: [0, 0] }, gates)({ resistivities: [500], thicknessesM: [] }); // prettier-ignore
    expect(single / late(0.008)).toBeCloseTo(1, 2);
    const signs = [1, -1, -1, 1, 1, -1, -1, 1, 1, -1, -1, 1];
    const train = signs.reduce((total, sign, quarter) => total + sign * late(0.008 + 0.01 * quarter), 0);
    expect(repeated / train).toBeCloseTo(1, 2);
  });
});

test('the sensitivities of both are the slopes of their responses', () => {
  const earth = empymod.earths['four layers'];
  const impedance = wireImpedance(ABEAM, 15);
  const transient = loopTransient({ sidesM: [100, 60], receiver: [10, 0] }, [{ timeS: 4e-4, rampS: 1e-4 }]);
  const ofLnZ = new Float64Array(8);
  const ofVoltage = [];
  impedance(earth, 40, ofLnZ);
  const [voltage] = transient(earth, ofVoltage);
  const STEP = 1e-4;
  for (const layer of earth.resistivities.keys()) {
    const changed = (step) => ({ ...earth, resistivities: earth.resistivities.with(layer, earth.resistivities[layer] * Math.exp(step)) }); // prettier-ignore
    const slopeOf = (valueOf) => (valueOf(changed(STEP)) - valueOf(changed(-STEP))) / (2 * STEP);
    expect(ofLnZ[2 * layer]).toBeCloseTo(slopeOf((one) => Math.log(Math.hypot(...impedance(one, 40)))), 5); // prettier-ignore
    expect(ofLnZ[2 * layer + 1]).toBeCloseTo(slopeOf((one) => Math.atan2(...impedance(one, 40).toReversed())), 5); // prettier-ignore
    expect(ofVoltage[0][layer] / voltage).toBeCloseTo(slopeOf((one) => transient(one)[0]) / voltage, 5); // prettier-ignore
  }
});
