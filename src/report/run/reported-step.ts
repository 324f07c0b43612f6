/** What a report knows of one step. */
import type { Figure, SvgFigure } from '../../figures/figure';
import type { Finding } from '../../mt/finding';
import type { Provenance, StepFile } from '../../plan/results/provenance';
import type { AgentResult } from '../../plan/results/result';
import type { InReport, Facts } from './facts';

/** A flag of quality control's that removed its values. */
export interface Masking {
  station: string;
  reason: string;
  /** It took all of the station's frequencies. */
  isOfStation: boolean;
}

/** A step's record, with the parts that only a report reads. */
export interface ReportedProvenance extends Provenance {
  findings: Finding[];
  references: string[];
  inReport: InReport | null;
}

export interface ReportedStep {
  name: string;
  result: AgentResult;
  /** Null for a step that failed. */
  provenance: ReportedProvenance | null;
  /** The weightiest first. */
  findings: readonly Finding[];
  /** The figure behind each file that `filesToEmbed` chose, in that order. */
  figures: ReadonlyMap<StepFile, Figure | SvgFigure>;
  /** Of quality control. Absent where its record does not say. */
  maskings?: readonly Masking[];
}

/** More single-station figures than this for one step would make the page slow; the rest are linked. */
const MAX_STATION_FIGURES = 60;

const isFigure = (file: StepFile): boolean => file.name.endsWith('.svg');

export const isStationFigure = (file: StepFile): file is StepFile & { station: string } =>
  isFigure(file) && file.station !== undefined;

/** Undefined where there is no such step, or its agent does not tell these facts. */
export function factsOf<Name extends keyof Facts>(step: ReportedStep | undefined, name: Name): Facts[Name] | undefined {
  return step?.provenance?.inReport?.tells?.includes(name) ? (step.result.data as Facts[Name]) : undefined;
}

export const filesOf = (step: ReportedStep): StepFile[] => step.provenance?.files ?? [];

/** From the report's folder; null for an agent that was called alone, whose files may be anywhere. */
export function hrefOf({ provenance }: ReportedStep, file: StepFile): string | null {
  return provenance?.folder ? `../${provenance.folder}/${file.name}` : null;
}

export function flaggedStationsIn({ data }: AgentResult): string[] {
  return Array.isArray(data.flaggedStations) ? data.flaggedStations.map(String) : [];
}

/** Every overview figure, and single stations' up to a limit, with flagged stations chosen first. */
export function filesToEmbed(result: AgentResult, { files }: Provenance): StepFile[] {
  const flagged = new Set(flaggedStationsIn(result));
  const ofStations = files.filter(isStationFigure);
  const ofFlagged = ofStations.filter(({ station }) => flagged.has(station));
  const ofOthers = ofStations.filter(({ station }) => !flagged.has(station));
  const chosen = new Set<StepFile>([...ofFlagged, ...ofOthers].slice(0, MAX_STATION_FIGURES));
  return files.filter(isFigure).filter((file) => file.station === undefined || chosen.has(file));
}

export function inputFileRows(steps: readonly ReportedStep[]): { step: string; name: string; sha256: string }[] {
  return steps.flatMap((step) => {
    const inputs = step.provenance?.inputs ?? [];
    return inputs.map(({ name, sha256 }) => ({ step: step.name, name, sha256 }));
  });
}
