import { useMemo } from 'react';
import { spanOf } from '../../../figures/drawing/axes';
import { arrowPath } from '../../../figures/drawing/glyphs';
import type { Point } from '../../../figures/figure-data';
import type { Layout } from '../../../mt/geometry/layout';
import { typicalSpacingM } from '../../../mt/geometry/map-points';
import { localProjection, type Geographic } from '../../../mt/geometry/projection';
import { clamp, significant } from '../../../mt/numerics/rounding';
import type { Profile } from '../../shared/line';
import { inKilometres, type Scales } from '../plots/axes';
import { itemAt } from '../plots/marks';
import { Plot } from '../plots/plot';
import type { Drag } from '../plots/pointer';
import { useZoom } from '../plots/zoom';
import { go, selectStation } from '../shell/place';
import { GRADES, type Review } from '../survey/review';
import { useSelected, useSurvey } from '../survey/use-survey';
import { percentText, periodText } from '../words';
import {
  Arrows,
  arrowsAt,
  Corridor,
  Ellipses,
  Names,
  pixelsAlong,
  pixelsOf,
  Stations,
  tensorAt,
  type Site,
} from './layers';
import { setMapView, useMapView, useProfile } from './map-view';
import { useTransmitter, wireEndAt, Wires, wiresOf } from './transmitter';

const MIN_MAP_M = 100;
/** A transmitter is seldom over 15 km from its line. */
const MAP_FOR_WIRE_M = 30_000;
const MARGIN_SHARE = 0.08;
const ELLIPSE_RADIUS = { perSpacing: 0.55, minPx: 5, maxPx: 26 };
const DOT_RADIUS_PX = 5;
/** Among more stations than this no name would find room between the dots. */
const CROWD = 300;
const UNIT_ARROW_IN_RADII = 8;
const KEY_ARROW_LENGTH = 0.5;

function trueNorthsDeg({ placed, centre }: Layout): number[] {
  const projection = centre && localProjection(centre);
  return placed.map(({ station }) => (projection ? -projection.convergenceDeg(station as Geographic) : 0));
}

function SiteWords({ review, periodS }: { review: Review; periodS: number }) {
  const { colourBy, showsArrows } = useMapView();
  const { grade, shareInUse } = useSurvey().standingOf(review);
  const tensor = colourBy && tensorAt(review, periodS);
  const arrows = showsArrows && arrowsAt(review, periodS);
  return (
    <>
      <b>{review.station.name}</b>
      <p>
        {GRADES[grade]}: {percentText(shareInUse)} in use
      </p>
      {tensor && (
        <p>
          At {periodText(tensor.frequency)}: Φ {tensor.phiMinDeg.toFixed(0)}° to {tensor.phiMaxDeg.toFixed(0)}°, β{' '}
          {tensor.skewDeg.toFixed(1)}°, axis {tensor.azimuthDeg.toFixed(0)}°
        </p>
      )}
      {arrows && (
        <p>
          At {periodText(arrows.frequency)}: real arrow {arrows.real.length.toFixed(2)} towards{' '}
          {arrows.real.azimuthDeg.toFixed(0)}°
        </p>
      )}
    </>
  );
}

export function SurveyMap({ periodS }: { periodS: number }) {
  const { layout, line, byName, isChecked, standingOf } = useSurvey();
  const { colourBy, showsArrows, showsNames, drawing } = useMapView();
  const { profile, setProfile } = useProfile();
  const { setTransmitter } = useTransmitter();
  const selected = useSelected();
  const zoom = useZoom('xy');
  const { placed, centre } = layout;

  const isPlacingWire = drawing === 'transmitter';
  const { x, y, wires, spacingM, northsDeg } = useMemo(() => {
    const wires = wiresOf(layout);
    const places = [...layout.placed, ...wires.flatMap(({ from, to }) => [from, to])];
    const spanAlong = (key: 'eastM' | 'northM') =>
      spanOf(
        places.map((place) => place[key]),
        isPlacingWire ? MAP_FOR_WIRE_M : MIN_MAP_M,
        MARGIN_SHARE,
      );
    return {
      x: inKilometres(spanAlong('eastM'), 'East of the centre'),
      y: inKilometres(spanAlong('northM'), 'North of the centre'),
      wires,
      spacingM: typicalSpacingM(layout.placed) ?? MIN_MAP_M,
      northsDeg: trueNorthsDeg(layout),
    };
  }, [layout, isPlacingWire]);
  const sites = useMemo(() => {
    return placed.map(({ station, ...place }, i): Site => {
      const review = byName.get(station.name)!;
      return { ...place, review, grade: isChecked ? standingOf(review).grade : null, trueNorthDeg: northsDeg[i]! };
    });
  }, [placed, byName, northsDeg, isChecked, standingOf]);
  const siteAt = (at: Point, scales: Scales, reachPx?: number) =>
    itemAt(sites, (site) => pixelsOf(site, scales), at, reachPx);

  /** An end is a station where it is drawn on one, or where the map has no latitudes. */
  function endAt(at: Point, scales: Scales): Profile['from'] {
    const site = siteAt(at, scales, centre ? undefined : Infinity);
    if (site) return site.review.station.name;
    return wireEndAt(layout, { eastM: scales.x.invert(at[0]), northM: scales.y.invert(at[1]) }) as [number, number];
  }

  function drawProfile({ from, to }: Drag, scales: Scales): void {
    // A line that is drawn by hand passes the stations less closely than one between two of them.
    const corridorM = profile?.corridorM ?? significant(spacingM, 2);
    setProfile({ from: endAt(from, scales), to: endAt(to, scales), corridorM });
  }

  function draw(drag: Drag, scales: Scales): void {
    const endAtPixels = ([across, down]: Point) =>
      wireEndAt(layout, { eastM: scales.x.invert(across), northM: scales.y.invert(down) });
    if (isPlacingWire) setTransmitter({ from: endAtPixels(drag.from), to: endAtPixels(drag.to) });
    else drawProfile(drag, scales);
    setMapView({ drawing: null });
  }

  function pick(at: Point, scales: Scales): void {
    const review = siteAt(at, scales)?.review;
    if (review === selected) go({ screen: 'station' });
    else if (review) selectStation(review.station.name);
  }

  function layers(scales: Scales) {
    const { perSpacing, minPx, maxPx } = ELLIPSE_RADIUS;
    const radiusPx = clamp(perSpacing * pixelsAlong(spacingM, scales), minPx, maxPx);
    const unitArrowPx = UNIT_ARROW_IN_RADII * radiusPx;
    const ringed = sites.find(({ review }) => review === selected);
    const [ringX, ringY] = ringed ? pixelsOf(ringed, scales) : [];
    const symbolPx = colourBy ? radiusPx + 3 : 8;
    return (
      <>
        {line && <Corridor line={line} scales={scales} />}
        <Wires wires={wires} scales={scales} />
        <g opacity={colourBy ? 0.5 : 1}>
          <Stations sites={sites} scales={scales} />
        </g>
        {colourBy && <Ellipses sites={sites} scales={scales} periodS={periodS} sizePx={radiusPx} colourBy={colourBy} />}
        {showsArrows && (
          <>
            <Arrows sites={sites} scales={scales} periodS={periodS} sizePx={unitArrowPx} />
            <path className="arrow real" d={arrowPath(12, 30, KEY_ARROW_LENGTH * unitArrowPx, 90)} />
            <text x={12} y={20}>
              {KEY_ARROW_LENGTH}, Parkinson: real arrows point to conductors
            </text>
          </>
        )}
        {showsNames && (
          <Names
            sites={sites}
            scales={scales}
            radiusPx={colourBy ? radiusPx : DOT_RADIUS_PX}
            isCrowd={!colourBy && sites.length > CROWD}
          />
        )}
        {ringed && <circle className="selected-site" cx={ringX} cy={ringY} r={symbolPx} />}
      </>
    );
  }

  function tip(at: Point, scales: Scales) {
    const site = siteAt(at, scales);
    return site && <SiteWords review={site.review} periodS={periodS} />;
  }

  return (
    <Plot
      label="Map of the stations"
      x={x}
      y={y}
      isTrueScale
      zoom={zoom}
      cursor={drawing ? 'crosshair' : undefined}
      dragShape="line"
      onDragged={drawing ? draw : undefined}
      onClick={pick}
      tip={tip}
    >
      {layers}
    </Plot>
  );
}
