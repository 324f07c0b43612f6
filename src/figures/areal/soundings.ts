/** Maps of apparent resistivity and phase. */
import type { StationPair } from '../../mt/quality/station-pairs';
import { MODES, type Mode, type Station, type Survey } from '../../mt/survey/station';
import { averageCurve, soundingCurve, type SoundingPoint } from '../../mt/tensor/impedance';
import { APPARENT_RESISTIVITY, phaseScale, resistivityScale } from '../drawing/colours';
import type { SurveyArea } from '../maps/survey-area';
import { periodMaps, type MappedQuantity, type ValueMap } from '../maps/value-map';

type Curves = ReadonlyMap<string, readonly SoundingPoint[]>;
type ByStation = MappedQuantity['byStation'];

function readings(curves: Curves, valueOf: (point: SoundingPoint) => number): ByStation {
  const readingOf = (point: SoundingPoint) => ({ frequency: point.frequency, value: valueOf(point) });
  return new Map([...curves].map(([name, curve]) => [name, curve.map(readingOf)]));
}

const logResistivities = (curves: Curves) => readings(curves, ({ resistivity }) => Math.log10(resistivity));

function scaleOver(all: readonly ByStation[]) {
  const values = all.flatMap((byStation) => [...byStation.values()].flat().map(({ value }) => value));
  return resistivityScale(values, APPARENT_RESISTIVITY);
}

/** The determinant does not depend on a station's axes, so stations that were laid out differently can be compared. */
function averageQuantities(stations: Survey): { resistivity: MappedQuantity; phase: MappedQuantity; note: string } {
  const averages = stations.map((station) => ({ name: station.name, ...averageCurve(station) }));
  const curves = new Map(averages.map(({ name, curve }) => [name, curve]));
  const resistivities = logResistivities(curves);
  const hasOneMode = averages.some(({ response, curve }) => response !== 'det' && curve.length > 0);
  const exception = hasOneMode ? ', or the one direction that a station has' : '';
  return {
    resistivity: { colours: scaleOver([resistivities]), byStation: resistivities },
    phase: { colours: phaseScale(), byStation: readings(curves, ({ phaseDeg }) => phaseDeg) },
    note: `averaged over both directions (the determinant)${exception}. Longer periods see deeper.`,
  };
}

/** Resistivity beside phase, in one figure. */
export function soundingMap(caption: string, stations: Survey, area: SurveyArea): ValueMap {
  const { resistivity, phase, note } = averageQuantities(stations);
  return periodMaps('sounding_map', `${caption} Apparent resistivity and phase are ${note}`, area, [
    { ...resistivity, title: 'Apparent resistivity' },
    { ...phase, title: 'Phase' },
  ]);
}

export function resistivityAndPhaseMaps(stations: Survey, area: SurveyArea): ValueMap[] {
  const { resistivity, phase, note } = averageQuantities(stations);
  const meaning = 'Over 45°, the ground grows more conductive with depth.';
  return [
    periodMaps('resistivity_map', `Apparent resistivity, ${note}`, area, [resistivity]),
    periodMaps('phase_map', `Phase, ${note} ${meaning}`, area, [phase]),
  ];
}

/** The same stations twice, on one colour scale. */
export function beforeAndAfterMap(caption: string, pairs: readonly StationPair[], area: SurveyArea): ValueMap {
  const curvesOf = (stations: readonly Station[], mode: Mode) =>
    new Map(stations.map((station) => [station.name, soundingCurve(station, mode)]));
  const panels = MODES.flatMap((mode) =>
    (['before', 'after'] as const).map((when) => {
      const stations = pairs.map((pair) => pair[when]);
      return { title: `Mode ${mode}, ${when}`, byStation: logResistivities(curvesOf(stations, mode)) };
    }),
  );
  const measured = panels.filter(({ byStation }) => [...byStation.values()].some((curve) => curve.length > 0));
  const colours = scaleOver(measured.map(({ byStation }) => byStation));
  const quantities = measured.map((panel) => ({ ...panel, colours }));
  return periodMaps('before_after', caption, area, quantities);
}
