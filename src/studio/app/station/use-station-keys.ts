import { COMPONENTS, DIAGONALS, MODES, TIPPER, type Component } from '../../../mt/survey/station';
import { useMarking } from '../editing/marking';
import { raised } from '../editing/shifting';
import { useEditor } from '../editing/use-editor';
import { setView, useView } from '../editing/view';
import { useKeys } from '../shell/keys';
import type { Sounding } from '../survey/curve-points';
import { indicesUnder, movedCursor } from './cursor';

/** About 5 %. */
const SHIFT_STEP_DECADES = 0.02;

/** `given` is the station as its solver is given it. */
export function useStationKeys(sounding: Sounding, given: Sounding): void {
  const editor = useEditor();
  const marking = useMarking();
  const { cursor, showsNeighbours } = useView();
  const { review } = sounding;
  const { station } = review;

  function move(which: number, isExtended: boolean): void {
    setView({ cursor: movedCursor(cursor, station, which === 0 ? -1 : 1, isExtended) });
  }

  function toggle(components: readonly Component[]): void {
    const indices = indicesUnder(cursor, station);
    const points = components.flatMap((component) => sounding.pointsOf(component));
    marking.toggle({ review, points: points.filter(({ index }) => indices.includes(index)) });
  }

  function raise(which: number, decades: number): void {
    editor.edit({
      shifts: [{ station: station.name, shift: raised(given, MODES[which]!, decades) }],
    });
    setView({ isCorrected: true });
  }

  useKeys({
    move: (which) => move(which, false),
    extend: (which) => move(which, true),
    deselect: () => setView({ cursor: null }),
    toggle: (which) => toggle([MODES[which]!]),
    toggleOthers: (which) => toggle(which === 0 ? DIAGONALS : TIPPER),
    toggleAll: () => toggle(COMPONENTS),
    raise: (which) => raise(which, SHIFT_STEP_DECADES),
    lower: (which) => raise(which, -SHIFT_STEP_DECADES),
    neighbours: () => setView({ showsNeighbours: !showsNeighbours }),
  });
}
