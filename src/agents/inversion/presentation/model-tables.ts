/** The tables that say where things are in a model. */
import { least } from 'd3-array';
import * as z from 'zod';
import { frameOfLayout } from '../../../mt/geometry/map-frame';
import type { Body } from '../../../mt/interpretation/bodies';
import { modelMapOf } from '../../../mt/interpretation/columns';
import { materialsOfBody } from '../../../mt/interpretation/materials';
import type { Solid } from '../../../mt/interpretation/solid';
import { isAllGround } from '../../../mt/model/grid';
import type { Inversion } from '../../../mt/model/inversion';
import { gridOf } from '../../../mt/model/model';
import { modelLayout } from '../../../mt/model/model-survey';
import { mapSystemOf, positionerOf, topElevationOf } from '../../../mt/model/placement';
import { rounded, significant } from '../../../mt/numerics/rounding';
import { maximum } from '../../../mt/numerics/statistics';
import { meshToLayout } from '../../../mt/views/volume';
import { columnsOf } from '../../fields';
import type { AgentContext } from '../../framework/context';
import { WORKS } from '../../framework/works';

/** The stations, on the axes of model.csv. */
export function saveStations(context: AgentContext, inversion: Inversion): void {
  const rows = inversion.stations.map(({ name, ...station }) => ({ ...station, station: name, offsetM: station.yM }));
  const axes = inversion.model.kind === 'volume' ? (['xM', 'yM'] as const) : (['offsetM'] as const);
  context.saveTable('stations', ['station', ...axes, 'elevationM'], rows);
  const map = modelMapOf(inversion);
  if (map) context.cite(`In model.csv, eastings and northings are in ${mapSystemOf(map)}.${flatMeshNote(inversion)}`);
}

/** Stations nearer than this to a flat model's surface are on it. */
const NOTICED_HEIGHT_M = 5;

/** What to add where the elevations of a flat model are given for ground that is not flat. */
export function flatMeshNote(inversion: Inversion): string {
  const levelM = topElevationOf(inversion);
  if (levelM === null || !isAllGround(gridOf(inversion.model))) return '';
  const offM = maximum(inversion.stations.map(({ elevationM }) => Math.abs((elevationM ?? levelM) - levelM)));
  if (offM < NOTICED_HEIGHT_M) return '';
  return ` The model is flat, and its elevations count from ${levelM.toFixed(0)} m; stations lie up to ${offM.toFixed(0)} m above or below that.`;
}

/** What only a body of a 3-D model has. */
const solidRow = z.object({
  volumeKm3: z.number().describe('Of a 3-D model only, as the keys after it are.'),
  closedAround: z.boolean().describe('False where it runs sideways out of what the data see.'),
  nearestStation: z.string().nullable().describe('To its centre. Null for a model that has no stations.'),
  latitude: z.number().nullable().describe("Of its centre. Null where the model's place is not known."),
  longitude: z.number().nullable(),
  eastingM: z.number().describe("In the coordinates of the model's maps, as northingM is."),
  northingM: z.number(),
  lengthM: z.number().describe('Seen from above, as widthM is.'),
  widthM: z.number(),
  trendDeg: z.number().describe('Of its length, east of north.'),
  partOfLayer: z.boolean().describe('Most ground at its depths is much like it, so its size says little.'),
});

const M3_PER_KM3 = 1e9;

/** Its easting and northing are those of the model's maps. */
function solidRowOf(inversion: Inversion, solid: Solid): Omit<z.output<typeof solidRow>, 'partOfLayer'> {
  const { volumeM3, closedAround, centre, lengthM, widthM, trendDeg } = solid;
  const layout = modelLayout(inversion);
  const onMap = frameOfLayout(layout).toMap(meshToLayout(inversion, layout)(centre.xM, centre.yM));
  const position = positionerOf(inversion)?.(centre.xM, centre.yM);
  const nearest = least(inversion.stations, ({ xM, yM }) => Math.hypot(xM - centre.xM, yM - centre.yM));
  return {
    volumeKm3: significant(volumeM3 / M3_PER_KM3, 3),
    closedAround,
    nearestStation: nearest?.name ?? null,
    latitude: rounded(position?.latitude, 5),
    longitude: rounded(position?.longitude, 5),
    eastingM: rounded(onMap.eastM, 0),
    northingM: rounded(onMap.northM, 0),
    lengthM,
    widthM,
    trendDeg,
  };
}

export const bodyRow = z.object({
  body: z.string(),
  kind: z.enum(['conductor', 'resistor']),
  resistivity: z.number().describe('The geometric mean in its core. The depths and the extent are of the core too.'),
  topM: z.number().describe('Below the ground, as bottomM is.'),
  bottomM: z.number(),
  closedBelow: z.boolean().describe('False where the base is not seen.'),
  yMinM: z.number(),
  yMaxM: z.number(),
  xMinM: z.number().nullable(),
  xMaxM: z.number().nullable(),
  materials: z.string(),
  topElevationM: z.number().nullable().describe("Null where the model's elevation is not known."),
  bottomElevationM: z.number().nullable(),
  surroundings: z.number().describe('The resistivity that it stands out from.'),
  typicalTopM: z.number().describe('The median along it, as typicalBottomM is.'),
  typicalBottomM: z.number(),
  topAtYM: z.number().describe('Where it comes nearest the surface.'),
  stations: z.array(z.string()).describe('Those under which it fills its typical depths. None for a 3-D model.'),
  ...solidRow.partial().shape,
});

const NOT_IN_TABLES = ['topAtYM', 'stations'];
const NOT_OF_SECTIONS = ['xMinM', 'xMaxM', ...columnsOf(solidRow)];

export const DEPTHS_AND_ELEVATIONS =
  "Depths are below the ground, and a smooth model blurs them. Elevations are of a body's highest and lowest points.";

/** All of a 3-D model's columns would not fit a page. */
const SOLID_SUMMARY = [
  ...(['body', 'resistivity', 'nearestStation', 'eastingM', 'northingM'] as const),
  ...(['topM', 'typicalTopM', 'typicalBottomM', 'closedBelow', 'closedAround', 'volumeKm3', 'materials'] as const),
];

export function bodyRowOf(inversion: Inversion, body: Body & { name: string }): z.output<typeof bodyRow> {
  // Parsing leaves out the cells, and puts the keys in the table's order.
  return bodyRow.parse({
    ...body,
    ...(body.solid ? solidRowOf(inversion, body.solid) : { partOfLayer: undefined }),
    body: body.name,
    materials: materialsOfBody(body.kind, body.resistivity, (body.typicalTopM + body.typicalBottomM) / 2),
  });
}

/** `rule` completes "bodies that differ …". */
export function saveBodyTable(
  context: AgentContext,
  inversion: Inversion,
  bodies: readonly (Body & { name: string })[],
  rule: string,
): z.output<typeof bodyRow>[] {
  const rows = bodies.map((body) => bodyRowOf(inversion, body));
  const columns = columnsOf(bodyRow).filter((column) => !NOT_IN_TABLES.includes(column));
  const subject = `The cores of the bodies that differ ${rule}.`;
  if (inversion.model.kind === 'volume') {
    const { system } = frameOfLayout(modelLayout(inversion));
    const caption = `${subject} Their centres are in ${system}. Depths are below the ground. A smooth model blurs them, so a volume is only a guide. bodies.csv has more.`;
    context.saveTable('bodies', columns, rows);
    context.saveTable('body_summary', SOLID_SUMMARY, rows, caption);
  } else {
    const ofSection = columns.filter((column) => !NOT_OF_SECTIONS.includes(column));
    const caption = `${subject} ${DEPTHS_AND_ELEVATIONS} y is the distance on the section.${flatMeshNote(inversion)}`;
    context.saveTable('bodies', ofSection, rows, caption);
  }
  context.cite(
    'Materials are those typical of the resistivity at that depth (near the surface, after Palacky 1988, Electromagnetic Methods in Applied Geophysics 1, 53). Resistivity alone identifies no rock.',
    WORKS.palacky1988,
  );
  return rows;
}
