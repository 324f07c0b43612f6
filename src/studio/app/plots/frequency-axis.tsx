import { logTicks } from '../../../figures/drawing/axes';
import type { Scales } from './axes';

export const FREQUENCY_AXIS_PX = 62;

const PIXELS_PER_LABEL = 36;

/** To the right of a plot whose upright axis is of log10 of period. */
export function FrequencyAxis({ scales: { y, width, height } }: { scales: Scales }) {
  const [longest, shortest] = y.domain() as [number, number];
  const ticks = logTicks([-longest, -shortest], Math.max(2, Math.floor(height / PIXELS_PER_LABEL)) + 1);
  return (
    <g transform={`translate(${width} 0)`}>
      {ticks.map(({ value, text }) => (
        <g key={value} transform={`translate(0 ${y(-value)})`}>
          <line x2={text ? 5 : 3} />
          <text x={8} dy="0.33em">
            {text}
          </text>
        </g>
      ))}
      <text className="axis-title" transform="rotate(90)" x={height / 2} y={12 - FREQUENCY_AXIS_PX} textAnchor="middle">
        Frequency (Hz)
      </text>
    </g>
  );
}
