/** One model on the axes of another, so that the two can be drawn side by side. */
import { alignModels } from '../interpretation/model-alignment';
import { compareModels } from '../interpretation/model-comparison';
import { gridShape, valueAt, type Grid } from '../model/grid';
import type { Inversion } from '../model/inversion';
import { gridOf, levelModel } from '../model/model';

/** A section with its columns in the opposite order. */
function reversed(grid: Grid): Grid {
  const { ny } = gridShape(grid);
  const values = grid.values.map((_, cell) => valueAt(grid, 0, ny - 1 - (cell % ny), Math.floor(cell / ny)) ?? NaN);
  return { ...grid, yEdgesM: grid.yEdgesM.toReversed(), values };
}

/** It keeps its own cells, which are moved and stretched. */
function sectionOnAxisOf(reference: Inversion, inversion: Inversion): Inversion {
  const { toSecond: fromReference, stretch } = alignModels(reference, inversion);
  const originM = fromReference({ xM: 0, yM: 0 }).yM;
  const moved = (yM: number) => (yM - originM) / stretch;
  const grid = { ...gridOf(inversion.model), yEdgesM: inversion.model.mesh.yEdgesM.map(moved) };
  const stations = inversion.stations.map((station) => ({ ...station, yM: moved(station.yM) }));
  return { ...inversion, model: levelModel(inversion.model.kind, stretch < 0 ? reversed(grid) : grid), stations };
}

/** A mesh may be turned, so the model is sampled at the reference's cells, and takes its stations too. */
function volumeOnMeshOf(reference: Inversion, inversion: Inversion): Inversion {
  const { difference } = compareModels(reference, inversion);
  const log10Rho = reference.model.log10Rho.map((own, cell) => own + difference.values[cell]!);
  return { ...inversion, stations: reference.stations, model: { ...reference.model, log10Rho } };
}

/** For drawing only. Throws where the stations that the two share cannot be made to meet. */
export function onAxesOf(reference: Inversion, inversion: Inversion): Inversion {
  return reference.model.kind === 'volume'
    ? volumeOnMeshOf(reference, inversion)
    : sectionOnAxisOf(reference, inversion);
}
