import type { Geographic } from './projection';

/** Easting and northing in the system's own unit, or longitude and latitude in degrees. */
export type Coordinates = [x: number, y: number];

export interface CoordinateSystem {
  name: string;
  isGeographic: boolean;
  /** Of a projected system. */
  metresPerUnit: number;
  /** Not finite where the projection fails. */
  project(position: Geographic): Coordinates;
  unproject(coordinates: Coordinates): Geographic;
}
