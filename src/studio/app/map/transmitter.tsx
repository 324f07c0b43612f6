/** A CSAMT transmitter on the map, and placing it. */
import { RadioTower } from 'lucide-react';
import { mayHaveWire, type WireEnd } from '../../../mt/csamt/transmitter';
import type { Layout } from '../../../mt/geometry/layout';
import { frameOfLayout } from '../../../mt/geometry/map-frame';
import { distanceM, type MapPoint } from '../../../mt/geometry/map-points';
import { localProjection } from '../../../mt/geometry/projection';
import { rounded } from '../../../mt/numerics/rounding';
import { distanceToWireM } from '../../../mt/sources/wire';
import { isInTransmittedBand, type Wire } from '../../../mt/survey/station';
import { LOADER } from '../../shared/steps';
import { Button } from '../controls/button';
import { NumberField } from '../controls/fields';
import type { Typed } from '../controls/refusals';
import { useEditor, useEditorState } from '../editing/use-editor';
import type { Scales } from '../plots/axes';
import { Marker } from '../plots/marks';
import { useSurvey } from '../survey/use-survey';
import { numberText } from '../words';
import { pixelsOf } from './layers';
import { setMapView, useMapView } from './map-view';

/** About a metre. */
const DEGREE_DECIMALS = 5;

/** Stations whose wires lie within this of each other have one transmitter. */
const SAME_WIRE_M = 100;

export type PlacedWire = Wire & { isEstimated: boolean };

/** In metres about the survey's centre. An estimate gives a distance, and neither a side nor a place along the line. */
export function wiresOf({ placed }: Layout): PlacedWire[] {
  const wires: PlacedWire[] = [];
  for (const { station, eastM, northM } of placed) {
    if (!station.transmitter) continue;
    const onMap = (end: MapPoint) => ({ eastM: eastM + end.eastM, northM: northM + end.northM });
    const wire = {
      from: onMap(station.transmitter.from),
      to: onMap(station.transmitter.to),
      isEstimated: Boolean(station.transmitter.isEstimated),
    };
    const isNew = wires.every(({ from }) => distanceM(from, wire.from) > SAME_WIRE_M);
    if (isNew) wires.push(wire);
  }
  return wires;
}

export function wireEndAt(layout: Layout, point: MapPoint): WireEnd {
  if (!layout.centre) {
    const { eastM, northM } = frameOfLayout(layout).toMap(point);
    return { easting: Math.round(eastM), northing: Math.round(northM) };
  }
  const { latitude, longitude } = localProjection(layout.centre).toGeographic(point);
  return [rounded(latitude, DEGREE_DECIMALS), rounded(longitude, DEGREE_DECIMALS)];
}

export function useTransmitter() {
  const editor = useEditor();
  const key = `${useEditorState(({ saved }) => saved.steps.find(({ agent }) => agent === LOADER)!.name)}.transmitter`;
  return {
    given: useEditorState(({ edits }) => edits.settings[key]) as { distanceM?: number } | undefined,
    setTransmitter: (transmitter: object | null, typed?: Typed) =>
      editor.edit({ settings: { [key]: transmitter } }, typed),
  };
}

export function Wires({ wires, scales }: { wires: readonly PlacedWire[]; scales: Scales }) {
  const { given } = useTransmitter();
  return wires.map(({ from, to, isEstimated }, i) => {
    const ends = [pixelsOf(from, scales), pixelsOf(to, scales)] as const;
    const isAssumed = isEstimated || given?.distanceM !== undefined;
    return (
      <g key={i} className={`wire ${isAssumed ? 'assumed' : ''}`}>
        <path d={`M${ends.join('L')}`} />
        <Marker at={ends[0]} shape="square" />
        <Marker at={ends[1]} shape="square" />
        <text className="site-name" x={Math.max(ends[0][0], ends[1][0]) + 8} y={ends[1][1]} dy="0.33em">
          {isAssumed ? 'Transmitter, on either side' : 'Transmitter'}
        </text>
      </g>
    );
  });
}

/** Nothing for a survey that one wire cannot have given. */
export function TransmitterControl() {
  const editor = useEditor();
  const { reviews } = useSurvey();
  const { given, setTransmitter } = useTransmitter();
  const isPlacing = useMapView(({ drawing }) => drawing === 'transmitter');
  const stations = reviews.map(({ station }) => station);
  if (!stations.some((station) => mayHaveWire(station) && isInTransmittedBand(station))) return null;

  const wires = stations.flatMap(({ transmitter }) => transmitter ?? []);
  const nearestKm = numberText(Math.min(...wires.map(distanceToWireM)) / 1000, 2);
  const origin = given ? 'Placed by you' : wires[0]?.isEstimated ? 'Estimated from the near field' : 'From the files';
  return (
    <section>
      <h3>Transmitter</h3>
      <p className="muted small">
        {wires.length > 0
          ? `${origin}: ${nearestKm} km from the nearest station.`
          : 'None is known, so a near field is cut.'}
      </p>
      <div className="row">
        <Button
          icon={RadioTower}
          aria-pressed={isPlacing}
          onClick={() => setMapView({ drawing: isPlacing ? null : 'transmitter' })}
        >
          {isPlacing ? 'Drag along its wire' : 'Place it'}
        </Button>
        {given && <Button onClick={() => setTransmitter(null)}>Take it back</Button>}
      </div>
      <label className="row">
        Or
        <NumberField
          isPositive
          field={editor.field("the transmitter's distance")}
          value={given?.distanceM ?? null}
          onCommit={(awayM, typed) => setTransmitter(awayM === null ? null : { distanceM: awayM }, typed)}
        />
        m abeam of the line
      </label>
    </section>
  );
}
