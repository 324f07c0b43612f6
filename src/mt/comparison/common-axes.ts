/** One model on the axes of another, so that the two can be drawn side by side. */
import { alignModels } from '../interpretation/model-alignment';
import { compareModels } from '../interpretation/model-comparison';
import { gridShape, valueAt, type GridModel } from '../model/grid';
import type { Inversion } from '../model/inversion';
import { range } from '../numerics/arrays';

/** A section with its columns in the opposite order. */
function reversed(model: GridModel): GridModel {
  const { ny, nz } = gridShape(model);
  const log10Rho = range(nz).flatMap((iz) => range(ny).map((iy) => valueAt(model, 0, ny - 1 - iy, iz)));
  return { ...model, yEdgesM: model.yEdgesM.toReversed(), log10Rho };
}

/** It keeps its own cells, which are moved and stretched. */
function sectionOnAxisOf(reference: Inversion, inversion: Inversion): Inversion {
  const { toSecond: fromReference, stretch } = alignModels(reference, inversion);
  const originM = fromReference({ xM: 0, yM: 0 }).yM;
  const moved = (yM: number) => (yM - originM) / stretch;
  const model = { ...inversion.model, yEdgesM: inversion.model.yEdgesM.map(moved) };
  const stations = inversion.stations.map((station) => ({ ...station, yM: moved(station.yM) }));
  return { ...inversion, model: stretch < 0 ? reversed(model) : model, stations };
}

/** A mesh may be turned, so the model is sampled at the reference's cells, and takes its stations too. */
function volumeOnMeshOf(reference: Inversion, inversion: Inversion): Inversion {
  const { difference } = compareModels(reference, inversion);
  const own = reference.model.log10Rho;
  const log10Rho = difference.log10Rho.map((change, cell) => (change === null ? null : own[cell]! + change));
  return { ...inversion, stations: reference.stations, model: { ...reference.model, log10Rho } };
}

/** For drawing only. Throws where the stations that the two share cannot be made to meet. */
export function onAxesOf(reference: Inversion, inversion: Inversion): Inversion {
  return reference.model.xEdgesM ? volumeOnMeshOf(reference, inversion) : sectionOnAxisOf(reference, inversion);
}
