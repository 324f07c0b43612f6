/** Doubts about whether a mesh suits its survey. The limits are rules of thumb. */
import { doubt, note, type Finding } from '../finding';
import { distanceM, neighbourSearch, type MapPoint } from '../geometry/map-points';
import { DEG } from '../numerics/angles';
import { groupBy } from '../numerics/arrays';
import { significant } from '../numerics/rounding';
import { extent, maximum, median, minimum } from '../numerics/statistics';
import { namesOf } from '../survey/station';
import { skinDepthM } from '../tensor/impedance';
import type { DepthScales } from './mesh-sizing';

export interface ApparentResistivity {
  resistivity: number;
  frequency: number;
}

/** Less than this may be the error of a hand-held receiver. */
const MIN_RELIEF_M = 20;

/** A slope distorts the electric field at every period, however long. */
const MAX_FLAT_SLOPE_DEG = 5;

/** How many of a station's neighbours its slope is measured to. */
const SLOPE_NEIGHBOURS = 4;

/** Under a layer that is a fifth of a skin depth thick, ModEM's impedance is wrong by several percent. */
const LAYERS_PER_SKIN_DEPTH = 5;

type Levelled = MapPoint & { elevationM: number };

function steepestSlopeDeg(stations: readonly Levelled[]): number {
  const nearest = neighbourSearch(stations);
  const slopesDeg = stations.flatMap((station) =>
    nearest(station, SLOPE_NEIGHBOURS + 1).map((i) => {
      const riseM = Math.abs(stations[i]!.elevationM - station.elevationM);
      return riseM < MIN_RELIEF_M ? 0 : Math.atan2(riseM, distanceM(station, stations[i]!)) / DEG;
    }),
  );
  return maximum(slopesDeg);
}

type Station = MapPoint & { elevationM: number | null };

/** The relief, if it is high for the shortest periods, steep, or may be a sea's floor. Otherwise null. */
function reliefThatMatters(stations: readonly Station[], { leastSkinDepthM }: DepthScales) {
  const levelled = stations.filter((station): station is Levelled => station.elevationM !== null);
  if (levelled.length === 0) return null;
  const [lowestM, highestM] = extent(levelled.map(({ elevationM }) => elevationM));
  const reliefM = highestM - lowestM;
  const slopeDeg = steepestSlopeDeg(levelled);
  const reasons = [];
  if (reliefM >= MIN_RELIEF_M && reliefM > leastSkinDepthM / 2) reasons.push('that is high for the shortest periods');
  if (slopeDeg > MAX_FLAT_SLOPE_DEG) reasons.push(`slopes between them reach ${slopeDeg.toFixed(0)}°`);
  if (lowestM < -MIN_RELIEF_M) reasons.push('some lie below sea level');
  return reasons.length > 0 ? { lowestM, highestM, reasons: reasons.join('; ') } : null;
}

const RELIEF_MATTERS = 'the relief matters: the stations stand at {lowestM:0} to {highestM:0} m; {reasons}.';

export interface GroundChoice {
  hasTopography: boolean;
  findings: Finding[];
}

/** Unless one is `asked` for, a deck follows the ground where its relief matters and every station has an elevation. */
export function chooseGround(stations: readonly Station[], scales: DepthScales, asked?: boolean): GroundChoice {
  const relief = asked ? null : reliefThatMatters(stations, scales);
  if (!relief) return { hasTopography: asked ?? false, findings: [] };
  const hasElevations = stations.every(({ elevationM }) => elevationM !== null);
  if (hasElevations && asked === undefined) {
    const values = { ...relief, fix: 'topography: false makes it flat.' };
    const followed = note('relief_followed', `The mesh follows the ground, since ${RELIEF_MATTERS}`, values);
    return { hasTopography: true, findings: [followed] };
  }
  const fix = hasElevations ? 'Consider topography: true.' : "Give every station's elevation, with load.coordinates.";
  const leftOut = note('relief_left_out', `The mesh is flat, but ${RELIEF_MATTERS}`, { ...relief, fix });
  return { hasTopography: false, findings: [leftOut] };
}

/** For the decks of the 2-D solvers, which have air over all their ground. */
export function chooseLineGround(
  stations: readonly { name: string; offsetM: number; elevationM: number | null }[],
  scales: DepthScales,
  asked?: boolean,
): GroundChoice {
  const points = stations.map(({ offsetM, elevationM }) => ({ northM: 0, eastM: offsetM, elevationM }));
  const { hasTopography, findings } = chooseGround(points, scales, asked);
  if (!hasTopography) return { hasTopography, findings };
  const text = 'This deck has no sea, so these stations are below sea level and under air: {stations}.';
  const fix = 'Invert2DAgent and ModEMAgent can have a sea.';
  const names = namesOf(stations.filter(({ elevationM }) => elevationM !== null && elevationM < -MIN_RELIEF_M));
  return { hasTopography, findings: [...findings, doubt('deck_without_sea', text, { stations: names, fix })] };
}

/** The periods at which the survey's median skin depth is under `lengthM`, in words; null if there are none. */
function periodsShallowerThan(points: readonly ApparentResistivity[], lengthM: number): string | null {
  const byFrequency = [...groupBy(points, ({ frequency }) => significant(frequency, 3))];
  const skinDepths = byFrequency.map(([frequency, group]) => ({
    periodS: significant(1 / frequency, 2),
    depthM: skinDepthM(median(group.map(({ resistivity }) => resistivity)), frequency),
  }));
  const shallow = skinDepths.filter(({ depthM }) => depthM < lengthM);
  if (shallow.length === 0) return null;
  const [shortestS, longestS] = extent(shallow.map(({ periodS }) => periodS));
  const periods = shortestS === longestS ? `${longestS} s` : `${shortestS} to ${longestS} s`;
  const leastM = significant(minimum(shallow.map(({ depthM }) => depthM)), 2);
  return `the periods of ${periods}, whose skin depths go down to ${leastM} m`;
}

/** `layerM` is the thickest of the cells that the stations stand on. */
export function cellSizeFindings(points: readonly ApparentResistivity[], cellM: number, layerM: number): Finding[] {
  const tooWideFor = periodsShallowerThan(points, cellM);
  const tooThickFor = periodsShallowerThan(points, LAYERS_PER_SKIN_DEPTH * layerM);
  const findings = [];
  if (tooWideFor) {
    findings.push(
      note('cells_too_wide', 'Cells of {cellM} m are too wide for {tooWideFor}.', {
        cellM,
        tooWideFor,
        detail: 'The model cannot hold the detail that those data see.',
        fix: 'Lower cellSizeM, or leave them out with periodRange.',
      }),
    );
  }
  if (tooThickFor) {
    findings.push(
      note('layers_too_thick', 'Layers of {layerM} m under the stations are too thick for {tooThickFor}.', {
        layerM,
        tooThickFor,
        detail: "The solver's responses there will be inaccurate.",
        fix: 'Lower firstLayerM, or leave them out with periodRange.',
      }),
    );
  }
  return findings;
}
