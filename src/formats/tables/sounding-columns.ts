/** The headings that a table of soundings may have. */
import { COMPONENTS, type Component } from '../../mt/survey/station';
import { COORDINATE_COLUMNS, FREQUENCY_COLUMNS, STATION, STATION_ELEVATION } from './reading/columns';
import type { Columns } from './reading/header';
import type { Column } from './reading/headings';
import {
  ANGLE,
  AZIMUTH,
  IMPEDANCE,
  IMPEDANCE_ERROR,
  RESISTIVITY,
  RESISTIVITY_ERROR,
  VARIANCE,
  type Measure,
} from './reading/measures';

const ERROR = '(?:err|error|std|sd|sigma)';
const RHO = '(?:rho|rhoa|res|appres|resistivity|apparentresistivity)';
const PHASE = '(?:ph|phs|pha|phi|phase)';

/** Each quantity's heading, with `@` where the component may stand. */
const QUANTITY_PATTERNS = {
  re: '@(?:r|re|real)|(?:re|real)@',
  im: '@(?:i|im|imag|imaginary)|(?:im|imag|imaginary)@',
  error: `@${ERROR}|${ERROR}@`,
  variance: '@var(?:iance)?|var@',
  rho: `${RHO}@|@${RHO}`,
  phase: `${PHASE}@|@${PHASE}`,
  rhoError: `${RHO}@${ERROR}|${RHO}${ERROR}@|${ERROR}${RHO}@`,
  phaseError: `${PHASE}@${ERROR}|${PHASE}${ERROR}@|${ERROR}${PHASE}@`,
};
export type Quantity = keyof typeof QUANTITY_PATTERNS;

const MEASURES: Record<Quantity, Measure> = {
  re: IMPEDANCE,
  im: IMPEDANCE,
  error: IMPEDANCE_ERROR,
  variance: VARIANCE,
  rho: RESISTIVITY,
  phase: ANGLE,
  rhoError: RESISTIVITY_ERROR,
  phaseError: ANGLE,
};

/** `any` stands for columns that name no component: then a `component` column does, or it is xy. */
const GROUP_PATTERNS = { xx: 'z?xx', xy: 'z?xy', yx: 'z?yx', yy: 'z?yy', tx: 'tz?x', ty: 'tz?y', any: 'z?' };

/** The columns that together give one component's value and error. */
export type ColumnGroup = keyof typeof GROUP_PATTERNS;
const GROUPS = Object.keys(GROUP_PATTERNS) as ColumnGroup[];

const ROW_COLUMNS = {
  station: STATION,
  ...FREQUENCY_COLUMNS,
  ...COORDINATE_COLUMNS,
  elevation: STATION_ELEVATION,
  component: { name: /^(?:comp|component|cmp)$/ },
  rotation: {
    name: /^(?:rot|zrot|rotation|azimuth)(?:angle)?$/,
    measure: AZIMUTH,
    resembles: { pattern: /^z?rot|rotat|azim/, callIt: 'rotation' },
  },
};

type ValueColumn = `${ColumnGroup}.${Quantity}`;
export type SoundingColumn = keyof typeof ROW_COLUMNS | ValueColumn;

/** One column for each quantity of each group, such as `xy.rho`. */
function valueColumns(): Columns<ValueColumn> {
  const columns: Record<string, Column> = {};
  for (const group of GROUPS) {
    for (const [quantity, pattern] of Object.entries(QUANTITY_PATTERNS)) {
      const heading = pattern.replaceAll('@', GROUP_PATTERNS[group]);
      columns[`${group}.${quantity}`] = {
        name: new RegExp(`^(?:${heading})$`),
        measure: MEASURES[quantity as Quantity],
      };
    }
  }
  return columns as Columns<ValueColumn>;
}

export const SOUNDING_COLUMNS: Columns<SoundingColumn> = { ...ROW_COLUMNS, ...valueColumns() };

/** The groups for which a table has values, and not only errors. */
export function groupsWithValues(has: (column: SoundingColumn) => boolean): ColumnGroup[] {
  const quantities = ['re', 'im', 'rho', 'phase'] as const;
  return GROUPS.filter((group) => quantities.some((quantity) => has(`${group}.${quantity}`)));
}

/** Reads a cell of the `component` column, such as `Zxy` or `tx`. */
export function componentNamed(label: string): Component | undefined {
  return COMPONENTS.find((component) => new RegExp(`^${GROUP_PATTERNS[component]}$`, 'i').test(label));
}
