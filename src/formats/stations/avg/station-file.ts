/** Zonge keeps positions in a .stn file beside the data. */
import { note } from '../../../mt/finding';
import { layoutOf } from '../../../mt/geometry/layout';
import { negate } from '../../../mt/numerics/complex';
import { roundToTenth } from '../../../mt/numerics/rounding';
import { editableCopy, type Station } from '../../../mt/survey/station';
import { FormatError } from '../../format-error';
import { readTextFile, type SourceFile } from '../../source-file';
import { joinPositions } from '../../tables/join-positions';
import { readPositions } from '../../tables/positions';
import type { Reading } from '../station-draft';
import { betweenElectrodes } from './electrodes';
import { withStatedWires } from './wire';

export interface ZongeOptions {
  utmZone?: string | number;
  /** The files' z points up, and so their y to the left of x. */
  zongeZUp?: boolean;
}

export const isZongeStationFile = (file: SourceFile): boolean => /\.stn$/i.test(file.name);

/** The station file with the same path as a data file, but for its extension and letter case. */
export function findZongeStationFile(dataFile: SourceFile, files: readonly SourceFile[]): SourceFile | undefined {
  const withoutExtension = ({ name }: SourceFile) => name.replace(/\.[^./]*$/, '').toLowerCase();
  return files.find((file) => isZongeStationFile(file) && withoutExtension(file) === withoutExtension(dataFile));
}

/** Scalar CSAMT measures Ex along the line, so where a file gives no azimuth, the line's stands in. */
function alongLine(stations: Station[]): { stations: Station[]; warning: string } {
  const { isProfile, azimuthDeg } = layoutOf(stations);
  if (!isProfile)
    return { stations, warning: 'it gives no azimuth and its stations lie on no known line, so x is taken as north.' };
  return {
    stations: stations.map((station) => ({
      ...station,
      rotation: station.rotation.map(() => roundToTenth(azimuthDeg)),
    })),
    warning: `it gives no azimuth, so x is taken along the line, at ${azimuthDeg.toFixed(1)}°.`,
  };
}

/** Stations with their positions. A station file that cannot be used costs those, and no more. */
async function withPositions(stations: Station[], stationFile: SourceFile, utmZone: ZongeOptions['utmZone']) {
  try {
    const { positions, findings } = readPositions(await readTextFile(stationFile), utmZone);
    const between = betweenElectrodes(stations, positions);
    if (between.length > 0) {
      findings.push(
        note('electrodes_listed', '{file} lists electrodes, so each station is placed between the two on its sides.', {
          file: stationFile.name,
        }),
      );
    }
    const joined = joinPositions(stations, [...positions, ...between], stationFile.name, 'name');
    if (joined.unmatchedStations.length > 0) {
      findings.push(
        note('no_position', '{file} has no position for {stations}.', {
          file: stationFile.name,
          stations: joined.unmatchedStations,
        }),
      );
    }
    return { stations: joined.stations, findings };
  } catch (error) {
    if (!(error instanceof FormatError)) throw error;
    return {
      stations,
      findings: [note('files_not_read', 'its station file is not used. {why}', { why: error.message })],
    };
  }
}

/** Reversing y and z turns a frame with z up into one with z down, and leaves x where it is. */
function withZDown(station: Station): Station {
  const turned = editableCopy(station, 'Converted from z up to z down.');
  for (const component of ['xy', 'yx', 'tx'] as const) {
    turned.values[component] = station.values[component].map((value) => value && negate(value));
  }
  return turned;
}

/** Gives a Zonge file's stations their positions, if there is a station file, and their axes, if they have none. */
export async function placeZongeStations(
  reading: Reading,
  stationFile: SourceFile | undefined,
  { utmZone, zongeZUp }: ZongeOptions,
): Promise<Reading> {
  let stations = zongeZUp ? reading.stations.map(withZDown) : reading.stations;
  const warnings = [...reading.warnings];
  const findings = [...(reading.findings ?? [])];
  if (stationFile) {
    const placed = await withPositions(stations, stationFile, utmZone);
    stations = placed.stations;
    findings.push(...placed.findings);
  }
  if (!reading.zonge?.givesAzimuth) {
    const oriented = alongLine(stations);
    stations = oriented.stations;
    warnings.push(oriented.warning);
  }
  const wired = withStatedWires(stations, reading.zonge!.wires, utmZone);
  return { stations: wired.stations, warnings, findings: [...findings, ...wired.findings] };
}
