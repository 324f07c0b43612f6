import { levelModel, SECTION_X_EDGES_M } from '../../src/mt/model/model';

/** A model from plain lists, with null where there is no ground. It is a volume if it has x edges. */
export function plainModel({ xEdgesM = null, yEdgesM, zEdgesM, log10Rho }, kind = xEdgesM ? 'volume' : 'section') {
  const values = Float64Array.from(log10Rho, (value) => value ?? NaN);
  return levelModel(kind, { xEdgesM: xEdgesM ?? SECTION_X_EDGES_M, yEdgesM, zEdgesM, values });
}
