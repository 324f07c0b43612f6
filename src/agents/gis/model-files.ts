/** A model in map coordinates: as points, as cells, as slices, and as a grid. */
import { writeEmc } from '../../formats/gis/emc';
import { writePointTable, type PointRow } from '../../formats/gis/model-export';
import { writeSliceTiff } from '../../formats/gis/slice-tiff';
import { writeUbc } from '../../formats/gis/ubc';
import { writeCellsVtk } from '../../formats/gis/vtk';
import { DataError } from '../../mt/data-error';
import { note } from '../../mt/finding';
import type { Coordinates } from '../../mt/geometry/coordinate-system';
import { layoutOf, type Layout } from '../../mt/geometry/layout';
import type { Geographic } from '../../mt/geometry/projection';
import { modelMapOf } from '../../mt/interpretation/columns';
import { LONGITUDE_AND_LATITUDE, mapVolume } from '../../mt/mapping/map-volume';
import { mappedModel, type MappedCell, type MappedModel } from '../../mt/mapping/mapped-model';
import { sliceRasters } from '../../mt/mapping/slice-rasters';
import { resistivityOf } from '../../mt/model/grid';
import type { Inversion } from '../../mt/model/inversion';
import type { MapPosition } from '../../mt/model/placement';
import { rounded } from '../../mt/numerics/rounding';
import type { Survey } from '../../mt/survey/station';
import { usualDepthsM } from '../../mt/views/slices';
import type { AgentContext } from '../framework/context';
import { flatMeshNote } from '../inversion/presentation/model-tables';
import type { RegisteredSystem } from './coordinate-systems';
import { decimalsOf, mapSystemFor, roundedCoordinates } from './map-system';

export function savePoints(context: AgentContext, name: string, rows: PointRow[], system: RegisteredSystem | null) {
  const files = writePointTable(rows, system?.wkt);
  return Object.entries(files).map(([ending, text]) => context.writeFile(`${name}.${ending}`, text));
}

const attributesOf = ({ log10Rho, depthM, isSeen }: MappedCell) => ({
  resistivity_ohm_m: resistivityOf(log10Rho),
  log10_resistivity: rounded(log10Rho, 4),
  depth_m: rounded(depthM, 2),
  seen: Number(isSeen),
});

function saveCells(context: AgentContext, model: MappedModel, system: RegisteredSystem | null): string[] {
  const attributes = model.cells.map(attributesOf);
  const rows = model.cells.map(({ centre }, i) => {
    const [X, Y] = roundedCoordinates(centre, system);
    return { X, Y, Z: rounded(centre[2], 2), ...attributes[i]! };
  });
  const names = Object.keys(attributes[0]!) as (keyof (typeof attributes)[0])[];
  const values = Object.fromEntries(names.map((name) => [name, attributes.map((ofCell) => ofCell[name])]));
  const heights = model.hasElevations ? 'elevation' : "height above the model's top";
  const title = `mtflow resistivity model. X and Y: ${system?.name ?? "the survey's own grid"}. Z: ${heights} in m.`;
  return [
    ...savePoints(context, 'model_points', rows, system),
    context.writeFile('model.vtk', writeCellsVtk(title, model.shapes, values, decimalsOf(system))),
    ...(system ? [context.writeFile('model.prj', system.wkt)] : []),
  ];
}

async function saveSlices(
  context: AgentContext,
  inversion: Inversion,
  layout: Layout,
  system: RegisteredSystem,
  depthsM: readonly number[] = usualDepthsM(inversion, layout),
): Promise<string[]> {
  const { frame, slices } = sliceRasters(inversion, layout, system, [...new Set(depthsM)]);
  const files: string[] = [];
  for (const slice of slices) {
    if (slice.resistivities.every(Number.isNaN)) {
      context.report(
        note('slice_unseen', 'There is no slice at {depthM} m: the data see nothing so deep.', {
          depthM: slice.depthM,
        }),
      );
    } else {
      files.push(
        context.writeFile(`slice_${slice.depthM}m.tif`, await writeSliceTiff(frame, slice.resistivities, system)),
      );
    }
  }
  return files;
}

/** A UBC mesh is in metres, so a map in other units gives way to the UTM zone. */
async function saveVolume(context: AgentContext, inversion: Inversion, system: RegisteredSystem): Promise<string[]> {
  const placement = inversion.meshPlacement;
  if (!placement) return [];
  const isInMetres = !system.isGeographic && system.metresPerUnit === 1;
  const meshSystem = isInMetres ? system : await mapSystemFor(context, placement.origin);
  const onEarth = mapVolume(inversion, placement, LONGITUDE_AND_LATITUDE);
  const onMap = mapVolume(inversion, placement, meshSystem);
  if (!onEarth || !onMap) return [];
  if (!isInMetres) {
    context.report(
      note('ubc_in_utm', 'The UBC mesh is in {crs}, since that format needs metres.', { crs: meshSystem.name }),
    );
  }
  const { mesh, conductivity, seen } = writeUbc(onMap);
  return [
    context.writeFile('model.nc', writeEmc(onEarth, inversion.solver)),
    context.writeFile('ubc_mesh.msh', mesh),
    context.writeFile('ubc_mesh.prj', meshSystem.wkt),
    context.writeFile('ubc_conductivity.con', conductivity),
    context.writeFile('ubc_seen.mod', seen),
  ];
}

function layoutOfInverted(survey: Survey, { stations }: Inversion): Layout {
  const inverted = new Set(stations.map(({ name }) => name));
  const layout = layoutOf(survey.filter(({ name }) => inverted.has(name)));
  return layout.placed.length > 0 ? layout : layoutOf(survey);
}

/** `system` is null for a survey on a grid of its own. Says what cannot be written, and why. */
export async function saveModelFiles(
  context: AgentContext,
  inversion: Inversion,
  { survey, system, depthsM }: { survey: Survey; system: RegisteredSystem | null; depthsM?: number[] },
): Promise<string[]> {
  const map = modelMapOf(inversion);
  if (!map) {
    context.report(
      note('model_not_exported', 'The model is not exported: it does not say where it lies.', {
        detail: 'Its stations had no positions, or it was made by another program or by mtflow 0.1.',
      }),
    );
    return [];
  }
  if ((map.origin === null) !== (system === null)) {
    throw new DataError(
      'One of sites and inversion has latitudes and longitudes, and the other only a grid of its own.',
      'Give the survey that was inverted.',
    );
  }
  const toMap = (at: MapPosition): Coordinates =>
    system ? system.project(at as Geographic) : [at.eastingM, at.northingM];
  const model = mappedModel(inversion, map, toMap);
  if (model.cells.length === 0) {
    context.report(
      note('model_not_exported', 'The model is not exported: none of its cells lies within what the data see.'),
    );
    return [];
  }
  if (!model.hasElevations) {
    context.report(
      note(
        'elevation_unknown',
        "The model's elevation is not known, so its Z is the height above its top, and negative.",
      ),
    );
  }
  const flatNote = flatMeshNote(inversion);
  if (flatNote) context.report(note('relief_left_out', flatNote.trim()));
  const files = saveCells(context, model, system);
  if (!system) return files;
  const slices = await saveSlices(context, inversion, layoutOfInverted(survey, inversion), system, depthsM);
  return [...files, ...slices, ...(await saveVolume(context, inversion, system))];
}
