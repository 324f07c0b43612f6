import { scaleLinear } from 'd3-scale';
import { zoomIdentity } from 'd3-zoom';
import { Shrink } from 'lucide-react';
import { useLayoutEffect, useMemo, useRef, useState, type ReactNode, type RefObject } from 'react';
import type { Point, Span } from '../../../figures/figure-data';
import { IconButton } from '../controls/button';
import type { PlotAxis, Scales } from './axes';
import { Frame, type Margins } from './frame';
import { boxOf, usePointer, type Drag, type Gestures } from './pointer';
import { stretched, useZoomGestures, type Zoom } from './zoom';

export type Paint = (canvas: CanvasRenderingContext2D, scales: Scales) => void;

interface PlotProps extends Gestures {
  /** For those who cannot see it. */
  label: string;
  /** It stands in the top margin. */
  title?: string;
  x: PlotAxis;
  y: PlotAxis;
  margins?: Partial<Margins>;
  /** A unit is as long on one axis as on the other. */
  isTrueScale?: boolean;
  zoom?: Zoom;
  /** For more cells than SVG could draw in time. It is called again when it changes. */
  paint?: Paint;
  /** What shows while the pointer is dragged. */
  dragShape?: 'box' | 'line';
  cursor?: string;
  tip?: (at: Point, scales: Scales) => ReactNode;
  /** In place of that, while the pointer is dragged. */
  dragTip?: (drag: Drag, scales: Scales) => ReactNode;
  /** SVG within the frame. */
  children?: (scales: Scales) => ReactNode;
  /** SVG that may reach into the margins. */
  around?: (scales: Scales) => ReactNode;
}

const MARGINS: Margins = { left: 56, top: 8, right: 12, bottom: 38 };

function widened([low, high]: Span, length: number): Span {
  const middle = (low + high) / 2;
  return [middle - length / 2, middle + length / 2];
}

function atTrueScale(x: Span, y: Span, width: number, height: number): [Span, Span] {
  const perPixel = Math.max((x[1] - x[0]) / width, (y[1] - y[0]) / height);
  return [widened(x, perPixel * width), widened(y, perPixel * height)];
}

function useScales({ x, y, isTrueScale, zoom }: PlotProps, width: number, height: number): Scales {
  const [[left, right], [bottom, top]] = isTrueScale ? atTrueScale(x.span, y.span, width, height) : [x.span, y.span];
  const { axes, transform = zoomIdentity } = zoom ?? {};
  return useMemo(() => {
    const across = scaleLinear([left, right], [0, width]);
    const up = scaleLinear([bottom, top], [height, 0]);
    const inPixels = stretched(transform, width, height);
    return { x: inPixels.rescaleX(across), y: axes === 'xy' ? inPixels.rescaleY(up) : up, width, height };
  }, [left, right, bottom, top, width, height, axes, transform]);
}

function Canvas({ paint, scales }: { paint: Paint; scales: Scales }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    const element = canvas.current!;
    element.width = scales.width * devicePixelRatio;
    element.height = scales.height * devicePixelRatio;
    const context = element.getContext('2d')!;
    context.scale(devicePixelRatio, devicePixelRatio);
    paint(context, scales);
  }, [paint, scales]);
  return <canvas ref={canvas} />;
}

/** It fills the room that it is given. */
export function Plot(props: PlotProps) {
  const { label, title, x, y, zoom, paint, dragShape, cursor, tip, dragTip, children, around } = props;
  const margins = { ...MARGINS, ...props.margins };
  const { left, top } = margins;
  const area = useRef<HTMLDivElement>(null);
  const { width, height } = useSize(area);
  const scales = useScales(props, Math.max(1, width), Math.max(1, height));
  const { hover, drag, handlers } = usePointer(props, scales);
  useZoomGestures(area, zoom, Boolean(props.onDragged));

  const isMeasured = width > 0 && height > 0;
  const tipContent = hover && (drag ? dragTip?.(drag, scales) : tip?.(hover, scales));
  const corner = tipContent && area.current?.getBoundingClientRect();
  return (
    <div className="plot">
      {isMeasured && <Frame x={x} y={y} scales={scales} left={left} top={top} hasGrid={!paint} />}
      {title && (
        <span className="plot-title cut" style={{ left, right: margins.right }}>
          {title}
        </span>
      )}
      <div ref={area} className="plot-area" role="img" aria-label={label} style={{ ...margins, cursor }} {...handlers}>
        {isMeasured && paint && <Canvas paint={paint} scales={scales} />}
        <svg>
          {isMeasured && children?.(scales)}
          {drag && dragShape === 'box' && <rect className="dragged" {...boxOf(drag)} />}
          {drag && dragShape === 'line' && <path className="dragged" d={`M${drag.from.join()}L${drag.to.join()}`} />}
        </svg>
      </div>
      {isMeasured && around && (
        <svg className="plot-frame" aria-hidden>
          <g transform={`translate(${left} ${top})`}>{around(scales)}</g>
        </svg>
      )}
      {zoom && zoom.transform.k > 1 && (
        <div className="plot-button" style={{ top: top + 4, right: margins.right + 4 }}>
          <IconButton icon={Shrink} label="Show all" onClick={() => zoom.setTransform(zoomIdentity)} />
        </div>
      )}
      {corner && <Tip at={[corner.left + hover[0], corner.top + hover[1]]}>{tipContent}</Tip>}
    </div>
  );
}

const GAP_PX = 14;

/** It stands beside a place in the window, on the side that has more room. */
function Tip({ at: [x, y], children }: { at: Point; children: ReactNode }) {
  const across = x < 0.65 * innerWidth ? { left: x + GAP_PX } : { right: innerWidth - x + GAP_PX };
  const up = y < 0.65 * innerHeight ? { top: y + GAP_PX } : { bottom: innerHeight - y + GAP_PX };
  return (
    <div className="tip" role="tooltip" style={{ ...across, ...up }}>
      {children}
    </div>
  );
}

export function useSize(element: RefObject<HTMLElement | null>): { width: number; height: number } {
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const measured = element.current!;
    const measure = () => {
      const { clientWidth: width, clientHeight: height } = measured;
      setSize((before) => (before.width === width && before.height === height ? before : { width, height }));
    };
    const observer = new ResizeObserver(measure);
    observer.observe(measured);
    measure();
    return () => observer.disconnect();
  }, [element]);
  return size;
}
