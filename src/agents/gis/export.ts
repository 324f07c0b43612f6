import * as z from 'zod';
import { writeGeoJson } from '../../formats/gis/features';
import { writeKmz, type KmlFolder } from '../../formats/gis/kmz';
import { note } from '../../mt/finding';
import type { Coordinates } from '../../mt/geometry/coordinate-system';
import { layoutOf, type Layout } from '../../mt/geometry/layout';
import { typicalSpacingM } from '../../mt/geometry/map-points';
import type { PickedHorizon } from '../../mt/horizon/horizon';
import type { Inversion } from '../../mt/model/inversion';
import { namesOf, type Survey } from '../../mt/survey/station';
import { crs, horizon, inversion, sites, sliceDepths, type ReportOf } from '../fields';
import { BaseAgent } from '../framework/base-agent';
import type { AgentContext } from '../framework/context';
import { arrowConvention, mapPeriodFields } from '../map-fields';
import type { RegisteredSystem } from './coordinate-systems';
import { saveHorizonFiles } from './horizon-files';
import { mapSystemFor, roundedCoordinates } from './map-system';
import { saveModelFiles, savePoints } from './model-files';
import { arrowFolders, ellipseFolders, stationAttributes, stationFeature, type LocatedStation } from './survey-layers';

const MAX_SLICES = 50;

const qualityRow = z.object({
  station: z.string(),
  fracOk: z.number(),
  snrMed: z.number().nullable(),
  skewMed: z.number().nullable(),
  confidence: z.number().nullable(),
  flags: z.string(),
});

const input = z.object({
  sites,
  inversion: inversion.optional(),
  horizon: horizon.optional().describe("HorizonAgent's, for its depths as points and as GeoTIFFs."),
  crs: crs.describe("An EPSG code, or a UTM zone such as 33N. The default is the survey's UTM zone."),
  qcTable: z.array(qualityRow.loose()).optional().describe("DataQCAgent's, for the stations' quality."),
  allSites: sites.optional().describe('The survey before QC, to show the stations that were left out too.'),
  ...mapPeriodFields,
  convention: arrowConvention,
  depthsM: sliceDepths(MAX_SLICES),
});

const output = z.object({
  files: z.array(z.string()),
  crs: z.string().nullable().describe('As EPSG:32633. Null for a survey with no latitudes.'),
});

type Input = z.output<typeof input>;

/** Sizes the symbols of a lone station. */
const NOMINAL_SPACING_M = 1000;

const HOW_TO_PLACE = 'Give positions with load.coordinates, or the zone of a grid with load.utmZone.';

/** Every station that has a place, with its attributes and its map coordinates. */
function stationRows({ placed }: Layout, kept: Survey, system: RegisteredSystem | null, { qcTable = [] }: Input) {
  const keptNames = new Set(namesOf(kept));
  const checked = new Map(qcTable.map((row) => [row.station, row]));
  return placed.map(({ station }) => {
    const { name, grid } = station;
    const coordinates: Coordinates = system
      ? system.project(station as LocatedStation)
      : [grid!.eastingM, grid!.northingM];
    const [X, Y] = roundedCoordinates(coordinates, system);
    return { station, X, Y, attributes: stationAttributes(station, keptNames.has(name), checked.get(name)) };
  });
}

function saveSymbols(context: AgentContext, name: string, folders: readonly KmlFolder[]): string[] {
  for (const folder of folders.filter(({ features }) => features.length === 0)) {
    context.report(
      note('layer_empty', '{layer} are not written: no station has a period that near.', { layer: folder.name }),
    );
  }
  const features = folders.flatMap((folder) => folder.features);
  return features.length > 0 ? [context.writeFile(`${name}.geojson`, writeGeoJson(features))] : [];
}

function saveLayers(
  context: AgentContext,
  rows: ReturnType<typeof stationRows>,
  { placed }: Layout,
  system: RegisteredSystem,
  options: Input,
): string[] {
  const points = rows.map(({ station, X, Y, attributes }) =>
    stationFeature(station as LocatedStation, attributes, { easting: X, northing: Y, map_crs: `EPSG:${system.epsg}` }),
  );
  const kept = rows.filter(({ attributes }) => attributes.status !== 'left out');
  const stations = kept.map(({ station }) => station as LocatedStation);
  const spacingM = typicalSpacingM(placed) ?? NOMINAL_SPACING_M;
  const ellipses = ellipseFolders(stations, spacingM, options);
  const arrows = arrowFolders(stations, spacingM, options);
  const description = 'Green is good, orange flagged, red left out, and blue not checked.';
  const folders = [{ name: 'Stations', description, isVisible: true, features: points }, ...ellipses, ...arrows];
  const filled = folders.filter(({ features }) => features.length > 0);
  return [
    context.writeFile('stations.geojson', writeGeoJson(points)),
    ...saveSymbols(context, 'ellipses', ellipses),
    ...saveSymbols(context, 'arrows', arrows),
    context.writeFile('survey.kmz', writeKmz('Magnetotelluric survey', filled)),
  ];
}

export class GISExportAgent extends BaseAgent<typeof input, typeof output> {
  override readonly name = 'GISExportAgent';
  override readonly description =
    'Writes the stations, their ellipses and arrows, and any model in map coordinates, for GIS and 3-D programs.';
  override readonly wiring = {
    step: 'export_gis',
    requires: { sites: 'survey' },
    uses: { sites: 'checked', allSites: 'loaded', qcTable: 'qc_table', inversion: 'inversion', horizon: 'horizon' },
    produces: { gis_files: 'files' },
  };
  override readonly inReport: ReportOf<typeof output> = { topic: 'files', title: 'Maps and models for GIS' };
  readonly input = input;
  readonly output = output;

  async run(options: Input, context: AgentContext) {
    const kept = await context.readSurvey(options.sites);
    const keptNames = new Set(namesOf(kept));
    const all = options.allSites ? await context.readSurvey(options.allSites) : [];
    const survey = [...kept, ...all.filter(({ name }) => !keptNames.has(name))];
    const layout = layoutOf(survey);
    if (layout.placed.length === 0) {
      context.report(
        note('no_map', 'No map files are written: the stations have no positions, or all share one.', {
          fix: HOW_TO_PLACE,
        }),
      );
      return { summary: 'Wrote no map files, for want of positions.', data: { files: [], crs: null } };
    }
    context.report(
      note('no_position', 'Not on the maps, for want of a position: {stations}.', {
        stations: namesOf(layout.unplaced),
      }),
    );

    const system = layout.centre && (await mapSystemFor(context, layout.centre, options.crs));
    const rows = stationRows(layout, kept, system, options);
    const points = rows.map(({ station, X, Y, attributes }) => ({ X, Y, Z: station.elevation, ...attributes }));
    const files = savePoints(context, 'stations', points, system);
    if (system) {
      files.push(...saveLayers(context, rows, layout, system, options));
    } else {
      const unused = options.crs === undefined ? '' : ', and crs is not used';
      context.report(
        note(
          'no_latitudes',
          'No GeoJSON, KMZ or GeoTIFF is written{unused}: the stations have no latitude, only a grid of unknown projection.',
          { unused, detail: 'The other files are on that grid.', fix: HOW_TO_PLACE },
        ),
      );
    }
    if (options.inversion) {
      const model = await context.read<Inversion>(options.inversion);
      files.push(...(await saveModelFiles(context, model, { survey: kept, system, depthsM: options.depthsM })));
    }
    if (options.horizon) {
      files.push(...(await saveHorizonFiles(context, await context.read<PickedHorizon>(options.horizon), system)));
    }

    const systemName = system?.name ?? "the survey's own grid";
    const alwaysGeographic = system
      ? ' GeoJSON and KMZ are in longitude and latitude on WGS84, as those formats require.'
      : '';
    context.cite(`The exported coordinates are in ${systemName}, with heights in metres.${alwaysGeographic}`);
    return {
      summary: `Wrote ${files.length} files for other programs, in ${systemName}.`,
      data: { files, crs: system && `EPSG:${system.epsg}` },
    };
  }
}
