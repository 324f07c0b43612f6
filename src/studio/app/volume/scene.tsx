/** The 3-D view. It is loaded apart from the rest of the page, with its library. */
import { useCallback, useEffect, useMemo, useRef, useState } from 'react';
import type { Object3D } from 'three';
import { lengthText } from '../../../figures/drawing/axes';
import { significant } from '../../../mt/numerics/rounding';
import type { Route } from '../../../mt/views/cut';
import { PlanError } from '../../../plan/plan-error';
import { Problem } from '../controls/states';
import { useSize } from '../plots/plot';
import type { SectionLook } from '../results/section-plot';
import { cellColouring } from './cell-colours';
import { seenValues } from './isosurface';
import * as parts from './scene-parts';
import { Stage } from './stage';
import type { Volume } from './volume';

interface SceneProps extends Pick<SectionLook, 'scale' | 'isUnveiled'> {
  volume: Volume;
  depthM: number;
  line: Route | null;
  /** log10 of the isosurface's resistivity. */
  level: number;
  shows: Record<'slice' | 'section' | 'isosurface' | 'ground', boolean>;
}

const NO_WEBGL = new PlanError(
  'This browser cannot draw in 3-D.',
  'Turn on its graphics acceleration, or use the slice and the section.',
);

/** It is made again when `make` changes. */
function usePart(stage: Stage | null, make: () => Object3D | false | null): void {
  useEffect(() => {
    const part = stage && make();
    return part ? stage.show(part) : undefined;
  }, [stage, make]);
}

export default function Scene({ volume, scale, isUnveiled, depthM, line, level, shows }: SceneProps) {
  const area = useRef<HTMLDivElement>(null);
  const { width, height } = useSize(area);
  const [bounds] = useState(() => parts.boundsOf(volume));
  const [stage, setStage] = useState<Stage | null>(null);
  const [hasFailed, setHasFailed] = useState(false);

  const open = useCallback(
    (canvas: HTMLCanvasElement) => {
      try {
        const opened = new Stage(canvas, bounds);
        setStage(opened);
        return () => opened.close();
      } catch {
        setHasFailed(true);
        return undefined;
      }
    },
    [bounds],
  );
  useEffect(() => stage?.resize(Math.max(1, width), Math.max(1, height)), [stage, width, height]);

  const colourAt = useMemo(() => cellColouring(volume, scale, isUnveiled), [volume, scale, isUnveiled]);
  const values = useMemo(() => (isUnveiled ? volume.values : seenValues(volume)), [volume, isUnveiled]);
  const { slice, section, isosurface, ground } = shows;
  usePart(
    stage,
    useCallback(() => parts.frame(volume).add(parts.stations(volume), parts.boreholes(volume, scale)), [volume, scale]),
  );
  usePart(
    stage,
    useCallback(() => ground && parts.ground(volume), [ground, volume]),
  );
  usePart(
    stage,
    useCallback(() => slice && parts.slice(volume, depthM, colourAt), [slice, volume, depthM, colourAt]),
  );
  usePart(
    stage,
    useCallback(() => section && line && parts.section(volume, line, colourAt), [section, volume, line, colourAt]),
  );
  usePart(
    stage,
    useCallback(
      () => isosurface && parts.surfaceAt(volume, values, level, scale),
      [isosurface, volume, values, level, scale],
    ),
  );

  const { min, max } = parts.boundsOf(volume);
  const [eastward, northward, down] = [max.x - min.x, max.y - min.y, max.z - min.z].map((lengthM) =>
    lengthText(significant(lengthM, 2)),
  );
  return (
    <div ref={area} className="scene-area">
      {hasFailed ? (
        <Problem error={NO_WEBGL} />
      ) : (
        <canvas ref={open} role="application" aria-label="The model in 3-D" tabIndex={0} />
      )}
      <p className="muted small">
        The box is {eastward} by {northward}, and {down} deep. The arrow points north. Drag or press Shift and the
        arrows to turn it.
      </p>
    </div>
  );
}
