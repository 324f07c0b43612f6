/**
 * Where a ModEM mesh lies on the Earth. The program itself never needs to know, so those who write its files differ: the
 * header's origin may be a placeholder, and the model's rotation may have either sign.
 */
import type { MeshPlacement } from '../../../mt/model/placement';
import { fitMeshToStations } from '../../../mt/volume/mesh-fit';
import { plainDecimal } from '../../text/output';
import type { ModemData } from './reader';

const STATED_ROTATION = /^#\s*mtflow: x lies (\S+) degrees east of north/m;
const STATED_ELEVATION = /^#\s*mtflow:.*z = 0 lies at an elevation of (\S+) m/m;

/** The z of the mesh's top, and of the sea's surface if there is a sea. */
interface Levels {
  topZM: number;
  seaZM: number | null;
}

/** The first line of our data files, which says what their format has no place for. */
export function placementComment({ rotationDeg, topElevationM }: MeshPlacement): string {
  const axes = `# mtflow: x lies ${plainDecimal(rotationDeg, 2)} degrees east of north, for the positions and the data alike`;
  return topElevationM === null ? axes : `${axes}; z = 0 lies at an elevation of ${plainDecimal(topElevationM, 2)} m`;
}

function statedNumber(pattern: RegExp, text: string): number | null {
  const value = Number(pattern.exec(text)?.[1]);
  return Number.isFinite(value) ? value : null;
}

/** What the first line of one of our own data files says; null for any other. */
export function statedPlacement(text: string, origin: readonly number[]): MeshPlacement | null {
  const [latitude = 0, longitude = 0] = origin;
  const rotationDeg = statedNumber(STATED_ROTATION, text);
  if (rotationDeg === null) return null;
  return { origin: { latitude, longitude }, rotationDeg, topElevationM: statedNumber(STATED_ELEVATION, text) };
}

/**
 * MTpy adds a third number to the origin: how far the mesh's top lies below sea level, or 0 if it has no topography.
 * Failing that, a sea's surface is taken for an elevation of 0.
 */
function impliedElevationM({ origin }: ModemData, { topZM, seaZM }: Levels): number | null {
  const [, , topBelowSeaM] = origin;
  return topBelowSeaM ? topZM - topBelowSeaM : seaZM;
}

/** Our own files say where the mesh lies. In others the stations do, by having both pairs of coordinates. */
export function modemPlacement(text: string, data: ModemData, levels: Levels): MeshPlacement | undefined {
  const stated = statedPlacement(text, data.origin);
  if (stated) return stated;
  const fitted = fitMeshToStations(data.stations);
  return fitted ? { ...fitted, topElevationM: impliedElevationM(data, levels) } : undefined;
}
