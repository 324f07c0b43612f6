/** How the agents that find a strike speak of it. */
import * as z from 'zod';
import { doubt, type Finding } from '../../mt/finding';
import { significant } from '../../mt/numerics/rounding';
import { rulesOut, strikeText, type StrikeEstimate, type FoundStrike } from '../../mt/tensor/strike';

export const strikeOutput = z.object({
  strike: z
    .number()
    .nullable()
    .describe("For later steps: the given strike, or else the data's. Null where there is neither."),
  estimatedStrike: z
    .number()
    .nullable()
    .describe("The data's own, from 0 to 180 degrees east of north. Null where it is uncertain by more than ±15°."),
  strikeUncertainty: z.number().nullable().describe('Of the estimate: half the width of a 95 % interval, in degrees.'),
  strikeSettledBy: z
    .enum(['tipper', 'profile', 'nothing'])
    .nullable()
    .describe("What settled the estimate's 90° ambiguity."),
});

export function strikeData({ strike, uncertaintyDeg }: FoundStrike, givenDeg?: number): z.output<typeof strikeOutput> {
  const estimatedStrike = strike && significant(strike.strikeDeg, 5);
  return {
    strike: givenDeg ?? estimatedStrike,
    estimatedStrike,
    strikeUncertainty: uncertaintyDeg && significant(uncertaintyDeg, 3),
    strikeSettledBy: strike?.settledBy ?? null,
  };
}

const HOW_SETTLED: Record<StrikeEstimate['settledBy'], string> = {
  tipper: 'the tipper settles the 90° ambiguity',
  profile: 'the 90° ambiguity is settled by taking the profile to cross the strike',
  nothing: 'nothing settles the 90° ambiguity',
};

function withUncertainty({ strikeDeg, uncertaintyDeg }: StrikeEstimate): string {
  return `${strikeText(strikeDeg, 1)} ± ${uncertaintyDeg.toFixed(1)}°`;
}

/** A clause for a summary. */
export function strikeInWords({ strike, uncertaintyDeg }: FoundStrike, givenDeg?: number): string {
  if (givenDeg !== undefined) {
    return `strike ${givenDeg}° as given, where the data give ${strike ? withUncertainty(strike) : 'none'}`;
  }
  if (!strike && uncertaintyDeg !== null) {
    return `the direction of strike is poorly determined (±${uncertaintyDeg.toFixed(0)}°)`;
  }
  if (!strike) return 'no direction of strike stands out';
  return `strike ${withUncertainty(strike)} east of north; ${HOW_SETTLED[strike.settledBy]}`;
}

/** The reasons to review the strike that later steps will get. */
export function strikeDoubts({ strike, uncertaintyDeg }: FoundStrike, givenDeg?: number): Finding[] {
  if (givenDeg !== undefined) {
    if (!strike || !rulesOut(strike, givenDeg)) return [];
    return [
      doubt('strike_contradicted', 'The given strike of {givenDeg}° is used, but the data give {estimate}.', {
        givenDeg,
        estimate: withUncertainty(strike),
      }),
    ];
  }
  if (!strike && uncertaintyDeg !== null) {
    return [
      doubt('strike_uncertain', "The data's axis is uncertain by ±{uncertaintyDeg:0}°, too much to use as a strike.", {
        uncertaintyDeg,
        fix: 'Set strike from the geology if you can.',
      }),
    ];
  }
  if (strike?.settledBy === 'nothing') {
    const normal = strikeText(strike.strikeDeg + 90);
    return [
      doubt(
        'strike_ambiguous',
        'The strike may as well be {normal}: there is no clear tipper direction and no profile.',
        { normal },
      ),
    ];
  }
  return [];
}
