/** The stations, and their ellipses and arrows, as layers of a map. */
import { rgb } from 'd3-color';
import { colouring, COLOURS } from '../../figures/drawing/colours';
import { ELLIPSE_COLOURINGS } from '../../figures/tensors/ellipse-colours';
import { linesGeometry, polygonGeometry, positionOf, type Feature } from '../../formats/gis/features';
import type { KmlFolder } from '../../formats/gis/kmz';
import type { Geographic } from '../../mt/geometry/projection';
import { arrowLines, ellipseOutline } from '../../mt/mapping/symbols';
import { significant } from '../../mt/numerics/rounding';
import { stationQuality } from '../../mt/quality/scores/scores';
import { periodExtent } from '../../mt/survey/frequencies';
import { hasData, type Station } from '../../mt/survey/station';
import { phaseTensors } from '../../mt/tensor/phase-tensor';
import { isDoubtful, surveyArrows, type ArrowConvention } from '../../mt/tensor/survey-arrows';
import { nearestInPeriod, periodsToMap, type PeriodChoice } from '../../mt/tensor/survey-periods';

export type LocatedStation = Station & Geographic;

/** What QC found at a station. */
export interface QualityRow {
  fracOk: number;
  snrMed: number | null;
  skewMed: number | null;
  confidence: number | null;
  flags: string;
}

const N_PERIODS = 4;

/** In station spacings: an ellipse's length, and that of an arrow of 1. */
const ELLIPSE_SPACINGS = 0.9;
const ARROW_SPACINGS = 2;

const STATUS_COLOURS = {
  good: COLOURS.green,
  flagged: COLOURS.orange,
  'left out': COLOURS.vermilion,
  unchecked: COLOURS.blue,
};

const ARROW_COLOURS = { real: COLOURS.black, imaginary: COLOURS.blue, doubtful: '#999999' };

const short = (value: number | null): number | null => (value === null ? null : significant(value));

function statusOf(isKept: boolean, checked?: QualityRow): keyof typeof STATUS_COLOURS {
  if (!isKept) return 'left out';
  if (!checked) return 'unchecked';
  return checked.flags ? 'flagged' : 'good';
}

/** Without a row from QC, the quality is what the station's own values show. */
export function stationAttributes(station: Station, isKept: boolean, checked?: QualityRow) {
  const { snrMed, skewMed } = checked ?? stationQuality(station, station);
  const [shortestS, longestS] = hasData(station) ? periodExtent([station]) : [null, null];
  return {
    station: station.name,
    status: statusOf(isKept, checked),
    flags: checked?.flags ?? null,
    share_kept: short(checked?.fracOk ?? null),
    confidence: short(checked?.confidence ?? null),
    signal_to_noise: short(snrMed),
    skew_deg: short(skewMed),
    shortest_period_s: short(shortestS),
    longest_period_s: short(longestS),
  };
}

export function stationFeature(
  station: LocatedStation,
  attributes: ReturnType<typeof stationAttributes>,
  onMap: { easting: number; northing: number; map_crs: string },
): Feature {
  const colour = STATUS_COLOURS[attributes.status];
  return {
    geometry: { type: 'Point', coordinates: positionOf(station) },
    properties: { name: station.name, ...attributes, elevation_m: station.elevation, ...onMap, colour },
  };
}

/** One folder a period. Only the first is shown when the file is opened. */
export function ellipseFolders(
  stations: readonly LocatedStation[],
  spacingM: number,
  choice: PeriodChoice,
): KmlFolder[] {
  const tensors = stations.map(phaseTensors);
  const { colours, meaning } = ELLIPSE_COLOURINGS.skew;
  const colourOf = colouring(colours);
  return periodsToMap(tensors, choice, N_PERIODS).map((periodS, index) => {
    const features = stations.flatMap((station, i): Feature[] => {
      const tensor = nearestInPeriod(tensors[i]!, periodS, choice.periodTolerance);
      if (!tensor) return [];
      const outline = ellipseOutline(station, tensor, ELLIPSE_SPACINGS * spacingM);
      const properties = {
        station: station.name,
        period_s: periodS,
        measured_period_s: short(1 / tensor.frequency),
        phi_min_deg: short(tensor.phiMinDeg),
        phi_max_deg: short(tensor.phiMaxDeg),
        azimuth_deg: short(tensor.azimuthDeg),
        skew_deg: short(tensor.skewDeg),
        skew_error_deg: short(tensor.errors?.skewDeg ?? null),
        ellipticity: short(tensor.ellipticity),
        colour: rgb(colourOf(tensor.skewDeg)).formatHex(),
      };
      return [{ geometry: polygonGeometry(outline), properties }];
    });
    return { name: `Phase tensors at ${periodS} s`, description: meaning, isVisible: index === 0, features };
  });
}

/** Likewise. */
export function arrowFolders(
  stations: readonly LocatedStation[],
  spacingM: number,
  choice: PeriodChoice & { convention: ArrowConvention },
): KmlFolder[] {
  const { convention, periodTolerance } = choice;
  const pairs = surveyArrows(stations, convention).map((ofStation) => ofStation.pairs);
  const unitM = significant(ARROW_SPACINGS * spacingM, 2);
  const sense = convention === 'parkinson' ? 'towards conductors (Parkinson)' : 'away from conductors (Wiese)';
  const description = `Real arrows are black, and point ${sense}. Imaginary ones are blue, and doubtful ones grey. A length of 1 is ${unitM} m.`;
  return periodsToMap(pairs, choice, N_PERIODS).map((periodS, index) => {
    const features = stations.flatMap((station, i) => {
      const pair = nearestInPeriod(pairs[i]!, periodS, periodTolerance);
      if (!pair) return [];
      return (['real', 'imaginary'] as const).map((part): Feature => {
        const arrow = pair[part];
        const lines = arrowLines(station, arrow, unitM);
        const properties = {
          station: station.name,
          period_s: periodS,
          measured_period_s: short(1 / pair.frequency),
          part,
          convention,
          length: short(arrow.length),
          error: short(arrow.error),
          azimuth_deg: short(arrow.azimuthDeg),
          doubtful: isDoubtful(arrow),
          unit_length_m: unitM,
          colour: ARROW_COLOURS[isDoubtful(arrow) ? 'doubtful' : part],
        };
        return { geometry: linesGeometry(lines), properties };
      });
    });
    return { name: `Induction arrows at ${periodS} s`, description, isVisible: index === 0, features };
  });
}
