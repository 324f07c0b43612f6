/** The ways in which two inversions differ, other than in their resistivities. */
import type { ModelComparison } from '../../mt/interpretation/model-comparison';
import { modeOf } from '../../mt/inversion/data';
import type { Inversion } from '../../mt/model/inversion';
import { SAME_STRIKE_DEG, strikeDifferenceDeg, strikeText } from '../../mt/tensor/strike';

/** Smaller differences between two frames come from rounding, and from stations moved to a mesh node. */
const NEGLIGIBLE = { stretch: 0.02, turnDeg: 0.5 };

type Aligned = Pick<ModelComparison, 'alignment'>;

export const isTurned = ({ alignment }: Aligned): boolean => Math.abs(alignment.turnDeg) > NEGLIGIBLE.turnDeg;

export const isStretched = ({ alignment }: Aligned): boolean =>
  Math.abs(Math.abs(alignment.stretch) - 1) > NEGLIGIBLE.stretch;

/** What was done to bring the second model to the first's axes. */
export function alignmentNotes(comparison: ModelComparison): string[] {
  const { stretch, turnDeg } = comparison.alignment;
  const notes: string[] = [];
  if (isTurned(comparison)) {
    notes.push(`The second mesh is turned ${turnDeg.toFixed(0)}° from the first, and was turned back to compare them.`);
  }
  if (stretch < 0) notes.push('The second section runs the other way, and was reversed to compare them.');
  if (isStretched(comparison)) {
    notes.push(
      `The sections are projected along different directions: the second is ${Math.abs(stretch).toFixed(2)} times as long, and was scaled so that the stations meet.`,
    );
  }
  return notes;
}

const fitsStrikeModes = ({ fit }: Inversion): boolean => fit.some(({ component }) => /^t[em]_/.test(component));

/** False also where a strike is not recorded. */
export function haveOtherStrikes(first: Inversion, second: Inversion): boolean {
  if (first.strikeDeg === undefined || second.strikeDeg === undefined) return false;
  const areInStrikeAxes = fitsStrikeModes(first) && fitsStrikeModes(second);
  return areInStrikeAxes && strikeDifferenceDeg(first.strikeDeg, second.strikeDeg) > SAME_STRIKE_DEG;
}

/** Positions can be brought to one axis, but TE and TM in other axes are other data. */
export function strikeDoubt(first: Inversion, second: Inversion, comparison: ModelComparison): string | null {
  if (!fitsStrikeModes(first) || !fitsStrikeModes(second)) return null;
  const consequence = 'their TE and TM are not the same data, and the difference is not only one between models';
  if (first.strikeDeg === undefined || second.strikeDeg === undefined) {
    if (!isStretched(comparison)) return null;
    return `A model does not record its strike, and the sections' lengths suggest that the strikes differ. If they do, ${consequence}.`;
  }
  if (!haveOtherStrikes(first, second)) return null;
  return `The models have different strikes, ${strikeText(first.strikeDeg)} and ${strikeText(second.strikeDeg)}, so ${consequence}. For one strike in both, use --set strike=DEG.`;
}

/** How a model's data are named, where the prefix of the fit's components is not the name. */
const MODE_NAMES: Record<string, string> = { te: 'TE', tm: 'TM', det: 'the determinant', tipper: 'the tipper' };

export function fittedModes({ fit }: Inversion): string {
  const modes = new Set(fit.map(modeOf));
  const names = [...modes].sort().map((mode) => MODE_NAMES[mode] ?? mode);
  return new Intl.ListFormat('en-GB').format(names);
}

/** Modes sense a 2-D or 3-D earth differently, so their models differ even where both are well fitted. */
export function modesNote(first: Inversion, second: Inversion): string | null {
  const firstModes = fittedModes(first);
  const secondModes = fittedModes(second);
  if (!firstModes || !secondModes || firstModes === secondModes) return null;
  return `The first model was fitted to ${firstModes}, and the second to ${secondModes}. Unless the earth is layered, different modes give different models.`;
}
