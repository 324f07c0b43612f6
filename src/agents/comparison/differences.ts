/** The ways in which two inversions differ, other than in their resistivities. */
import { note, doubt, type Finding } from '../../mt/finding';
import type { ModelComparison } from '../../mt/interpretation/model-comparison';
import { modeOf } from '../../mt/inversion/data';
import { gridShape } from '../../mt/model/grid';
import type { Inversion } from '../../mt/model/inversion';
import { namesOf } from '../../mt/survey/station';
import { SAME_STRIKE_DEG, strikeDifferenceDeg, strikeText } from '../../mt/tensor/strike';
import type { PlacedModel } from './side-by-side';

/** Smaller differences between two frames come from rounding, and from stations moved to a mesh node. */
const NEGLIGIBLE = { stretch: 0.02, turnDeg: 0.5 };

type Aligned = Pick<ModelComparison, 'alignment'>;

const isTurned = ({ alignment }: Aligned): boolean => Math.abs(alignment.turnDeg) > NEGLIGIBLE.turnDeg;

const isStretched = ({ alignment }: Aligned): boolean => Math.abs(Math.abs(alignment.stretch) - 1) > NEGLIGIBLE.stretch;

/** What was done to bring the second model to the first's axes. */
export function alignmentNotes(comparison: ModelComparison): Finding[] {
  const { stretch, turnDeg } = comparison.alignment;
  const notes: Finding[] = [];
  if (isTurned(comparison)) {
    notes.push(
      note(
        'mesh_turned',
        'The second mesh is turned {turnDeg:0}° from the first, and was turned back to compare them.',
        { turnDeg },
      ),
    );
  }
  if (stretch < 0)
    notes.push(note('section_reversed', 'The second section runs the other way, and was reversed to compare them.'));
  if (isStretched(comparison)) {
    notes.push(
      note(
        'section_scaled',
        'The sections are projected along different directions: the second is {stretch:2} times as long, and was scaled so that the stations meet.',
        { stretch: Math.abs(stretch) },
      ),
    );
  }
  return notes;
}

const fitsStrikeModes = ({ fit }: Inversion): boolean => fit.some(({ component }) => /^t[em]_/.test(component));

/** False also where a strike is not recorded. */
function haveOtherStrikes(first: Inversion, second: Inversion): boolean {
  if (first.strikeDeg === undefined || second.strikeDeg === undefined) return false;
  const areInStrikeAxes = fitsStrikeModes(first) && fitsStrikeModes(second);
  return areInStrikeAxes && strikeDifferenceDeg(first.strikeDeg, second.strikeDeg) > SAME_STRIKE_DEG;
}

/** Positions can be brought to one axis, but TE and TM in other axes are other data. */
export function strikeDoubt(first: Inversion, second: Inversion, comparison: ModelComparison): Finding | null {
  if (!fitsStrikeModes(first) || !fitsStrikeModes(second)) return null;
  const consequence = 'their TE and TM are not the same data, and the difference is not only one between models';
  if (first.strikeDeg === undefined || second.strikeDeg === undefined) {
    if (!isStretched(comparison)) return null;
    return doubt(
      'strikes_may_differ',
      "A model does not record its strike, and the sections' lengths suggest that the strikes differ.",
      { consequence, detail: 'If they do, {consequence}.' },
    );
  }
  if (!haveOtherStrikes(first, second)) return null;
  return doubt('strikes_differ', 'The models have different strikes, {first} and {second}, so {consequence}.', {
    first: strikeText(first.strikeDeg),
    second: strikeText(second.strikeDeg),
    consequence,
    fix: 'For one strike in both, use --set strike=DEG.',
  });
}

/** How a model's data are named, where the prefix of the fit's components is not the name. */
const MODE_NAMES: Record<string, string> = {
  te: 'TE',
  tm: 'TM',
  det: 'the determinant',
  tipper: 'the tipper',
  tipperx: 'the tipper',
  tippery: 'the tipper',
};

export function fittedModes({ fit }: Inversion): string {
  const modes = new Set(fit.map(modeOf));
  const names = [...modes].sort().map((mode) => MODE_NAMES[mode] ?? mode);
  return new Intl.ListFormat('en-GB').format(new Set(names));
}

/** Modes sense a 2-D or 3-D earth differently, so their models differ even where both are well fitted. */
export function modesNote(first: Inversion, second: Inversion): Finding | null {
  const firstModes = fittedModes(first);
  const secondModes = fittedModes(second);
  if (!firstModes || !secondModes || firstModes === secondModes) return null;
  return note('modes_differ', 'The first model was fitted to {firstModes}, and the second to {secondModes}.', {
    firstModes,
    secondModes,
    detail: 'Unless the earth is layered, different modes give different models.',
  });
}

// What a reader must know before comparing a sweep's models.

/** A strike or a floor moves a mesh by a few cells, which changes its roughness little. */
const SAME_CELL_COUNT = 0.1;

function hasOtherMesh({ inversion }: PlacedModel, first: PlacedModel): boolean {
  const countOf = ({ nx, ny, nz }: ReturnType<typeof gridShape>) => nx * ny * nz;
  const ratio = countOf(gridShape(inversion.model.mesh)) / countOf(gridShape(first.inversion.model.mesh));
  return Math.abs(ratio - 1) > SAME_CELL_COUNT;
}

/** The models were placed beside the first of them. */
export function differencesAmong(models: readonly PlacedModel[]): Finding[] {
  const first = models[0]!;
  function of(code: string, text: string, applies: (model: PlacedModel) => boolean | undefined): Finding[] {
    const variants = namesOf(models.filter(applies));
    return variants.length > 0 ? [note(code, `${text}: {variants}.`, { variants, first: first.name })] : [];
  }
  const apart = models.flatMap(({ name, whyApart }) => {
    const text = '{name} cannot be brought to the axes of {first}, and keeps its own. {whyApart}';
    return whyApart ? [note('own_axes', text, { name, first: first.name, whyApart })] : [];
  });
  return [
    ...apart,
    ...of(
      'section_scaled',
      'Projected along another direction, and scaled so that the stations meet those of {first}',
      ({ comparison }) => comparison && isStretched(comparison),
    ),
    ...of(
      'section_reversed',
      'Reversed, to run the same way as {first}',
      ({ comparison }) => comparison && comparison.alignment.stretch < 0,
    ),
    ...of(
      'mesh_turned',
      'On a turned mesh, and sampled at the cells of {first}',
      ({ comparison }) => comparison && isTurned(comparison),
    ),
    ...of(
      'strikes_differ',
      'With another strike than {first}, TE and TM are other data, and not only the model differs',
      ({ inversion }) => haveOtherStrikes(first.inversion, inversion),
    ),
    ...of(
      'modes_differ',
      'Fitted to other modes than {first}, which unless the earth is layered gives another model',
      ({ inversion }) => fittedModes(inversion) !== fittedModes(first.inversion),
    ),
    ...of(
      'meshes_differ',
      'On a finer or coarser mesh than {first}, which is part of any difference in roughness',
      (model) => hasOtherMesh(model, first),
    ),
  ];
}
