import type { ArtifactRef } from './artifact';

export type Cell = string | number | boolean | null;

/** A file that a step wrote, by its name within the step's folder. */
export interface StepFile {
  name: string;
  content: ArtifactRef<'file'>;
  /** It lies in the output folder itself, beside the step's folder. */
  atTop?: boolean;
  /** It is the PNG that `--png` made of an SVG file. */
  isFromSvg?: boolean;
  caption?: string;
  /** For a figure of one station. */
  station?: string;
  /** For a table that has a caption. It is whole, except in records of version 0.1.0, which kept 60 of the `nRows`. */
  table?: { columns: string[]; rows: Cell[][]; nRows: number };
}

/** The data that a step's .svg files were drawn from. It holds no references, which the collector would not follow. */
export interface StoredFigures {
  /** The names of those files. */
  files: string[];
  /** A line with the format version, and then a line of JSON for each file. */
  content: ArtifactRef<'figures'>;
}

/** Everything that a step was made from and that it wrote. It holds no times, so equal work gives an equal record. */
export interface Provenance {
  formatVersion: number;
  agent: string;
  version: string;
  /** The step's folder within the output folder; null for an agent that was called alone. */
  folder: string | null;
  options: Record<string, unknown>;
  inputs: { key: string; name: string; sha256: string }[];
  methods: string[];
  files: StepFile[];
  /** Absent where the step gave no figure as data, as in every record of version 0.1.0. */
  figures?: StoredFigures;
}
