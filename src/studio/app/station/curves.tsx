import { useMemo } from 'react';
import { ROW_OF } from '../../../mt/quality/flag';
import { hasTipper, isOffDiagonal, MODES, TIPPER, type Component, type Mode } from '../../../mt/survey/station';
import type { TemCurve } from '../../server/analysis/tem';
import type { Shift } from '../../shared/edits';
import { raised } from '../editing/shifting';
import { useEditor } from '../editing/use-editor';
import { useView, setView } from '../editing/view';
import { stepped, unlabelled, type Scales } from '../plots/axes';
import { itemAt } from '../plots/marks';
import type { Drag, Gestures } from '../plots/pointer';
import { periodAxis, phaseAxis, resistivityAxis, tipperAxis } from '../plots/sounding-axes';
import { useZoom } from '../plots/zoom';
import { AS_MEASURED, isInUse, Sounding, valueOf, type Quantity } from '../survey/curve-points';
import { CurvePlot, type Backdrop } from './curve-plot';
import { placeOf } from './symbols';

const ANY_PHASE = stepped([-190, 190], [90, 180], 'Phase (°)');

interface CurvesProps {
  sounding: Sounding;
  neighbours: readonly Sounding[];
  tem: TemCurve | undefined;
}

/** A station's plots. Their axes hold masked values too, so nothing moves when one is masked. */
export function Curves({ sounding, neighbours, tem }: CurvesProps) {
  const { review, axesDeg } = sounding;
  const { modes, draftShift } = useView();
  const zoom = useZoom('x');
  const shifting = useShiftGestures(sounding);
  const raw = useMemo(() => new Sounding(review, AS_MEASURED, axesDeg), [review, axesDeg]);
  const shown = draftShift ? sounding.withShift(draftShift) : sounding;

  const behind = neighbours.map((neighbour): Backdrop => ({ sounding: neighbour, kind: 'neighbour' }));
  const withRaw: Backdrop[] = shown.isCorrected ? [...behind, { sounding: raw, kind: 'raw' }] : behind;
  const diagonals = modes.flatMap((mode) => ROW_OF[mode].filter((component) => !isOffDiagonal(component)));
  function valuesOf(components: readonly Component[], quantity: Quantity): number[] {
    const points = [sounding, raw].flatMap((one) => components.flatMap((component) => one.pointsOf(component)));
    return points.map((point) => valueOf(point, quantity));
  }

  const ofNeighbours = neighbours.flatMap((one) => MODES.flatMap((mode) => one.pointsOf(mode))).filter(isInUse);
  const gates = tem?.gates ?? [];
  const besideLogs = [
    ...ofNeighbours.map((point) => valueOf(point, 'rho')),
    ...gates.map(({ resistivity }) => Math.log10(resistivity)),
  ];
  const periods = periodAxis([...review.station.frequencies, ...gates.map(({ frequency }) => frequency)]);
  const upper = { sounding: shown, zoom, x: unlabelled(periods) };
  const lowest = { sounding: shown, zoom, x: periods, isLowest: true };
  const showsTipper = hasTipper(review.station);
  return (
    <div className="curves">
      <div className="plot-column main-curves">
        <CurvePlot
          {...upper}
          label="Apparent resistivity"
          components={modes}
          quantity="rho"
          y={resistivityAxis([...valuesOf(MODES, 'rho'), ...besideLogs])}
          backdrops={withRaw}
          shifting={shifting}
          tem={tem}
        />
        <CurvePlot
          {...lowest}
          label="Phase"
          components={modes}
          quantity="phase"
          y={phaseAxis([...valuesOf(MODES, 'phase'), ...ofNeighbours.map((point) => valueOf(point, 'phase'))])}
          backdrops={behind}
        />
      </div>
      <div className={`plot-column ${showsTipper ? 'four-curves' : 'main-curves'}`}>
        <CurvePlot
          {...upper}
          label="Resistivity of the diagonals"
          components={diagonals}
          quantity="rho"
          y={resistivityAxis(valuesOf(diagonals, 'rho'), 'Diagonals (Ω·m)')}
        />
        <CurvePlot
          {...(showsTipper ? upper : lowest)}
          label="Phase of the diagonals"
          components={diagonals}
          quantity="phase"
          y={ANY_PHASE}
        />
        {showsTipper && (
          <>
            <CurvePlot
              {...upper}
              label="Real tipper"
              components={TIPPER}
              quantity="re"
              y={tipperAxis(valuesOf(TIPPER, 're'), 'Tipper, real')}
            />
            <CurvePlot
              {...lowest}
              label="Imaginary tipper"
              components={TIPPER}
              quantity="im"
              y={tipperAxis(valuesOf(TIPPER, 'im'), 'Tipper, imaginary')}
            />
          </>
        )}
      </div>
    </div>
  );
}

/** A drag moves the resistivity curve that is nearest to its start. Undefined while a shift would not show. */
function useShiftGestures(sounding: Sounding): Gestures | undefined {
  const editor = useEditor();
  const { modes, isCorrected } = useView();
  if (!isCorrected) return undefined;

  function shiftAfter({ from, to }: Drag, scales: Scales): Shift | null {
    const points = modes.flatMap((mode) => sounding.pointsOf(mode));
    const held = itemAt(points, (point) => placeOf(point, 'rho', scales), from, Infinity);
    const decades = scales.y.invert(to[1]) - scales.y.invert(from[1]);
    return held ? raised(sounding, held.component as Mode, decades) : null;
  }

  return {
    onDragging: (drag, scales) => setView({ draftShift: shiftAfter(drag, scales) }),
    onDragged(drag, scales) {
      const shift = shiftAfter(drag, scales);
      if (shift) editor.edit({ shifts: [{ station: sounding.review.station.name, shift }] });
    },
    onDragEnd: () => setView({ draftShift: null }),
  };
}
