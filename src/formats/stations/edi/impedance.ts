import { wrapAngle } from '../../../mt/numerics/angles';
import { indicesWhere, isPresent, repeated } from '../../../mt/numerics/arrays';
import type { Complex } from '../../../mt/numerics/complex';
import { hasImpedance, hasTipper, IMPEDANCE, TIPPER, type Component, type Station } from '../../../mt/survey/station';
import { rotateTo } from '../../../mt/tensor/rotation';
import { unfoldYxPhase } from '../sign-convention';
import { blankStation, complexOrNull, fromResistivity, setMeasurement } from '../station-draft';
import { findBlock, type Block } from './blocks';
import { arrowsShowImpedanceAxes, matchStatedResistivity } from './cross-checks';
import { complexErrors, errorsOf, hasErrorsInDecades } from './errors';
import { numericOption, optionsOf } from './options';
import { MtSection, type BlockValues, type SectionReading } from './section';
import { fromSensorAxes, hxAzimuthDeg, sensorsOf, type Sensors } from './sensors';
import type { NumberStyle } from './values';

/** Converters from the J format turn its missing period, −999, into this frequency. */
const PLACEHOLDER_HZ = 999;

/** In a file that has other frequencies above this, 999 Hz could be a real one. A judgement. */
const MAX_LONG_PERIOD_HZ = 100;

/** Reads a component from blocks such as ZXYR, ZXYI and ZXY.VAR, whose `prefix` is ZXY. */
function readComplex(section: MtSection, station: Station, component: Component, prefix: string): void {
  const parts = section.pair(`${prefix}R`, `${prefix}I`);
  if (!parts) return;
  const [realParts, imaginaryParts] = parts;
  station.values[component] = realParts.map((re, i) => complexOrNull(re, imaginaryParts[i]));
  const errors = complexErrors(section, prefix);
  if (errors) station.errors[component] = errors;
}

/** Reads a component from blocks such as RHOXY and PHSXY. */
function readResistivity(section: MtSection, station: Station, component: Component, inDecades: boolean): void {
  const rhoKeyword = `RHO${component.toUpperCase()}`;
  const phaseKeyword = `PHS${component.toUpperCase()}`;
  const curves = section.pair(rhoKeyword, phaseKeyword);
  if (!curves) return;

  const [resistivities, phasesDeg] = curves;
  const rhoErrors = errorsOf(section, rhoKeyword);
  const phaseErrors = errorsOf(section, phaseKeyword);
  for (const [i, frequency] of station.frequencies.entries()) {
    const toOhmM = inDecades ? Math.LN10 * (resistivities[i] ?? 0) : 1;
    const errors = { resistivity: (rhoErrors?.[i] ?? 0) * toOhmM, phaseDeg: phaseErrors?.[i] };
    setMeasurement(station, component, i, fromResistivity(frequency, resistivities[i], phasesDeg[i], errors));
  }
}

/** A file of resistivities and phases may still have impedance blocks, full of zeros. */
function hasNonZeroImpedance({ values }: Station): boolean {
  const isNonZero = (value: Complex | null) => value !== null && (value[0] !== 0 || value[1] !== 0);
  return IMPEDANCE.some((component) => values[component].some(isNonZero));
}

/** The rows at the placeholder frequency. They have no impedance, but converters may leave stray tipper values there. */
function placeholderRows({ frequencies, values }: Station): number[] {
  if (frequencies.some((frequency) => frequency !== PLACEHOLDER_HZ && frequency > MAX_LONG_PERIOD_HZ)) return [];
  const lacksImpedance = (i: number) => IMPEDANCE.every((component) => !values[component][i]);
  return indicesWhere(frequencies, (frequency, i) => frequency === PLACEHOLDER_HZ && lacksImpedance(i));
}

/** The file's angles. A missing one is the first that it gives, and if it gives none, the fallback's. */
function anglesOr(given: BlockValues | undefined, fallbackDeg: number[]): number[] {
  const firstGiven = given?.find(isPresent);
  if (!given || firstGiven === undefined) return fallbackDeg;
  return given.map((angleDeg) => angleDeg ?? firstGiven);
}

/** Reads the impedance and its axes, from resistivity and phase if there is no other. Without angles it is along Hx. */
function readImpedance(section: MtSection, station: Station, sensors: Sensors): void {
  for (const component of IMPEDANCE) readComplex(section, station, component, `Z${component.toUpperCase()}`);
  const impedanceAngles = section.rotation(['ZXYR', 'ZYXR'], 'ZROT');
  const alongHx = repeated(hxAzimuthDeg(sensors), station.frequencies.length);
  if (hasNonZeroImpedance(station)) {
    station.rotation = anglesOr(impedanceAngles, alongHx);
    matchStatedResistivity(section, station);
    return;
  }

  const inDecades = hasErrorsInDecades(section);
  for (const component of IMPEDANCE) readResistivity(section, station, component, inDecades);
  unfoldYxPhase(station);
  station.rotation = anglesOr(section.rotation(['RHOXY', 'RHOYX'], 'RHOROT') ?? impedanceAngles, alongHx);
}

/** A station has one set of axes, so a tipper in axes of its own is turned into the impedance's. */
function alignTipper(station: Station, tipperRotation: number[]): void {
  if (!hasImpedance(station)) {
    station.rotation = tipperRotation;
    return;
  }
  const inSameAxes = tipperRotation.every((angleDeg, i) => angleDeg === station.rotation[i]);
  if (!hasTipper(station) || inSameAxes) return;
  const turned = rotateTo({ ...station, rotation: tipperRotation }, station.rotation);
  for (const component of TIPPER) {
    station.values[component] = turned.values[component];
    station.errors[component] = turned.errors[component];
  }
  station.history.push("Turned the tipper from its own axes into the impedance's.");
}

/** The tipper's axes, which are the impedance's unless the file gives others. */
function tipperAxes(section: MtSection, station: Station): number[] {
  const statedDeg = anglesOr(section.rotation(['TXR', 'TYR'], 'TROT'), station.rotation);
  const claimsNorth = statedDeg.every((angleDeg) => angleDeg === 0);
  if (!claimsNorth || !arrowsShowImpedanceAxes(section, station)) return statedDeg;
  section.warnings.add('>TROT is 0, but >INDANGR shows that the tipper is in the axes of >ZROT, and so it is read.');
  return station.rotation;
}

/** `ROT=NONE` says that the data are in the directions of the sensors, which need not be at right angles. */
function withoutSkew(station: Station, section: MtSection, sensors: Sensors): Station {
  if (section.statedAxes(['ZXYR', 'ZYXR']) !== 'NONE') return station;
  // A block of other angles shows that the data have been turned since, whatever ROT says.
  const isAsMeasured = station.rotation.every((angleDeg) => wrapAngle(angleDeg - hxAzimuthDeg(sensors)) === 0);
  return isAsMeasured ? fromSensorAxes(station, sensors, section.warnings) : station;
}

/** A station from impedance blocks, or from resistivity and phase where it has none. Missing frequencies are NaN. */
export function stationFromImpedances(
  id: string,
  blocks: readonly Block[],
  measurements: readonly Block[],
  style: NumberStyle,
): SectionReading {
  const section = new MtSection(blocks, style);
  const frequencies = section.frequencies.map((frequency) => frequency ?? NaN);
  const station = blankStation(style.file, id, frequencies);
  const warnings: string[] = [];
  const options = optionsOf(findBlock(blocks, '=MTSECT'));
  const sensors = sensorsOf(measurements, options);
  const statedCount = numericOption(options, 'NFREQ', style.file);
  if (statedCount !== null && statedCount !== frequencies.length) {
    warnings.push(`NFREQ is ${statedCount}, but the blocks hold ${frequencies.length} values each; all are used.`);
  }

  readImpedance(section, station, sensors);
  for (const component of TIPPER) readComplex(section, station, component, component.toUpperCase());
  const placeholders = placeholderRows(station);
  for (const i of placeholders) {
    station.values.tx[i] = null;
    station.values.ty[i] = null;
  }
  if (placeholders.length > 0) {
    warnings.push(`${PLACEHOLDER_HZ} Hz stands for a missing frequency, so those rows have no values.`);
  }

  alignTipper(station, tipperAxes(section, station));
  const orthogonal = withoutSkew(station, section, sensors);
  return { station: orthogonal, warnings: [...warnings, ...section.warnings], findings: section.findings };
}
