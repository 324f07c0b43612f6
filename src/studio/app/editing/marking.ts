/** From points that the user has picked to a change of the mask table. */
import { COMPONENTS } from '../../../mt/survey/station';
import type { Change, MarkChange } from '../../shared/edits';
import { markKey, WHOLE_STATION, type Action } from '../../shared/marks';
import { isInUse, type CurvePoint } from '../survey/curve-points';
import type { Review, Value } from '../survey/review';
import { useEditor } from './use-editor';
import { useView, type MarkTool } from './view';

function valuesBehind(points: readonly CurvePoint[], isWholePeriod: boolean): Value[] {
  return points.flatMap(({ index, sources }) => {
    return (isWholePeriod ? COMPONENTS : sources).map((component) => ({ index, component }));
  });
}

/** To restore a value that QC masks is to overrule QC. Any other needs only to lose its mask. */
function actionOf(tool: MarkTool, review: Review, value: Value): Action | null {
  if (tool === 'mask') return 'mask';
  return tool === 'restore' && review.isMaskedByQc(value) ? 'keep' : null;
}

/** It leaves out the values that are so marked already. */
export function marksFor(review: Review, values: readonly Value[], tool: MarkTool | 'keep'): MarkChange[] {
  const { name, frequencies, values: measured } = review.station;
  const keysByAction = new Map<Action | null, Set<string>>();
  for (const value of values) {
    const key = markKey(frequencies[value.index]!, value.component);
    const action = tool === 'keep' ? tool : actionOf(tool, review, value);
    if (!measured[value.component][value.index] || (review.markOf(value) ?? null) === action) continue;
    keysByAction.set(action, (keysByAction.get(action) ?? new Set<string>()).add(key));
  }
  return [...keysByAction].map(([action, keys]) => ({ station: name, keys: [...keys], action }));
}

const isUnmasked = (point: CurvePoint): boolean => isInUse(point) || point.status === 'dropped';

/** With the mask tool, a click or a key on what is all masked brings it back. */
const toggling = (tool: MarkTool, points: readonly CurvePoint[]): MarkTool =>
  tool === 'mask' && !points.some(isUnmasked) ? 'restore' : tool;

/** A station that was masked value by value has no mask of its own to take off, so those go. */
export function toggleStation({ station: { name }, marks, isMaskedWhole }: Review): Change {
  if (!isMaskedWhole) return { marks: [{ station: name, keys: null, action: 'mask' }] };
  return { marks: [{ station: name, keys: marks[WHOLE_STATION] ? null : Object.keys(marks), action: null }] };
}

export interface Picked {
  review: Review;
  points: readonly CurvePoint[];
}

function markTool(): MarkTool {
  const { tool } = useView.getState();
  return tool === 'shift' ? 'mask' : tool;
}

/** Applies the chosen tool to some points, as one step that can be undone. */
export function useMarking() {
  const editor = useEditor();

  function mark(picked: readonly Picked[], tool = markTool()): void {
    const { isWholePeriod } = useView.getState();
    const marks = picked.flatMap(({ review, points }) => marksFor(review, valuesBehind(points, isWholePeriod), tool));
    if (marks.length > 0) editor.edit({ marks });
  }

  return { mark, toggle: (picked: Picked) => mark([picked], toggling(markTool(), picked.points)) };
}
