import { significant } from '../../mt/numerics/rounding';

const KILOMETRES_FROM_M = 1000;

/** To two digits, with a space at which no line breaks. */
export function lengthInWords(lengthM: number): string {
  const rounded = significant(lengthM, 2);
  return Math.abs(rounded) >= KILOMETRES_FROM_M ? `${rounded / 1000}\u00a0km` : `${rounded}\u00a0m`;
}

export const resistivityInWords = (ohmM: number): string => `${significant(ohmM, 2)}\u00a0Ω·m`;

export function periodsInWords([shortestS, longestS]: readonly [number, number]): string {
  return `${significant(shortestS, 2)} to ${significant(longestS, 2)}\u00a0s`;
}

export const percentInWords = (fraction: number): string => `${significant(100 * fraction, 3)}\u00a0%`;

const LIST = new Intl.ListFormat('en-GB');

/** Such as "a, b and c". */
export const allOf = (items: Iterable<string>): string => LIST.format(items);
