import { layeredImpedance } from '../../../src/mt/layered/impedance';
import { apparentResistivity } from '../../../src/mt/tensor/impedance';
import { between, fc } from '../../support/arbitraries';
import { expectClose, truthOf } from '../../support/data';
import { layered } from '../../support/earths.cjs';

test('the layered response is the analytic one', () => {
  const { frequencies_hz: frequencies, stations } = truthOf('layered');
  const earth = { resistivities: [100, 10, 1000], thicknessesM: [500, 1000] };
  const resistivities = frequencies.map((frequency) =>
    apparentResistivity(layeredImpedance(earth, frequency), frequency),
  );
  expectClose(resistivities, stations[0].response.rho_te, 1e-4);
});

test('a half-space gives its own resistivity at 45°', () => {
  // |Z|² = 5 ρ f = 400.
  expectClose(layeredImpedance({ resistivities: [40], thicknessesM: [] }, 2), [Math.sqrt(200), Math.sqrt(200)]);
});

/** ∂ln Z / ∂ln ρ of one layer as [real, imaginary], by central differences of the tests' own recursion. */
function finiteDifference({ resistivities, thicknessesM }, frequency, layer) {
  const step = 1e-4;
  function logImpedance(logChange) {
    const changed = resistivities.with(layer, resistivities[layer] * Math.exp(logChange));
    const [re, im] = layered(changed, thicknessesM, frequency);
    return { amplitude: Math.log(Math.hypot(re, im)), phase: Math.atan2(im, re) };
  }
  const above = logImpedance(step);
  const below = logImpedance(-step);
  return [(above.amplitude - below.amplitude) / (2 * step), (above.phase - below.phase) / (2 * step)];
}

test('analytic sensitivities agree with finite differences of an independent recursion', () => {
  const anyLayer = fc.record({ log10Rho: between(0, 4), log10ThicknessM: between(1, 3.3) });
  fc.assert(
    fc.property(fc.array(anyLayer, { minLength: 2, maxLength: 6 }), between(-2, 3), (layers, log10Frequency) => {
      const earth = {
        resistivities: layers.map(({ log10Rho }) => 10 ** log10Rho),
        thicknessesM: layers.slice(1).map(({ log10ThicknessM }) => 10 ** log10ThicknessM),
      };
      const frequency = 10 ** log10Frequency;
      const sensitivity = new Float64Array(2 * layers.length);
      layeredImpedance(earth, frequency, sensitivity);
      const expected = layers.flatMap((_, layer) => finiteDifference(earth, frequency, layer));
      expectClose([...sensitivity], expected, 1e-4, 1e-5);
    }),
  );
});
