import { asMapPoint, aboutCentroid, distanceM, type MapPoint } from '../geometry/map-points';
import { centreOf, localProjection, type Geographic } from '../geometry/projection';
import { fromMeshAxes, type MeshPlacement } from '../model/placement';
import { DEG } from '../numerics/angles';
import { mean, rms, sum } from '../numerics/statistics';
import type { GridStation } from './array-data';

type Fit = Pick<MeshPlacement, 'origin' | 'rotationDeg'>;

/** Positions that miss the best fit by more than this share of the survey's radius describe no one mesh. A judgement. */
const MAX_MISFIT_SHARE = 0.1;

const lengthOf = ({ northM, eastM }: MapPoint): number => Math.hypot(northM, eastM);

/** The turn and shift that best take the mesh's coordinates to those of the projection about `centre` (Procrustes). */
function fitAbout(centre: Geographic, stations: readonly GridStation[]): Fit & { misfitShare: number } {
  const projection = localProjection(centre);
  const onMap = stations.map((station) => projection.toMap(station));
  const mapped = aboutCentroid(onMap);
  const meshed = aboutCentroid(stations.map(asMapPoint));
  const along = sum(meshed, ({ northM, eastM }, i) => northM * mapped[i]!.northM + eastM * mapped[i]!.eastM);
  const across = sum(meshed, ({ northM, eastM }, i) => northM * mapped[i]!.eastM - eastM * mapped[i]!.northM);
  const rotationDeg = Math.atan2(across, along) / DEG;

  const turned = stations.map(({ xM, yM }) => fromMeshAxes(xM, yM, rotationDeg));
  const shiftOf = (key: keyof MapPoint) => mean(onMap.map((point, i) => point[key] - turned[i]![key]));
  const missesM = aboutCentroid(turned).map((point, i) => distanceM(point, mapped[i]!));
  return {
    origin: projection.toGeographic({ northM: shiftOf('northM'), eastM: shiftOf('eastM') }),
    rotationDeg,
    misfitShare: rms(missesM) / rms(meshed.map(lengthOf)),
  };
}

/** Places a mesh by stations whose positions are known both in it and on the Earth. Null if those do not agree. */
export function fitMeshToStations(stations: readonly GridStation[]): Fit | null {
  if (stations.length < 2 || stations.some(({ latitude }) => Math.abs(latitude) > 90)) return null;
  const first = fitAbout(centreOf(stations), stations);
  if (!(first.misfitShare <= MAX_MISFIT_SHARE)) return null;
  // North at the origin is not north at the stations' centre, so the fit is made again about the origin.
  const { origin, rotationDeg } = fitAbout(first.origin, stations);
  return { origin, rotationDeg };
}
