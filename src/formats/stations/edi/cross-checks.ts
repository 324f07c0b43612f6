/** An EDI file says some things twice. Where its derived blocks contradict its labels, they show what was meant. */
import { doubt } from '../../../mt/finding';
import { DEG, wrapAngle } from '../../../mt/numerics/angles';
import { isPresent } from '../../../mt/numerics/arrays';
import { abs2, scale } from '../../../mt/numerics/complex';
import { significant } from '../../../mt/numerics/rounding';
import { median } from '../../../mt/numerics/statistics';
import { IMPEDANCE, MODES, type Station } from '../../../mt/survey/station';
import { apparentResistivity, FIELD_UNITS_PER_OHM } from '../../../mt/tensor/impedance';
import { rotateTo } from '../../../mt/tensor/rotation';
import { FIELD_UNITS_PER_V_M_T } from '../../units';
import type { MtSection } from './section';

const OTHER_UNITS = [
  { name: 'ohms', toFieldUnits: FIELD_UNITS_PER_OHM },
  { name: '(V/m)/T', toFieldUnits: FIELD_UNITS_PER_V_M_T },
];

/** Resistivities within this factor are the same, but for rounding, smoothing or editing. A judgement. */
const SAME_RESISTIVITY_FACTOR = 1.25;

/** Of two readings many decades apart, the one nearer to this is the earth's. */
const USUAL_RESISTIVITY_OHM_M = 100;

/** An arrow's angle agrees with its tipper to within this, which allows for rounding. */
const SAME_ARROW_DEG = 0.5;

/** Editing may leave angles stale. This share agreeing is still far more than chance gives. A judgement. */
const MIN_AGREEING_SHARE = 0.25;

const factorBetween = (a: number, b: number): number => Math.max(a / b, b / a);

/** Each resistivity that the file states, beside the one that its impedance gives in the same axes. */
function resistivityPairs(section: MtSection, station: Station): { stated: number; computed: number }[] {
  const anglesDeg = section.ifSound(() => section.rotation(['RHOXY', 'RHOYX'], 'RHOROT'));
  const axesDeg = station.rotation.map((angleDeg, i) => anglesDeg?.[i] ?? angleDeg);
  const { values, frequencies } = rotateTo(station, axesDeg);
  const pairs = [];
  for (const mode of MODES) {
    const resistivities = section.ifSound(() => section.values(`RHO${mode.toUpperCase()}`)) ?? [];
    for (const [i, stated] of resistivities.entries()) {
      const value = values[mode][i];
      const computed = value ? apparentResistivity(value, frequencies[i]!) : 0;
      if (stated !== null && stated > 0 && computed > 0) pairs.push({ stated, computed });
    }
  }
  return pairs;
}

function scaleImpedance({ values, errors }: Station, factor: number): void {
  for (const component of IMPEDANCE) {
    values[component] = values[component].map((value) => value && scale(value, factor));
    errors[component] = errors[component].map((error) => error && error * factor);
  }
}

/** Converts the impedance in place, where the file's resistivities show that it is in another unit. */
export function matchStatedResistivity(section: MtSection, station: Station): void {
  const pairs = resistivityPairs(section, station);
  if (pairs.length === 0) return;
  const ratio = median(pairs.map(({ stated, computed }) => stated / computed));
  if (factorBetween(ratio, 1) < SAME_RESISTIVITY_FACTOR) return;

  // A writer that took the wrong formula for its resistivities gives the same ratio, with a sound impedance.
  const statedOhmM = median(pairs.map(({ stated }) => stated));
  const oddness = (resistivity: number) => factorBetween(resistivity, USUAL_RESISTIVITY_OHM_M);
  const statedIsLikelier = oddness(statedOhmM) < oddness(statedOhmM / ratio);
  const unit = OTHER_UNITS.find(
    ({ toFieldUnits }) => factorBetween(ratio, toFieldUnits ** 2) < SAME_RESISTIVITY_FACTOR,
  );
  if (!unit || !statedIsLikelier) {
    section.findings.push(
      doubt(
        'resistivities_disagree',
        'its resistivities (>RHOXY, >RHOYX) are {ratio} times what its impedances give.',
        {
          ratio: significant(ratio, 2),
          detail: 'The impedances are used, as mV/km/nT.',
          fix: 'If they are wrong, remove their blocks.',
        },
      ),
    );
    return;
  }
  scaleImpedance(station, unit.toFieldUnits);
  station.history.push(`Converted the impedance from ${unit.name} to mV/km/nT.`);
  section.warnings.add(`its own resistivities show that its impedances are in ${unit.name}, so they are converted.`);
}

/**
 * WinGLink turns the tipper to the principal axes with the impedance, and still writes a >TROT of 0. Its >INDANGR is
 * the real arrow's angle from north, in either sense, and so tells which axes the tipper is in.
 */
export function arrowsShowImpedanceAxes(section: MtSection, { values, rotation }: Station): boolean {
  const arrowsDeg = section.ifSound(() => section.values('INDANGR')) ?? [];
  const agree = (firstDeg: number, secondDeg: number) =>
    Math.abs(wrapAngle(firstDeg - secondDeg, 180)) < SAME_ARROW_DEG;
  const votes = { impedance: 0, north: 0, all: 0 };
  for (const [i, arrowDeg] of arrowsDeg.entries()) {
    const tx = values.tx[i];
    const ty = values.ty[i];
    if (!isPresent(arrowDeg) || !tx || !ty || abs2(tx) + abs2(ty) === 0 || agree(rotation[i]!, 0)) continue;
    const axesDeg = arrowDeg - Math.atan2(ty[0], tx[0]) / DEG;
    votes.all++;
    if (agree(axesDeg, rotation[i]!)) votes.impedance++;
    if (agree(axesDeg, 0)) votes.north++;
  }
  return votes.impedance > votes.north && votes.impedance >= MIN_AGREEING_SHARE * votes.all;
}
