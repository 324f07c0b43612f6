/** What each pseudosection shows, and the colours of its cells. */
import {
  APPARENT_RESISTIVITY,
  COLOURS,
  colouring,
  phaseScale,
  resistivityScale,
  signedScale,
  type ContinuousScale,
} from '../../../figures/drawing/colours';
import { evenlyThinned, type Span } from '../../../figures/figure-data';
import { DIAGONALS, MODES, type Component, type Station, type Survey } from '../../../mt/survey/station';
import { apparentResistivity } from '../../../mt/tensor/impedance';
import { stripOf, type Strip } from '../plots/cells';
import { isInUse, valueOf, type CurvePoint, type Quantity, type Sounding, type Status } from '../survey/curve-points';
import { COMPONENT_NAMES } from '../survey/point-words';

export interface Panel {
  title: string;
  component: Component;
  colourOf: (point: CurvePoint) => string;
}

/** Panels that share a key. With no scale, they show what became of each value. */
export interface PanelRow {
  scale: ContinuousScale | null;
  panels: Panel[];
}

export const CONTENTS = [
  { value: 'modes', label: 'Resistivity and phase' },
  { value: 'diagonals', label: 'Diagonals' },
  { value: 'tipper', label: 'Tipper' },
  { value: 'status', label: 'Flags and edits' },
] as const;

export type Contents = (typeof CONTENTS)[number]['value'];

/** Half clear, so that it suits light and dark. */
export const NOT_IN_USE = 'rgba(128, 128, 128, 0.3)';

export const STATUS_COLOURS: Record<Status, string> = {
  kept: NOT_IN_USE,
  suspect: 'rgba(230, 200, 60, 0.55)',
  overruled: COLOURS.green,
  flagged: COLOURS.vermilion,
  masked: COLOURS.blue,
  dropped: COLOURS.purple,
};

/** Enough to find the range of colours. */
const STATIONS_FOR_SCALE = 200;
const MAX_TIPPER = 0.5;

function rowOf(name: string, components: readonly Component[], quantity: Quantity, scale: ContinuousScale): PanelRow {
  const colourOfValue = colouring(scale);
  const colourOf = (point: CurvePoint) => (isInUse(point) ? colourOfValue(valueOf(point, quantity)) : NOT_IN_USE);
  return {
    scale,
    panels: components.map((component) => ({ title: `${name}, ${COMPONENT_NAMES[component]}`, component, colourOf })),
  };
}

/** Of the data as they were measured, so that an edit changes no other cell's colour. */
function resistivityRow(stations: Survey, components: readonly Component[]): PanelRow {
  const logsOf = ({ values, frequencies }: Station) =>
    components.flatMap((component) =>
      values[component].flatMap((z, i) => (z ? Math.log10(apparentResistivity(z, frequencies[i]!)) : [])),
    );
  const logs = evenlyThinned(stations, STATIONS_FOR_SCALE).flatMap(logsOf).filter(Number.isFinite);
  return rowOf('Apparent resistivity', components, 'rho', resistivityScale(logs, APPARENT_RESISTIVITY));
}

function statusRow(components: readonly Component[]): PanelRow {
  const colourOf = ({ status }: CurvePoint) => STATUS_COLOURS[status];
  return {
    scale: null,
    panels: components.map((component) => ({ title: COMPONENT_NAMES[component], component, colourOf })),
  };
}

export function panelRows(contents: Contents, stations: Survey): PanelRow[] {
  switch (contents) {
    case 'modes':
      return [resistivityRow(stations, MODES), rowOf('Phase', MODES, 'phase', phaseScale())];
    case 'diagonals':
      return [resistivityRow(stations, DIAGONALS), rowOf('Phase', DIAGONALS, 'phase', signedScale(180, 'Phase (°)'))];
    case 'tipper':
      return [
        rowOf('Real part', ['tx', 'ty'], 're', signedScale(MAX_TIPPER, 'Real part')),
        rowOf('Imaginary part', ['tx', 'ty'], 'im', signedScale(MAX_TIPPER, 'Imaginary part')),
      ];
    case 'status':
      return [statusRow(MODES), statusRow(DIAGONALS)];
  }
}

/** Gives a station's column of a panel, and paints it only once. */
export function stripMaker({ component, colourOf }: Panel, periods: Span): (sounding: Sounding) => Strip {
  const strips = new WeakMap<Sounding, Strip>();
  return (sounding) => {
    if (!strips.has(sounding)) {
      const cells = sounding.pointsOf(component).map((point) => ({ index: point.index, colour: colourOf(point) }));
      strips.set(sounding, stripOf(sounding.review.station.frequencies, cells, periods));
    }
    return strips.get(sounding)!;
  };
}
