import { useMemo } from 'react';
import type { ContinuousScale } from '../../../figures/drawing/colours';
import type { Point, Span } from '../../../figures/figure-data';
import { carriedAcross, heightAt } from '../../../figures/sections/ground';
import type { SectionView } from '../../server/runs/model-view';
import { distance, type Scales } from '../plots/axes';
import { errorBarPath, itemAt, Line, Marker } from '../plots/marks';
import { Plot } from '../plots/plot';
import type { Zoom } from '../plots/zoom';
import { numberText } from '../words';
import { cellValueAt, flipped, paintSection } from './section-paint';

export interface SectionLook {
  title: string;
  scale: ContinuousScale;
  /** The default is as in the section's figure. */
  isSmooth?: boolean;
  /** Below the highest ground. The default is as in the section's figure. */
  maxDepthM?: number | null;
  /** All is shown as clearly as what the data see. */
  isUnveiled?: boolean;
  zoom?: Zoom;
  station?: string;
  onStation?: (name: string) => void;
}

const MARK_LIFT_PX = 5;
const SKY_SHARE = 0.04;

const highestGroundM = ({ ground }: SectionView): number => Math.min(...ground.map(([, zM]) => zM));

/** How far below its highest ground a section's figure goes. */
export const usualDepthM = (section: SectionView): number => section.depthsM[1] - highestGroundM(section);

function verticalAxis(section: SectionView, maxDepthM: number | null | undefined) {
  const { topElevationM } = section;
  const highestM = highestGroundM(section);
  const [topM, bottomM]: Span = maxDepthM ? [highestM - SKY_SHARE * maxDepthM, highestM + maxDepthM] : section.depthsM;
  return distance([flipped(section, bottomM), flipped(section, topM)], topElevationM === null ? 'Depth' : 'Elevation');
}

function exaggerationText({ x, y }: Scales): string {
  const factor = Math.abs((y(1) - y(0)) / (x(1) - x(0)));
  return `V.E. ${numberText(factor, 2)}×`;
}

/** Below the depth of investigation. */
function Veil({ section, scales: { x, y, height } }: { section: SectionView; scales: Scales }) {
  if (section.seenTo.length === 0) return null;
  const line = carriedAcross(section.seenTo, section.distancesM).map(([yM, zM]): Point => [
    x(yM),
    y(flipped(section, zM)),
  ]);
  const bottom = Math.max(height, ...line.map(([, down]) => down));
  return (
    <>
      <polygon className="veil" points={[...line, [line.at(-1)![0], bottom], [line[0]![0], bottom]].join(' ')} />
      <Line className="seen-to" points={line} />
    </>
  );
}

/** A picked horizon, with each station's range. */
function Horizon({ section, scales: { x, y } }: { section: SectionView; scales: Scales }) {
  const { runs = [], atStations = [] } = section.picked ?? {};
  const down = (yM: number, depthM: number) => y(flipped(section, heightAt(section.ground, yM) + depthM));
  return (
    <g className="horizon">
      {runs.map((run, i) => (
        <Line key={i} className="predicted" points={run.map(({ yM, p50 }) => [x(yM), down(yM, p50)])} />
      ))}
      <path
        className="error-bar"
        d={atStations.map(({ yM, p05, p95 }) => errorBarPath(x(yM), down(yM, p05), down(yM, p95))).join('')}
      />
    </g>
  );
}

export function SectionPlot({
  title,
  section,
  scale,
  isSmooth = section.isSmooth,
  maxDepthM,
  isUnveiled,
  zoom,
  station,
  onStation,
}: SectionLook & { section: SectionView }) {
  const { stations, ground, seenTo, headings, distancesM } = section;
  const paint = useMemo(() => paintSection(section, scale, isSmooth), [section, scale, isSmooth]);
  const isResistivity = scale.kind === 'resistivity';
  const markOf = (yM: number, { x, y }: Scales): Point => [
    x(yM),
    y(flipped(section, heightAt(ground, yM))) - MARK_LIFT_PX,
  ];
  const stationAbove = ([across]: Point, { x }: Scales) =>
    itemAt(stations, ({ yM }) => [x(yM), 0], [across, 0], Infinity);

  function tip(at: Point, scales: Scales) {
    const yM = scales.x.invert(at[0]);
    const level = scales.y.invert(at[1]);
    const zM = flipped(section, level);
    const value = cellValueAt(section, yM, zM);
    const nearest = stationAbove(at, scales)?.name;
    if (value === null) return nearest;
    return (
      <>
        <b>
          {isResistivity
            ? `${numberText(10 ** value)} Ω·m`
            : `${value.toFixed(3)} decades, a factor of ${(10 ** value).toFixed(2)}`}
        </b>
        <p>
          {Math.max(0, Math.round(zM - heightAt(ground, yM)))} m deep
          {section.topElevationM !== null && `, elevation ${Math.round(level)} m`}
        </p>
        <p>
          {Math.round(yM)} m along{nearest && `, near ${nearest}`}
        </p>
        {!isUnveiled && seenTo.length > 0 && zM > heightAt(seenTo, yM) && (
          <p className="muted">Below the depth of investigation</p>
        )}
      </>
    );
  }

  function pick(at: Point, scales: Scales): void {
    const nearest = stationAbove(at, scales);
    if (nearest) onStation?.(nearest.name);
  }

  return (
    <Plot
      label={`Section: ${title}`}
      title={title}
      x={distance(distancesM, headings.length > 0 ? `Distance, ${headings.join(' to ')}` : 'Distance')}
      y={verticalAxis(section, maxDepthM)}
      margins={{ top: 22, right: 20 }}
      paint={paint}
      zoom={zoom}
      cursor="crosshair"
      onClick={pick}
      tip={tip}
      around={(scales) => (
        <text x={scales.width} y={scales.height + 33} textAnchor="end">
          {exaggerationText(scales)}
        </text>
      )}
    >
      {(scales) => (
        <>
          {isResistivity && !isUnveiled && <Veil section={section} scales={scales} />}
          {section.picked && <Horizon section={section} scales={scales} />}
          {stations.map(({ name, yM }) => (
            <Marker
              key={name}
              className={name === station ? 'chosen-station' : ''}
              at={markOf(yM, scales)}
              shape="down"
            />
          ))}
        </>
      )}
    </Plot>
  );
}
