import { groundDepthM, valueAt } from '../model/grid';
import type { Inversion } from '../model/inversion';
import { gridOf } from '../model/model';
import { midpoints } from '../numerics/cells';
import { rounded, significant } from '../numerics/rounding';
import { mean } from '../numerics/statistics';
import { columnOfStation, elevationIn } from './columns';

/** The upper ends of the classes of resistivity, in ohm·m. */
const CLASSES_BELOW_OHM_M = [1, 20, 200, 1000, Infinity];

/**
 * For each zone of depth, the materials of each class. The first zone follows Palacky (1988, Electromagnetic Methods in
 * Applied Geophysics 1, 53). Deeper down, pores close and heat rises, so other things conduct. The real ranges overlap
 * widely, and the zones' bases are round figures for a continent. The classes below `conductiveBelowOhmM` name what
 * makes rock conduct.
 */
const ZONES = [
  {
    aboveM: 1000,
    conductiveBelowOhmM: 20,
    materials: [
      'massive sulphides, graphite, brine',
      'clay, shale, saline groundwater, alteration',
      'sandstone, weathered rock, fresh groundwater',
      'dry sediments, limestone, fractured crystalline rock',
      'fresh igneous or metamorphic rock, massive carbonate',
    ],
  },
  {
    aboveM: 10_000,
    conductiveBelowOhmM: 20,
    materials: [
      'graphite, sulphides, hot brine',
      'graphite, sulphides, shale, rock with brine or melt',
      'compacted sediments, altered or sheared rock',
      'carbonate, fractured crystalline rock',
      'intact igneous or metamorphic rock',
    ],
  },
  {
    aboveM: 40_000,
    conductiveBelowOhmM: 200,
    materials: [
      'connected graphite or sulphides, melt',
      'graphite, sulphides, saline fluid, partial melt',
      'crust with a little graphite, sulphide or fluid',
      'crystalline crust',
      'dry, cold crystalline crust',
    ],
  },
  {
    aboveM: Infinity,
    conductiveBelowOhmM: 200,
    materials: [
      'melt, connected graphite or sulphides',
      'partial melt, or mantle with graphite or sulphides',
      'hot, hydrous or metasomatised mantle',
      'warm or slightly hydrous mantle',
      'cold, dry lithosphere',
    ],
  },
];

/** Depths are below the ground at the station. */
export interface MaterialLayer {
  topM: number;
  bottomM: number;
  /** Null where the model's elevation is not known. */
  topElevationM: number | null;
  bottomElevationM: number | null;
  /** The geometric mean over its cells. */
  resistivity: number;
  materials: string;
}

const zoneAt = (depthM: number) => ZONES.find(({ aboveM }) => depthM < aboveM)!;

function typicalMaterials(resistivity: number, depthM: number): string {
  const { materials } = zoneAt(depthM);
  return materials[CLASSES_BELOW_OHM_M.findIndex((limit) => resistivity < limit)]!;
}

/** From here on, the class names rock that is dry and intact. */
const RESISTIVE_FROM_OHM_M = 1000;

/** A resistor in very conductive ground is not explained by what conducts, nor a conductor in very resistive by dry rock. */
export function materialsOfBody(kind: 'conductor' | 'resistor', resistivity: number, depthM: number): string {
  if (kind === 'resistor' && resistivity < zoneAt(depthM).conductiveBelowOhmM) {
    return 'rock with less fluid or conductive mineral than that around it';
  }
  if (kind === 'conductor' && resistivity >= RESISTIVE_FROM_OHM_M) {
    return 'rock with more fluid or conductive mineral than that around it';
  }
  return typicalMaterials(resistivity, depthM);
}

/** Consecutive cells of one column that are of one class of material. */
interface CellRun {
  materials: string;
  topM: number;
  bottomM: number;
  log10Rhos: number[];
}

/** The column of cells under a station, down to `depthM` below its ground, merged into layers of one kind of material. */
export function layersUnder(inversion: Inversion, station: number, depthM: number): MaterialLayer[] {
  const grid = gridOf(inversion.model);
  const column = columnOfStation(inversion, station);
  const surfaceM = groundDepthM(grid, column.ix, column.iy);
  const runs: CellRun[] = [];
  for (const [iz, zM] of midpoints(grid.zEdgesM).entries()) {
    const log10Rho = valueAt(grid, column.ix, column.iy, iz);
    if (zM - surfaceM > depthM || log10Rho === null) continue;
    const materials = typicalMaterials(10 ** log10Rho, zM - surfaceM);
    const bottomM = grid.zEdgesM[iz + 1]!;
    const run = runs.at(-1);
    if (run?.materials === materials) {
      run.bottomM = bottomM;
      run.log10Rhos.push(log10Rho);
    } else {
      runs.push({ materials, topM: grid.zEdgesM[iz]!, bottomM, log10Rhos: [log10Rho] });
    }
  }
  const elevationAt = (zM: number) => rounded(elevationIn(inversion, column, zM), 0);
  return runs.map(({ materials, topM, bottomM, log10Rhos }) => ({
    topM: Math.round(topM - surfaceM),
    bottomM: Math.round(bottomM - surfaceM),
    topElevationM: elevationAt(topM),
    bottomElevationM: elevationAt(bottomM),
    resistivity: significant(10 ** mean(log10Rhos), 3),
    materials,
  }));
}
