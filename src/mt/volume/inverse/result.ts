/** From an iteration of a volume's inversion to what all else takes. */
import type { Iterate } from '../../inversion/optimiser';
import { cellsOf, modelOf } from '../../inversion/parameters';
import type { FitRow, Inversion, SolvedDistortion } from '../../model/inversion';
import type { Model } from '../../model/model';
import { range } from '../../numerics/arrays';
import type { Matrix } from '../../numerics/matrix';
import { significant } from '../../numerics/rounding';
import { maximum, minimum } from '../../numerics/statistics';
import { shapeOf } from '../mesh/volume-mesh';
import { placementOf } from './mesh/design';
import { inAxes, matrixOf } from './distortion';
import type { VolumeLayout } from './mesh/layout';
import type { VolumeProblem } from './problem';

/** Relief under this share of the first layer would show in no figure. */
const NEGLIGIBLE_RELIEF = 0.05;

/** From the highest ground to the lowest, the grid has at most this many rows. */
const MAX_RELIEF_ROWS = 30;

/** The z, below elevation 0, of each column's ground or water. */
const surfacesOf = ({ elevationsM, sea }: VolumeLayout): number[] =>
  elevationsM.map((elevationM) => -Math.max(elevationM, sea?.levelM ?? -Infinity));

/** Rows no thinner than the first layer go through the relief, and then the layers' own that are no thinner than those. */
function rowEdgesM(depthsM: readonly number[], reliefM: number): number[] {
  const nRows = Math.min(MAX_RELIEF_ROWS, Math.ceil(reliefM / depthsM[1]!));
  const rowM = reliefM / nRows;
  const belowM = depthsM.filter((depthM, k) => k > 0 && depthM - depthsM[k - 1]! >= rowM / 2);
  const firstM = range(0, belowM[0]! - rowM / 2, rowM);
  return [...range(nRows).map((row) => row * rowM), ...[...firstM, ...belowM].map((depthM) => reliefM + depthM)];
}

/** `log10Rho` goes down one column after another. The model's z starts at the highest surface, whose own is `topZM`. */
function volumeModel(layout: VolumeLayout, log10Rho: Float64Array): { model: Model; topZM: number } {
  const { xEdgesM, yEdgesM, depthsM } = layout.mesh;
  const { nx, ny, nz } = shapeOf(layout.mesh);
  const surfacesZM = surfacesOf(layout);
  const topZM = minimum(surfacesZM);
  const reliefM = maximum(surfacesZM) - topZM;
  const ground = log10Rho.map((value, cell) =>
    cell % nz < layout.water[Math.floor(cell / nz)]!.nLayers ? NaN : value,
  );
  const sea = layout.sea && { seaLevelZM: -layout.sea.levelM - topZM };
  if (reliefM < NEGLIGIBLE_RELIEF * depthsM[1]!) {
    const byLayer = ground.map((_, index) => ground[(index % (nx * ny)) * nz + Math.floor(index / (nx * ny))]!);
    const mesh = { xEdgesM, yEdgesM, zEdgesM: depthsM };
    return { model: { kind: 'volume', mesh, log10Rho: byLayer, ...(sea && { seaLevelZM: 0 }) }, topZM };
  }
  const drape = { depthsM, surfaceZM: Float64Array.from(surfacesZM, (zM) => zM - topZM) };
  const mesh = { xEdgesM, yEdgesM, zEdgesM: rowEdgesM(depthsM, reliefM), drape };
  return { model: { kind: 'volume', mesh, log10Rho: ground, ...sea }, topZM };
}

function distortionsOf(
  { array, sizes, parameters }: VolumeProblem,
  { unknowns }: Iterate,
): SolvedDistortion[] | undefined {
  const { reference, distortion } = parameters;
  if (distortion.solved.size + distortion.measured.size === 0) return undefined;
  const values = modelOf(parameters, unknowns).subarray(reference.length);
  return array.stations.flatMap(({ name }, station) => {
    const fieldsIn = (curves: ReadonlySet<number>) =>
      (['x', 'y'] as const).filter((_, row) => curves.has(2 * station + row));
    const measured = fieldsIn(distortion.measured);
    const fields = [...fieldsIn(distortion.solved), ...measured];
    if (fields.length === 0) return [];
    const matrix = inAxes(matrixOf(values, station), -sizes.rotationDeg).map((value) => significant(value));
    return [
      {
        station: name,
        matrix: matrix as unknown as Matrix,
        ...(fields.length === 1 && { onlyField: fields[0] }),
        ...(measured.length > 0 && { measured }),
      },
    ];
  });
}

export function volumeFit({ data, member }: VolumeProblem, { predicted }: Iterate): FitRow[] {
  return (member?.measured ?? data).map((datum, i) => ({ ...datum, predicted: predicted[i]! }));
}

/** The last of the iterations as an inversion. */
export function volumeInversion(problem: VolumeProblem, iterations: readonly Iterate[]): Inversion {
  const last = iterations.at(-1)!;
  const { model, topZM } = volumeModel(problem, cellsOf(problem.parameters, last.unknowns));
  return {
    solver: 'invert3d',
    model,
    stations: problem.array.stations.map(({ name, xM, yM, elevationM }) => ({ name, xM, yM, elevationM })),
    fit: volumeFit(problem, last),
    history: iterations.map(({ iteration, rms }) => ({ iteration, rms })),
    meshPlacement: placementOf(problem, topZM),
    distortions: distortionsOf(problem, last),
  };
}
