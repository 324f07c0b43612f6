/** What a reader must know before comparing a sweep's models. */
import { listed } from '../../formats/text/messages';
import { gridShape } from '../../mt/model/grid';
import { fittedModes, haveOtherStrikes, isStretched, isTurned } from './differences';
import type { PlacedModel } from './side-by-side';

/** A strike or a floor moves a mesh by a few cells, which changes its roughness little. */
const SAME_CELL_COUNT = 0.1;

function hasOtherMesh({ inversion }: PlacedModel, first: PlacedModel): boolean {
  const countOf = ({ nx, ny, nz }: ReturnType<typeof gridShape>) => nx * ny * nz;
  const ratio = countOf(gridShape(inversion.model.mesh)) / countOf(gridShape(first.inversion.model.mesh));
  return Math.abs(ratio - 1) > SAME_CELL_COUNT;
}

/** The models were placed beside the first of them. */
export function cautionsOn(models: readonly PlacedModel[]): string[] {
  const first = models[0]!;
  const cautions: string[] = [];
  function caution(applies: (model: PlacedModel) => boolean | undefined, text: (names: string) => string): void {
    const names = models.filter(applies).map(({ name }) => name);
    if (names.length > 0) cautions.push(text(listed(names)));
  }

  for (const { name, whyApart } of models) {
    if (whyApart)
      cautions.push(`${name} cannot be brought to the axes of ${first.name}, and keeps its own. ${whyApart}`);
  }
  caution(
    ({ comparison }) => comparison && isStretched(comparison),
    (names) =>
      `Projected along another direction, and scaled so that the stations meet those of ${first.name}: ${names}.`,
  );
  caution(
    ({ comparison }) => comparison && comparison.alignment.stretch < 0,
    (names) => `Reversed, to run the same way as ${first.name}: ${names}.`,
  );
  caution(
    ({ comparison }) => comparison && isTurned(comparison),
    (names) => `On a turned mesh, and sampled at the cells of ${first.name}: ${names}.`,
  );
  caution(
    ({ inversion }) => haveOtherStrikes(first.inversion, inversion),
    (names) =>
      `With another strike than ${first.name}, TE and TM are other data, and not only the model differs: ${names}.`,
  );
  caution(
    ({ inversion }) => fittedModes(inversion) !== fittedModes(first.inversion),
    (names) =>
      `Fitted to other modes than ${first.name}, which unless the earth is layered gives another model: ${names}.`,
  );
  caution(
    (model) => hasOtherMesh(model, first),
    (names) => `On a finer or coarser mesh than ${first.name}, which is part of any difference in roughness: ${names}.`,
  );
  return cautions;
}
