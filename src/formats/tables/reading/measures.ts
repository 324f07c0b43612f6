/** The units that a heading may give, for each kind of quantity. Patterns match lower-case words run together. */
import { DEG } from '../../../mt/numerics/angles';
import { FIELD_UNITS_PER_OHM } from '../../../mt/tensor/impedance';
import { FIELD_UNITS_PER_V_M_T, METRES_PER_FOOT } from '../../units';

export interface Unit {
  pattern: RegExp;
  /** Takes a number to mtflow's own unit. */
  factor: number;
  /** An error that is then a fraction of its value. */
  isRelative?: boolean;
  /** It counts only as a word of its own, so that `lats` is not south. */
  standsAlone?: boolean;
}

export interface Measure {
  units: readonly Unit[];
  /** Words that may stand beside the unit, or in its place, and change nothing. */
  remarks?: RegExp;
  /** The logarithms that it may be given as, with their bases. */
  logarithms?: Readonly<Record<string, number | undefined>>;
  /** Says which units to use. */
  hint: string;
  /** For a measure whose unit may have a column of its own: says how to give that. */
  unitColumnHint?: string;
}

const METRES_PER_SURVEY_FOOT = 1200 / 3937;

/** `suffix` is what may follow the unit with no blank, as in `masl`. */
function lengthUnits(suffix = ''): Unit[] {
  const unit = (names: string, factor: number) => ({ pattern: new RegExp(`^(?:${names})(?:${suffix})?$`), factor });
  return [
    unit('m|met(?:er|re)s?', 1),
    unit('km|kilomet(?:er|re)s?', 1000),
    unit('cm|centimet(?:er|re)s?', 0.01),
    unit('mm|millimet(?:er|re)s?', 0.001),
    unit("ft|feet|foot|['′]", METRES_PER_FOOT),
    unit('usft|ftus|ussurvey(?:ft|feet|foot)', METRES_PER_SURVEY_FOOT),
  ];
}

export const LENGTH: Measure = {
  units: lengthUnits(),
  remarks: /^(?:utm|grid|zone|wgs|wgs84|(?:mga|gda|etrs|nad)\d*|epsg|\d+[a-z]?)$/,
  hint: 'Give it in m, km, cm, mm or ft.',
};

export const ELEVATION: Measure = {
  units: lengthUnits('asl|amsl|msl|ahd|rl'),
  remarks: /^(?:above|mean|sea|level|asl|amsl|msl|ahd|rl|d?gps|gnss|dem|srtm|wgs84|egm\d+|navd\d*)$/,
  hint: 'Give it above sea level, in m, km, cm, mm or ft.',
};

export const DEPTH: Measure = {
  units: lengthUnits('bgl|bgs'),
  remarks: /^(?:below|ground|surface|bgl|bgs|md|downhole)$/,
  hint: 'Give it below the ground, in m, km, cm, mm or ft.',
};

const COORDINATE_REMARKS = /^(?:deg|degrees?|[°º\ufffd'′]|dec|decimal|dd|dms|wgs|84|wgs84|gps|gda\d*|etrs\d*|nad83)$/;

function coordinate(positive: RegExp, negative: RegExp, hint: string): Measure {
  const units = [
    { pattern: positive, factor: 1, standsAlone: true },
    { pattern: negative, factor: -1, standsAlone: true },
  ];
  return { units, remarks: COORDINATE_REMARKS, hint, unitColumnHint: 'Call the columns of hemispheres N/S and E/W.' };
}

export const LATITUDE = coordinate(
  /^(?:deg)?(?:n|north)$/,
  /^(?:deg)?(?:s|south)$/,
  'Give it in degrees, °N or °S, on WGS84.',
);
export const LONGITUDE = coordinate(
  /^(?:deg)?(?:e|east)$/,
  /^(?:deg)?(?:w|west)$/,
  'Give it in degrees, °E or °W, on WGS84.',
);

/** Headings are read in any letter case, which cannot tell mHz from MHz, so neither is here. */
export const FREQUENCY: Measure = {
  units: [
    { pattern: /^(?:hz|hertz|cps|1s)$/, factor: 1 },
    { pattern: /^(?:khz|kilohertz)$/, factor: 1000 },
  ],
  logarithms: { log10: 10, lg: 10, ln: Math.E },
  hint: 'Give frequencies in Hz or kHz.',
};

export const PERIOD: Measure = {
  units: [
    { pattern: /^(?:s|secs?|seconds?)$/, factor: 1 },
    { pattern: /^(?:ms|msecs?|milliseconds?)$/, factor: 0.001 },
  ],
  logarithms: FREQUENCY.logarithms,
  hint: 'Give periods in s or ms.',
};

export const TIME: Measure = {
  units: [...PERIOD.units, { pattern: /^(?:[uµμ]s|[uµμ]secs?|microseconds?)$/, factor: 1e-6 }],
  hint: 'Give it in s, ms or us, as in time (ms).',
};

export const ANGLE: Measure = {
  units: [
    { pattern: /^(?:deg|degs|degrees?|[°º\ufffd])$/, factor: 1 },
    { pattern: /^(?:rad|radians?)$/, factor: 1 / DEG },
    { pattern: /^(?:mrad|milliradians?)$/, factor: 0.001 / DEG },
  ],
  hint: 'Give it in degrees, rad or mrad.',
};

export const AZIMUTH: Measure = {
  units: ANGLE.units,
  remarks: /^(?:true|clockwise|cw|from|east|e|of|north|n)$/,
  hint: 'Give it east of true north, in degrees, rad or mrad.',
};

export const DIP: Measure = {
  units: ANGLE.units,
  remarks: /^(?:from|below|the|horizontal)$/,
  hint: 'Give it from the horizontal, in degrees, rad or mrad.',
};

const PERCENT: Unit = { pattern: /^(?:%|pct|percent)$/, factor: 0.01, isRelative: true };

/** People plot resistivity by decades, so its bare `log` is to base 10. */
export const RESISTIVITY: Measure = {
  units: [{ pattern: /^(?:ohms?|ω|\ufffd)\ufffd?(?:m|met(?:er|re)s?)?$/, factor: 1 }],
  logarithms: { ...FREQUENCY.logarithms, log: 10 },
  hint: 'Give it in ohm·m, or as its log10 or ln.',
};

export const RESISTIVITY_ERROR: Measure = {
  ...RESISTIVITY,
  units: [...RESISTIVITY.units, PERCENT],
  hint: 'Give it in ohm·m, %, or log10 or ln units.',
};

export const IMPEDANCE: Measure = {
  units: [
    { pattern: /^mvkmnt$/, factor: 1 },
    { pattern: /^(?:ohms?|ω|vmam)$/, factor: FIELD_UNITS_PER_OHM },
    { pattern: /^vmt$/, factor: FIELD_UNITS_PER_V_M_T },
  ],
  hint: 'Give it in mV/km/nT, ohm or (V/m)/T.',
};

export const IMPEDANCE_ERROR: Measure = {
  units: [...IMPEDANCE.units, PERCENT],
  hint: 'Give it in mV/km/nT, ohm, (V/m)/T or %.',
};

/** Of a TEM sounding, for each ampere and square metre of the receiver. */
export const VOLTAGE: Measure = {
  units: Object.entries({ '': 1, m: 1e-3, '[uµμ]': 1e-6, n: 1e-9, p: 1e-12 }).map(([prefix, factor]) => ({
    pattern: new RegExp(`^${prefix}(?:vam2?|vm2a|tsa|tas)$`),
    factor,
  })),
  hint: 'Divide it by the current and the area of the receiver, and give it in V/Am2, uV/Am2 or nV/Am2.',
};

export const VOLTAGE_ERROR: Measure = {
  units: [...VOLTAGE.units, PERCENT],
  hint: 'Give it in V/Am2, uV/Am2, nV/Am2 or %.',
};

export const VARIANCE: Measure = {
  units: IMPEDANCE.units.map(({ pattern, factor }) => ({
    pattern: new RegExp(pattern.source.replace(/\$$/, '2?$')),
    factor: factor ** 2,
  })),
  hint: "Give it in the square of its value's unit.",
};

export const FACTOR: Measure = {
  units: [{ pattern: /^(?:factor|ratio|linear)$/, factor: 1 }],
  logarithms: FREQUENCY.logarithms,
  hint: 'Give the factor itself, or say log10 or ln.',
};
