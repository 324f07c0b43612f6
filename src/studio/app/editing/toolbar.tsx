import { Eraser, MoveVertical, RotateCcw, Sparkles } from 'lucide-react';
import type { ReactNode } from 'react';
import { MODES } from '../../../mt/survey/station';
import { Check, Segmented, withItem, type Option } from '../controls/choices';
import { useKeys } from '../shell/keys';
import { useRemovesDistortion, useStrikeDeg } from '../survey/use-soundings';
import { useEditor } from './use-editor';
import { setView, useView, type View } from './view';

/** In the order of their keys. */
const TOOLS: Option<View['tool']>[] = [
  { value: 'mask', label: 'Mask', icon: Eraser, hint: 'Click a value, or drag a box (M)' },
  { value: 'restore', label: 'Restore', icon: RotateCcw, hint: 'Use values again, even those that QC masks (R)' },
  { value: 'reset', label: 'Leave to QC', icon: Sparkles, hint: 'Take your edits off values (Q)' },
  { value: 'shift', label: 'Shift', icon: MoveVertical, hint: 'Drag a resistivity curve up or down (S)' },
];

/** A shift can be set only where its effect shows. */
const chooseTool = (tool: View['tool']) => setView(tool === 'shift' ? { tool, isCorrected: true } : { tool });

/** What the pointer does, and how the data are shown. */
export function Toolbar({ canShift, children }: { canShift: boolean; children?: ReactNode }) {
  const editor = useEditor();
  const { tool, modes, isWholePeriod, isTurned, isCorrected } = useView();
  const strikeDeg = useStrikeDeg();
  const mustTurn = useRemovesDistortion() && isCorrected;
  const tools = TOOLS.filter(({ value }) => canShift || value !== 'shift');
  const turn = (is: boolean) => setView({ isTurned: is, isCorrected: isCorrected && (is || !mustTurn) });
  useKeys({
    tool: (which) => chooseTool(tools[which]?.value ?? tool),
    axes: () => turn(!(isTurned || mustTurn)),
    corrected: () => setView({ isCorrected: !isCorrected }),
    turn(which) {
      editor.edit({ settings: { strike: Math.round(strikeDeg) + (which === 0 ? -1 : 1) } });
      setView({ isTurned: true, draftStrikeDeg: null });
    },
  });
  return (
    <div className="toolbar">
      <Segmented
        label="Tool"
        options={tools}
        value={tool === 'shift' && !canShift ? 'mask' : tool}
        onChange={chooseTool}
      />
      <Check
        checked={isWholePeriod}
        onChange={(is) => setView({ isWholePeriod: is })}
        hint="An edit takes every component at its periods"
      >
        All components
      </Check>
      <span className="divider" />
      {MODES.map((mode) => (
        <Check
          key={mode}
          checked={modes.includes(mode)}
          onChange={(is) => setView({ modes: withItem(modes, mode, is) })}
          hint="What is hidden is not edited"
        >
          <b className={mode}>{mode}</b>
        </Check>
      ))}
      <Check checked={isTurned || mustTurn} onChange={turn} hint="Turn x onto the strike (T)">
        Strike axes ({Math.round(strikeDeg)}°)
      </Check>
      <Check checked={isCorrected} onChange={(is) => setView({ isCorrected: is })} hint="As the plan corrects them (C)">
        Corrected
      </Check>
      {children}
    </div>
  );
}
