/** What a report may learn from a step's data. An agent says which of these its output holds, and the compiler checks it. */
import type { DepthLimit } from '../../mt/interpretation/resolved-region';
import type { DataUsed } from '../../mt/model/fit';

/** In the report's order. */
export const TOPICS = {
  unfinished: 'What could not be done',
  data: 'Data and their quality',
  processing: 'Processing, and what it changed',
  strike: 'Dimensionality and strike',
  model: 'The model and its fit',
  inputs: 'Inputs for an inversion',
  uncertainty: 'Uncertainty',
  other: 'Further results',
  files: 'Files for other programs',
} as const;

export type Topic = keyof typeof TOPICS;

export interface ReportedBody {
  body: string;
  kind: string;
  resistivity: number;
  topM: number;
  bottomM: number;
  typicalTopM?: number;
  typicalBottomM?: number;
  topAtYM?: number;
  stations?: string[];
  surroundings?: number;
  closedBelow: boolean;
  yMinM: number;
  yMaxM: number;
  xMinM?: number | null;
  support?: number;
  topMinM?: number | null;
  topMaxM?: number | null;
  /** These are of a 3-D model. */
  volumeKm3?: number;
  closedAround?: boolean;
  partOfLayer?: boolean;
  nearestStation?: string | null;
  lengthM?: number;
  widthM?: number;
  trendDeg?: number;
}

export interface Level {
  depthM: number;
  resistivity: number;
}

export interface Facts {
  survey: {
    summaryStats: { nStations: number; globalTMinS: number; globalTMaxS: number };
    lines?: unknown[];
    transmitterDistancesM?: number[];
    transmitterEstimates?: { lowM: number; highM: number; used: boolean }[];
  };
  quality: { nMasked: number; qcTable: { nValues: number }[] };
  staticShift: { shiftFactors: unknown };
  strike: {
    strike: number | null;
    estimatedStrike?: number | null;
    dimensionality?: string | null;
    is3D?: boolean | null;
  };
  dataUsed: { dataUsed?: DataUsed };
  /** The misfits are null for a model that came without its response. */
  fit: {
    rms: number | null;
    targetRms?: number;
    rmsWithAllowances?: number | null;
    depthOfInvestigationM: number;
    depthLimitedBy?: DepthLimit;
    depthShownM?: number;
    rmsByPeriod?: { periodS: number; rms: number; nData: number }[];
  };
  /** `stationOrder` goes from the left of the model's section to its right. */
  bodies: { bodies: ReportedBody[]; nBodies?: number; stationOrder?: string[] };
  bodyTests: { bodyTests?: { body: string; meaning: string }[] };
  ensemble: { nMembers: number; rangeFactor?: number; comparableRms: number };
  layers: { mostConductive: Level; mostResistive: Level; areTied?: boolean };
  sampling: { rms: number; rmsWithAllowances: number; unconverged: string[] };
  horizon: {
    horizonTitle: string;
    rangesFrom: string;
    depths: ({ station: string; mayBeAnotherUnit: boolean } & Record<
      'p05M' | 'p50M' | 'p95M' | 'aboveOhmM' | 'belowOhmM',
      number | null
    >)[];
  };
}

export type FactsIn<Data> = { [Name in keyof Facts]: Data extends Facts[Name] ? Name : never }[keyof Facts];

/** How an agent's steps appear in a report. */
export interface InReport<Told extends keyof Facts = keyof Facts> {
  topic: Topic;
  title: string;
  tells?: readonly Told[];
}

/** By the distortion analysis or by the phase tensors, whichever the step has. */
export const shows3D = (facts?: Partial<Facts['strike']>): boolean =>
  facts?.is3D === true || facts?.dimensionality === '3D';
