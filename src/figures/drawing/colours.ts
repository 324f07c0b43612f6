import {
  interpolateCividis,
  interpolateGreys,
  interpolatePuOr,
  interpolateRdYlBu,
  interpolateSpectral,
  interpolateTurbo,
  interpolateViridis,
  interpolateYlOrBr,
} from 'd3-scale-chromatic';
import { range } from '../../mt/numerics/arrays';
import { clamp } from '../../mt/numerics/rounding';
import { quantile } from '../../mt/numerics/statistics';
import type { Span } from '../figure-data';

/** Okabe and Ito's palette, which colour-blind readers can tell apart. */
export const COLOURS = {
  blue: '#0072b2',
  vermilion: '#d55e00',
  green: '#009e73',
  orange: '#e69f00',
  purple: '#cc79a7',
  skyBlue: '#56b4e9',
  black: '#000000',
  yellow: '#f0e442',
} as const;

export const GREY = '#d4d4d4';

/** A green blue, which the usual colours of resistivity lack. */
export const SEA = '#7fd4cc';

export function seriesColour(series: number): string {
  const colours = Object.values(COLOURS);
  return colours[series % colours.length]!;
}

/** A figure's data name their colours, so that a change of one here is a change of drawing alone. */
function namedColours() {
  return {
    ...COLOURS,
    grey: GREY,
    darkGrey: '#777',
    paleOrange: '#f6d9a8',
    paleBlue: '#b8c4f0',
    paleGreen: '#a6dcc6',
    midGreen: '#5cc4a0',
    darkGreen: '#00553e',
  };
}

export type ColourName = keyof ReturnType<typeof namedColours>;

/** A category's colour, which is a name or as in CSS. */
export const paintOf = (colour: string): string => namedColours()[colour as ColourName] ?? colour;

/** From a fraction of a scale's span to a colour. */
type Ramp = (fraction: number) => string;

function reversed(ramp: Ramp): Ramp {
  return (fraction) => ramp(1 - fraction);
}

/** For resistivity, from conductors to resistors. Colour-blind readers can use all but `spectral` and `rainbow`. */
export const PALETTES = ['red-blue', 'blue-red', 'viridis', 'grey', 'spectral', 'rainbow'] as const;

export type Palette = (typeof PALETTES)[number];

type ScaleKind = 'resistivity' | 'phase' | 'amount' | 'fault' | 'signed';

function rampOf(name: Palette | ScaleKind): Ramp {
  const ramps: Record<typeof name, Ramp> = {
    'red-blue': interpolateRdYlBu,
    'blue-red': reversed(interpolateRdYlBu),
    viridis: reversed(interpolateViridis),
    grey: reversed(interpolateGreys),
    spectral: interpolateSpectral,
    rainbow: reversed(interpolateTurbo),
    resistivity: interpolateRdYlBu,
    // A high phase means a conductor below, so it is red too.
    phase: reversed(interpolateRdYlBu),
    amount: interpolateCividis,
    fault: interpolateYlOrBr,
    signed: interpolatePuOr,
  };
  return ramps[name];
}

export interface ContinuousScale {
  kind: ScaleKind;
  span: Span;
  title: string;
  /** Its values and span are log10, as those of a resistivity scale always are. */
  isLog?: boolean;
  /** In place of the usual colours of its kind. */
  palette?: Palette;
}

/** A value is an index into the categories. */
export interface CategoryScale {
  kind: 'categories';
  categories: readonly { name: string; colour: string }[];
}

export type ColourScale = ContinuousScale | CategoryScale;

/** The share of the values at each end that a resistivity scale leaves out, so that a wild one cannot stretch it. */
const EXTREME_SHARE = 0.01;

/** The scale spans at least a decade; with no values, 10 to 1000 ohm·m. */
export function resistivityScale(
  log10Values: readonly number[],
  title = 'Resistivity (Ω·m)',
  extremeShare = EXTREME_SHARE,
): ContinuousScale {
  if (log10Values.length === 0) return { kind: 'resistivity', span: [1, 3], title };
  const low = quantile(log10Values, extremeShare);
  const high = quantile(log10Values, 1 - extremeShare);
  const margin = Math.max(0, 1 - (high - low)) / 2;
  return { kind: 'resistivity', span: [low - margin, high + margin], title };
}

export const APPARENT_RESISTIVITY = 'Apparent resistivity (Ω·m)';

export const phaseScale = (title = 'Phase (°)'): ContinuousScale => ({ kind: 'phase', span: [0, 90], title });

export const amountScale = (span: Span, title: string): ContinuousScale => ({ kind: 'amount', span, title });

/** An ensemble's spread. Its top, 0.6 decades, is a factor of four. */
export const spreadScale = (): ContinuousScale => amountScale([0, 0.6], 'Spread (decades)');

/** For something bad, such as misfit: pale where there is little, and dark where there is much. */
export const faultScale = (span: Span, title: string): ContinuousScale => ({ kind: 'fault', span, title });

export function signedScale(limit: number, title: string): ContinuousScale {
  return { kind: 'signed', span: [-limit, limit], title };
}

/** Cells of one colour share a path, so few levels keep a figure small. */
export const LEVELS = 40;

/** A scale's colours, from the low end. */
export function levelColours({ kind, palette }: ContinuousScale): string[] {
  const ramp = rampOf(palette ?? kind);
  return range(LEVELS).map((level) => ramp((level + 0.5) / LEVELS));
}

/** From a value to its colour. Values beyond the span take the colour at its end. */
export function colouring(scale: ColourScale): (value: number) => string {
  if (scale.kind === 'categories') {
    const paints = scale.categories.map(({ colour }) => paintOf(colour));
    return (index) => paints[index]!;
  }
  const colours = levelColours(scale);
  const [low, high] = scale.span;
  return (value) => {
    const level = Math.floor((LEVELS * (value - low)) / (high - low));
    return colours[clamp(level, 0, LEVELS - 1)]!;
  };
}
