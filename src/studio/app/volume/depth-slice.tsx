import { useMemo } from 'react';
import { lengthText, spanOf } from '../../../figures/drawing/axes';
import type { Point } from '../../../figures/figure-data';
import type { MapPoint } from '../../../mt/geometry/map-points';
import type { Route } from '../../../mt/views/cut';
import { pixelsOf } from '../map/layers';
import { inKilometres, type Scales } from '../plots/axes';
import { pixelOf } from '../plots/cells';
import { itemAt, Marker, markerPath } from '../plots/marks';
import { Plot, type Paint } from '../plots/plot';
import { useZoom } from '../plots/zoom';
import type { SectionLook } from '../results/section-plot';
import { numberText } from '../words';
import { cellColouring } from './cell-colours';
import type { Volume } from './volume';

interface SliceProps extends Pick<SectionLook, 'scale' | 'isUnveiled' | 'station' | 'onStation'> {
  volume: Volume;
  depthM: number;
  line: Route | null;
  onLine: (line: Route) => void;
}

const STATION_SIZE = 0.5;

const placeAt = ([across, down]: Point, { x, y }: Scales): MapPoint => ({
  eastM: x.invert(across),
  northM: y.invert(down),
});

/** Gives the column under each pixel. That changes with the view and not with the depth, so the slider costs little. */
function columnFinder(volume: Volume): (scales: Scales) => Int32Array {
  const found = new WeakMap<Scales, Int32Array>();
  return (scales) => {
    if (!found.has(scales)) {
      const { width, height } = scales;
      const origin = volume.fromMap(placeAt([0.5, 0.5], scales));
      const [right, below] = [volume.fromMap(placeAt([1.5, 0.5], scales)), volume.fromMap(placeAt([0.5, 1.5], scales))];
      const columns = new Int32Array(width * height).map((_, pixel) => {
        const [across, down] = [pixel % width, Math.floor(pixel / width)];
        const xM = origin.xM + across * (right.xM - origin.xM) + down * (below.xM - origin.xM);
        const yM = origin.yM + across * (right.yM - origin.yM) + down * (below.yM - origin.yM);
        return volume.columnAt({ xM, yM });
      });
      found.set(scales, columns);
    }
    return found.get(scales)!;
  };
}

/** A map of the model at a depth below the ground. A drag on it draws a line. */
export function DepthSlice({ volume, depthM, scale, isUnveiled, line, onLine, station, onStation }: SliceProps) {
  const zoom = useZoom('xy');
  const { x, y, sites, columnsAt } = useMemo(() => {
    const spanAlong = (key: keyof MapPoint) =>
      spanOf(
        volume.corners.map((corner) => corner[key]),
        1,
        0,
      );
    return {
      x: inKilometres(spanAlong('eastM'), 'East of the centre'),
      y: inKilometres(spanAlong('northM'), 'North of the centre'),
      sites: volume.view.stations.map((site) => ({ name: site.name, ...volume.toMap(site) })),
      columnsAt: columnFinder(volume),
    };
  }, [volume]);

  const paint = useMemo((): Paint => {
    const colourAt = cellColouring(volume, scale, isUnveiled);
    const colours = Uint32Array.from(volume.view.columns, (_, column) =>
      pixelOf(colourAt(column, depthM) ?? 'transparent'),
    );
    return (canvas, scales) => {
      const columns = columnsAt(scales);
      const pixels = new Uint32Array(columns.length).map((_, pixel) =>
        columns[pixel]! < 0 ? 0 : colours[columns[pixel]!]!,
      );
      const picture = new OffscreenCanvas(scales.width, scales.height);
      picture.getContext('2d')!.putImageData(new ImageData(new Uint8ClampedArray(pixels.buffer), scales.width), 0, 0);
      canvas.drawImage(picture, 0, 0);
    };
  }, [volume, scale, isUnveiled, depthM, columnsAt]);

  const siteAt = (at: Point, scales: Scales) => itemAt(sites, (site) => pixelsOf(site, scales), at);

  function tip(at: Point, scales: Scales) {
    const column = volume.columnAt(volume.fromMap(placeAt(at, scales)));
    const value = column < 0 ? NaN : volume.valueUnder(column, depthM);
    if (Number.isNaN(value)) return null;
    return (
      <>
        <b>{numberText(10 ** value)} Ω·m</b> {siteAt(at, scales)?.name}
        {!isUnveiled && !volume.isSeen(column, depthM) && <p className="muted">The data do not see this</p>}
      </>
    );
  }

  function layers(scales: Scales) {
    const chosen = sites.find(({ name }) => name === station);
    const ends = line && [line.from, line.to].map((end) => pixelsOf(end, scales));
    return (
      <g className="on-model">
        <path
          className="marker"
          d={sites.map((site) => markerPath(pixelsOf(site, scales), 'circle', STATION_SIZE)).join('')}
        />
        {chosen && <Marker className="chosen-station" at={pixelsOf(chosen, scales)} shape="circle" />}
        {volume.view.holes.map((hole) => (
          <Marker key={hole.name} className="hole" at={pixelsOf(volume.toMap(hole), scales)} shape="square" />
        ))}
        {ends && <path className="cut-line" d={`M${ends.join('L')}`} />}
        {ends?.map(([across, down], i) => (
          <text
            key={i}
            className="site-name"
            x={across}
            y={down - 6}
            textAnchor={across < scales.width / 2 ? 'start' : 'end'}
          >
            {i === 0 ? 'A' : 'A′'}
          </text>
        ))}
      </g>
    );
  }

  return (
    <Plot
      label="Depth slice"
      title={`${lengthText(depthM)} below the ground`}
      x={x}
      y={y}
      margins={{ top: 22 }}
      isTrueScale
      zoom={zoom}
      paint={paint}
      cursor="crosshair"
      dragShape="line"
      onDragged={({ from, to }, scales) => onLine({ from: placeAt(from, scales), to: placeAt(to, scales) })}
      onClick={(at, scales) => onStation?.(siteAt(at, scales)?.name ?? station ?? '')}
      tip={tip}
    >
      {layers}
    </Plot>
  );
}
