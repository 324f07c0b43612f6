/** What files write in place of a missing value or position. These rules hold for every format. */
import type { Geographic } from '../../mt/geometry/projection';
import { isPresent } from '../../mt/numerics/arrays';
import { abs2, type Complex } from '../../mt/numerics/complex';
import { COMPONENTS, IMPEDANCE, MODES, TIPPER, type Component, type Station } from '../../mt/survey/station';
import { NO_VALUE } from '../text/numbers';

/** WinGLink writes 1°01′01″ as both coordinates of a station that has none. */
const WINGLINK_PLACEHOLDER_DEG = 3661 / 3600;
const PLACEHOLDER_TOLERANCE_DEG = 1e-6;

/** A copied channel's tipper is exact but for the file's rounding. A measured one never comes this near. */
const COPIED_CHANNEL_TOLERANCE = 1e-4;

const isZeroOrMissing = (value: Complex | null | undefined): boolean => !value || abs2(value) === 0;

/** A tipper that is zero throughout was not measured. */
function clearUnmeasuredTipper({ values }: Station): void {
  if (!values.tx.every(isZeroOrMissing) || !values.ty.every(isZeroOrMissing)) return;
  values.tx.fill(null);
  values.ty.fill(null);
}

/**
 * A logger with no vertical coil may fill that channel with Hx or Hy. The tipper is then (1, 0) or (0, 1), and in other
 * axes still real and of length 1. Clears such values in place, and says whether there were any.
 */
export function clearCopiedTipper({ values }: Station): boolean {
  let isCopied = false;
  for (const [index, tx] of values.tx.entries()) {
    const ty = values.ty[index];
    if (!tx || !ty) continue;
    const departure = Math.hypot(Math.hypot(tx[0], ty[0]) - 1, tx[1], ty[1]);
    if (!(departure < COPIED_CHANNEL_TOLERANCE)) continue;
    values.tx[index] = null;
    values.ty[index] = null;
    isCopied = true;
  }
  return isCopied;
}

/** Clears the zeros at one frequency that stand for "missing". */
function clearZeros({ values, errors }: Station, index: number): void {
  const isZero = (component: Component) => isZeroOrMissing(values[component][index]);
  const nModes = MODES.filter((mode) => !isZero(mode)).length;

  // Over a simple earth the diagonal elements can truly be zero, beside two modes that are not. A mode never can.
  for (const component of IMPEDANCE) {
    if (isZero(component) && nModes < 2) values[component][index] = null;
  }
  // So can the tipper. It is believed where there is an impedance, and it has an error bar.
  const hasErrorBar = TIPPER.some((component) => errors[component][index]);
  const zeroIsMeasured = nModes > 0 && hasErrorBar;
  if (TIPPER.every(isZero) && !zeroIsMeasured) {
    values.tx[index] = null;
    values.ty[index] = null;
  }
}

/** Clears huge values and NaN, and any error that has no value or is not a positive number. */
function clearNonNumbers({ values, errors }: Station, index: number): void {
  for (const component of COMPONENTS) {
    const value = values[component][index];
    const error = errors[component][index];
    const valueIsReal = isPresent(value) && Math.abs(value[0]) < NO_VALUE && Math.abs(value[1]) < NO_VALUE;
    const errorIsReal = isPresent(error) && error > 0 && error < NO_VALUE;
    if (!valueIsReal) values[component][index] = null;
    if (!valueIsReal || !errorIsReal) errors[component][index] = null;
  }
}

export function hasRealPosition<T extends Pick<Station, 'latitude' | 'longitude'>>(place: T): place is T & Geographic {
  const { latitude, longitude } = place;
  if (latitude === null || longitude === null) return false;
  if (latitude !== longitude) return true;
  const isBlankForm = latitude === 0;
  const isWinGLinkBlank = Math.abs(latitude - WINGLINK_PLACEHOLDER_DEG) < PLACEHOLDER_TOLERANCE_DEG;
  return !isBlankForm && !isWinGLinkBlank;
}

/** Replaces a station's placeholders by null, in place. */
export function clearPlaceholders(station: Station): void {
  clearUnmeasuredTipper(station);
  for (const index of station.frequencies.keys()) {
    clearZeros(station, index);
    clearNonNumbers(station, index);
  }
  if (hasRealPosition(station)) return;
  station.latitude = null;
  station.longitude = null;
  // Beside no position, an elevation of zero is a blank too.
  if (station.elevation === 0) station.elevation = null;
}
