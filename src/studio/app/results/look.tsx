/** How sections are drawn. It stays from one run to the next, so that they can be compared. */
import { PALETTES, type Palette } from '../../../figures/drawing/colours';
import type { Span } from '../../../figures/figure-data';
import { significant } from '../../../mt/numerics/rounding';
import { PlanError } from '../../../plan/plan-error';
import { Check, Select } from '../controls/choices';
import { NumberField } from '../controls/fields';
import { createRemembered } from '../memory';

/** Null is as the model's own figure has it. */
interface Look {
  /** Of log10 of resistivity. */
  span: Span | null;
  palette: Palette;
  maxDepthM: number | null;
  showsCells: boolean;
}

export const useLook = createRemembered<Look>('look', {
  span: null,
  palette: 'red-blue',
  maxDepthM: null,
  showsCells: false,
});

const setLook = useLook.setState;

const PALETTE_OPTIONS = PALETTES.map((name) => ({ value: name, label: name }));

/** `span` is the one in view. */
export function LookControls({ span }: { span: Span }) {
  const { palette, maxDepthM, showsCells } = useLook();

  function setEnd(end: 0 | 1, resistivity: number | null): void {
    if (resistivity === null) return setLook({ span: null });
    const [low, high] = span.with(end, Math.log10(resistivity)) as [number, number];
    if (low < high) return setLook({ span: [low, high] });
    throw new PlanError('The colours must run from a lower resistivity to a higher.', 'Change the other end first.');
  }

  return (
    <>
      <span className="row" title="Empty a field for the model's own range">
        <NumberField
          isPositive
          field={{ name: 'the lowest resistivity' }}
          aria-label="Lowest resistivity"
          value={significant(10 ** span[0], 3)}
          onCommit={(low) => setEnd(0, low)}
        />
        to
        <NumberField
          isPositive
          field={{ name: 'the highest resistivity' }}
          aria-label="Highest resistivity"
          value={significant(10 ** span[1], 3)}
          onCommit={(high) => setEnd(1, high)}
        />
        Ω·m
      </span>
      <Select
        label="Colours"
        options={PALETTE_OPTIONS}
        value={palette}
        onChange={(chosen) => setLook({ palette: chosen })}
      />
      <label className="row">
        Depth
        <NumberField
          isPositive
          field={{ name: 'the depth' }}
          placeholder="auto"
          value={maxDepthM}
          onCommit={(depthM) => setLook({ maxDepthM: depthM })}
        />
        m
      </label>
      <Check checked={showsCells} onChange={(is) => setLook({ showsCells: is })}>
        Cells
      </Check>
    </>
  );
}
