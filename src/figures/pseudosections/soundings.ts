import { isPresent } from '../../mt/numerics/arrays';
import type { StationPair } from '../../mt/quality/station-pairs';
import { MODES, type Mode, type Survey } from '../../mt/survey/station';
import { soundingCurve, type SoundingPoint } from '../../mt/tensor/impedance';
import { beforeAndAfterMap, soundingMap } from '../areal/soundings';
import { phaseScale, resistivityScale, type ColourScale } from '../drawing/colours';
import { areaOf } from '../maps/survey-area';
import type { ValueMap } from '../maps/value-map';
import { pseudosection, type Column, type Pseudosection } from './pseudosection';

const logResistivity = (point: SoundingPoint): number => Math.log10(point.resistivity);
const phase = (point: SoundingPoint): number => point.phaseDeg;

function columnsOf(stations: Survey, mode: Mode, valueOf: (point: SoundingPoint) => number): Column[] {
  return stations.map((station) => {
    const values = new Array<number | null>(station.frequencies.length).fill(null);
    for (const point of soundingCurve(station, mode)) values[point.index] = valueOf(point);
    return { frequencies: station.frequencies, values };
  });
}

const hasValues = ({ columns }: { columns: Column[] }): boolean => columns.some(({ values }) => values.some(isPresent));

/** One scale for all panels, so that they can be compared. */
function sharedScale(panels: readonly { columns: Column[] }[]): ColourScale {
  const columns = panels.flatMap((panel) => panel.columns);
  return resistivityScale(columns.flatMap(({ values }) => values.filter(isPresent)));
}

/** Resistivity and phase of each mode that the stations have. An areal survey gets maps instead. */
export function soundingSections(name: string, caption: string, stations: Survey): Pseudosection | ValueMap {
  const area = areaOf(stations);
  if (area) return soundingMap(caption, stations, area);
  const fullCaption = `${caption} Longer periods see deeper. Mode xy has its electric field along x, and mode yx along y; the phase of yx is shown plus 180°. Blank cells have no value.`;
  return pseudosection(name, fullCaption, stations, (shown) => {
    const bothModes = MODES.map((mode) => ({ mode, columns: columnsOf(shown, mode, logResistivity) }));
    const resistivities = bothModes.filter(hasValues);
    const colours = sharedScale(resistivities);
    return resistivities.flatMap(({ mode, columns }) => [
      { title: `Apparent resistivity, ${mode}`, columns, colours },
      { title: `Phase, ${mode}`, columns: columnsOf(shown, mode, phase), colours: phaseScale() },
    ]);
  });
}

/** The same stations twice, on one colour scale. An areal survey gets maps instead. */
export function beforeAndAfter(caption: string, pairs: readonly StationPair[]): Pseudosection | ValueMap {
  const area = areaOf(pairs.map(({ before }) => before));
  if (area) return beforeAndAfterMap(caption, pairs, area);
  const named = pairs.map((pair) => ({ ...pair, name: pair.before.name }));
  return pseudosection('before_after', caption, named, (shown) => {
    const before = shown.map((pair) => pair.before);
    const after = shown.map((pair) => pair.after);
    const panels = MODES.flatMap((mode) => [
      { title: `Apparent resistivity, ${mode}, before`, columns: columnsOf(before, mode, logResistivity) },
      { title: `Apparent resistivity, ${mode}, after`, columns: columnsOf(after, mode, logResistivity) },
    ]).filter(hasValues);
    const colours = sharedScale(panels);
    return panels.map((panel) => ({ ...panel, colours }));
  });
}
