/**
 * Whether an EDI file counts its angles from magnetic north. The standard has no key for that. mt_metadata, and so MTpy 2,
 * writes `COORDINATE_SYSTEM=geographic` unless it is told `geomagnetic`. MTpy 1 and pyCSAMT write `Geomagnetic North`
 * into any file that says nothing, whatever its axes are.
 */
import { doubt, note } from '../../../mt/finding';
import { wrapAngle } from '../../../mt/numerics/angles';
import { isPresent } from '../../../mt/numerics/arrays';
import { DECLINATION_NOTE, withDeclination } from '../../../mt/processing/survey-rotation';
import { quoteShort } from '../../text/messages';
import { isBlank, parseScalar } from '../../text/numbers';
import type { Options } from './options';
import type { SectionReading } from './section';

export const AXES_KEYS = ['COORDINATE_SYSTEM', 'COORDSYS'];
const DECLINATION_KEYS = ['DECLINATION', 'DECLINATION.VALUE', 'DECL'];

/** The line of >INFO in which mt_metadata names the axes a second time. */
export const AXES_NOTE = /^transfer_function\.coordinate_system\s*=\s*(.*)/i;

const MAGNETIC = /magnetic/i;
const DEFAULT_WORDS = /^geomagnetic north$/i;

/** Angles that were written with one decimal agree to within this. */
const SAME_ANGLE_DEG = 0.06;

const HOW_TO_ADD = "If its angles count from magnetic north, give RotationAgent's declination.";

const valueOf = (head: Options, keys: readonly string[]): string =>
  keys.map((key) => head.get(key)?.value).find(isPresent) ?? '';

/** The station with its angles counted from true north, where the file means that they were not. */
export function fromTrueNorth(reading: SectionReading, head: Options, notes: readonly string[]): SectionReading {
  const system = valueOf(head, AXES_KEYS);
  if (!MAGNETIC.test(system)) return reading;
  const { station } = reading;
  const warned = (text: string) => ({ ...reading, warnings: [...reading.warnings, text] });
  function notAdded(why: string, weigh = doubt): SectionReading {
    const finding = weigh('declination_not_added', '{why}', { why, fix: HOW_TO_ADD });
    return { ...reading, findings: [...reading.findings, finding] };
  }

  const written = valueOf(head, DECLINATION_KEYS);
  const isDefault = DEFAULT_WORDS.test(system);
  if (isBlank(written)) {
    return isDefault ? reading : notAdded('its axes are called geomagnetic, but it has no DECLINATION.', note);
  }
  const declinationDeg = parseScalar(written.replace(/\s*(°|deg\w*)$/i, ''));
  if (!isPresent(declinationDeg) || Math.abs(declinationDeg) > 180) {
    return notAdded(`its DECLINATION ${quoteShort(written)} is no angle, and is not added.`);
  }
  if (declinationDeg === 0) return reading;

  const asItIs = { ...station, declinationDeg };
  if (notes.some((line) => line.includes(DECLINATION_NOTE))) return { ...reading, station: asItIs };
  if (isDefault) {
    return notAdded(
      'its DECLINATION is not added, since MTpy 1 and pyCSAMT write "Geomagnetic North" whatever the axes.',
    );
  }
  if (notes.some((line) => /geographic/i.test(AXES_NOTE.exec(line)?.[1] ?? ''))) {
    return notAdded('its DECLINATION is not added, since >HEAD calls its axes geomagnetic, and >INFO geographic.');
  }
  if (station.rotation.every((angleDeg) => Math.abs(wrapAngle(angleDeg - declinationDeg)) < SAME_ANGLE_DEG)) {
    const text = 'its geomagnetic axes are at the angle of its DECLINATION already, so that is not added again.';
    return { ...warned(text), station: asItIs };
  }
  const text = 'its angles count from magnetic north, so its DECLINATION is added to them.';
  return { ...warned(text), station: withDeclination(station, declinationDeg) };
}
