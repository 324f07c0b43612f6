import type { Finding } from '../finding';
import type { CurveFloors, Datum } from '../inversion/data';
import type { CellCentre } from '../inversion/parameters';
import type { Membership } from '../inversion/problem';
import type { Matrix } from '../numerics/matrix';
import type { Station } from '../survey/station';
import type { Model } from './model';
import type { MeshPlacement, Placement } from './placement';

export type StationPlace = Pick<Station, 'latitude' | 'longitude' | 'grid'>;

export interface ModelStation {
  name: string;
  xM: number;
  yM: number;
  /** As measured. */
  elevationM?: number | null;
  /** Of a station with a 1-D model, whose column may stand far from it. */
  place?: StationPlace;
  /** Below the ground, from the solver's sensitivities. */
  depthOfInvestigationM?: number;
}

/** The factors by which a station's measured apparent resistivities were too high; null for a mode that it lacks. */
export interface SolvedShift {
  station: string;
  te: number | null;
  tm: number | null;
  /** Those that the user gave. Absent if the user gave none at any station. */
  measured?: ('te' | 'tm')[];
}

/** The real matrix C by which a station's impedance was distorted, Z → C Z: xx, xy, yx and yy, with x north and y east. */
export interface SolvedDistortion {
  station: string;
  matrix: Matrix;
  /** Where only one electric field was measured, in the mesh's axes. The other is left undistorted. */
  onlyField?: 'x' | 'y';
  /** The fields whose static shifts were held at what was measured. */
  measured?: ('x' | 'y')[];
}

export interface FitRow extends Datum {
  predicted: number;
}

export interface Iteration {
  iteration: number;
  rms: number;
}

/** The least errors that the data were given. A mode that was not inverted has none. */
export interface ErrorFloors {
  te?: CurveFloors;
  tm?: CurveFloors;
  tipper?: number;
  /** In 3-D, as a fraction of √|Zxy Zyx|. */
  impedance?: number;
}

/** A borehole in the model's axes. It starts on the model's ground, and its stretches are measured along it. */
export interface HoleTrace {
  name: string;
  xM: number;
  yM: number;
  perMetre: { xM: number; yM: number; depthM: number };
  stretches: { fromM: number; toM: number; resistivity: number | null }[];
}

/** The outcome of any solver. */
export interface Inversion {
  /** The name of the solver that made it. */
  solver: string;
  /** The strike in whose axes a section's TE and TM were fitted. Absent where there is none, or it is not recorded. */
  strikeDeg?: number;
  model: Model;
  stations: ModelStation[];
  fit: FitRow[];
  history: Iteration[];
  /** The misfit that the solver aimed at. Absent where it is not recorded. */
  targetRms?: number;
  /** Absent where they are not recorded. */
  errorFloors?: ErrorFloors;
  /** Of a section. Absent for a run that was made elsewhere, or by version 0.1. */
  placement?: Placement;
  /** Of a 3-D model. Absent where the run's files do not say. */
  meshPlacement?: MeshPlacement;
  /** Absent unless they were solved for or given. They are in the predicted values. */
  shifts?: SolvedShift[];
  /** The same, in 3-D. */
  distortions?: SolvedDistortion[];
  /** Absent unless it is a member of an ensemble. Its fit is to the measured data and errors all the same. */
  member?: Membership;
  /** The cells that follow a borehole's log. */
  logged?: CellCentre[];
  /** The boreholes that a built-in solver was given, used or not. */
  holes?: HoleTrace[];
  /** What the built-in solver doubted of its data and mesh. */
  findings?: Finding[];
  /** What became of the user's boreholes and horizons. */
  knownFindings?: Finding[];
}
