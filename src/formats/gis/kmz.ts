/** KML 2.2 in a zip file, for Google Earth. It is always in longitude and latitude on WGS84. */
import XMLBuilder from 'fast-xml-builder';
import { strToU8, zipSync } from 'fflate/browser';
import { oneLine } from '../text/messages';
import type { Feature, Geometry, Position } from './features';

export interface KmlFolder {
  name: string;
  description: string;
  isVisible: boolean;
  features: readonly Feature[];
}

/** A zip file must give a date. A fixed one keeps its bytes the same from run to run. */
const FILE_DATE = new Date(2000, 0, 1, 12);

const LINE_WIDTH = 2;

/** KML has a colour as opacity, blue, green and red. */
const kmlColour = (colour: string): string => `ff${colour.slice(5, 7)}${colour.slice(3, 5)}${colour.slice(1, 3)}`;

const styleId = (colour: string): string => `c${colour.slice(1)}`;

function styleOf(colour: string) {
  const color = kmlColour(colour);
  return {
    '@id': styleId(colour),
    IconStyle: { color },
    LineStyle: { color, width: LINE_WIDTH },
    PolyStyle: { color },
  };
}

const path = (positions: readonly Position[]) => ({ coordinates: positions.map((at) => at.join()).join(' ') });

const polygon = ([outline]: [Position[]]) => ({ outerBoundaryIs: { LinearRing: path(outline) } });

function geometryOf({ type, coordinates }: Geometry) {
  if (type === 'Point') return { Point: path([coordinates]) };
  if (type === 'Polygon') return { Polygon: polygon(coordinates) };
  if (type === 'MultiPolygon') return { MultiGeometry: { Polygon: coordinates.map(polygon) } };
  return { MultiGeometry: { LineString: coordinates.map((line) => ({ tessellate: 1, ...path(line) })) } };
}

function placemarkOf({ geometry, properties: { colour, ...properties } }: Feature, visibility: number) {
  const known = Object.entries(properties).filter(([, value]) => value !== null);
  return {
    name: oneLine(properties.station),
    visibility,
    styleUrl: `#${styleId(colour)}`,
    ExtendedData: { Data: known.map(([name, value]) => ({ '@name': name, value: oneLine(String(value)) })) },
    ...geometryOf(geometry),
  };
}

function folderOf({ name, description, isVisible, features }: KmlFolder) {
  const visibility = Number(isVisible);
  return { name, visibility, description, Placemark: features.map((feature) => placemarkOf(feature, visibility)) };
}

export function writeKmz(name: string, folders: readonly KmlFolder[]): Uint8Array {
  const colours = new Set(folders.flatMap(({ features }) => features.map(({ properties }) => properties.colour)));
  const text = new XMLBuilder({ ignoreAttributes: false, attributeNamePrefix: '@' }).build({
    '?xml': { '@version': '1.0', '@encoding': 'UTF-8' },
    kml: {
      '@xmlns': 'http://www.opengis.net/kml/2.2',
      Document: { name, Style: [...colours].map(styleOf), Folder: folders.map(folderOf) },
    },
  });
  return zipSync({ 'doc.kml': strToU8(text) }, { mtime: FILE_DATE });
}
