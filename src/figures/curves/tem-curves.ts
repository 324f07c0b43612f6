import { responseAt } from '../../mt/layered/response';
import { MODES } from '../../mt/survey/station';
import type { JointFit } from '../../mt/tem/joint';
import { equivalentFrequency } from '../../mt/tem/sounding';
import { soundingCurves, type SoundingCurves } from './sounding-curves';

/** Late in a transient the voltage goes as ρ^−1.5, and |Z| goes as ρ^0.5. */
const IMPEDANCE_ERROR_PER_VOLTAGE_ERROR = 1 / 3;

/** A station and its TEM sounding on one plot, with the response of the earth that was fitted to both. */
export function temCurves(name: string, station: string, sounding: string, fit: JointFit): SoundingCurves {
  const modes = MODES.flatMap((mode) => (fit.modes[mode] ? { name: mode, ...fit.modes[mode] } : []));
  const ofModes = modes.map(({ name: mode, curve, factor }) => ({
    name: mode,
    values: curve,
    model: curve.map(({ frequency }) => {
      const response = responseAt(fit.earth, frequency);
      return { ...response, resistivity: factor * response.resistivity };
    }),
  }));
  const gatesOf = (key: 'observed' | 'predicted') =>
    fit.gates.map((gate) => ({
      frequency: equivalentFrequency(gate.timeS),
      resistivity: gate[key] ?? NaN,
      phaseDeg: null,
      relativeError: IMPEDANCE_ERROR_PER_VOLTAGE_ERROR * gate.relativeError,
    }));
  const unshifted = modes[0]!.curve.map(({ frequency }) => responseAt(fit.earth, frequency));
  return soundingCurves(
    name,
    `Station ${station} as measured, and TEM sounding ${sounding} at five times each gate's time. The lines are of one layered earth, and the last is its MT response with no shift.`,
    station,
    [
      ...ofModes,
      { name: 'TEM', values: gatesOf('observed'), model: gatesOf('predicted') },
      { name: 'no shift', values: [], model: unshifted },
    ],
  );
}
