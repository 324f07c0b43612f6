import { spanOf } from '../../../figures/drawing/axes';
import type { Point } from '../../../figures/figure-data';
import type { Iteration } from '../../../mt/model/inversion';
import { linear, stepped, type Scales } from '../plots/axes';
import { itemAt, Line, Marker } from '../plots/marks';
import { Plot } from '../plots/plot';

const MIN_ITERATIONS_SHOWN = 5;

const placeOf = ({ iteration, rms }: Iteration, { x, y }: Scales): Point => [x(iteration), y(rms)];

export function Convergence({ history }: { history: readonly Iteration[] }) {
  const x = stepped(
    spanOf([0, MIN_ITERATIONS_SHOWN, ...history.map(({ iteration }) => iteration)], 1, 0.03),
    [1, 2, 5, 10, 50],
    'Iteration',
  );
  const [, highest] = spanOf([0, 1, ...history.map(({ rms }) => rms)], 1);

  function tip(at: Point, scales: Scales) {
    const found = itemAt(history, (one) => placeOf(one, scales), at);
    return found && `Iteration ${found.iteration}: RMS ${found.rms.toFixed(3)}`;
  }

  return (
    <Plot label="Misfit by iteration" x={x} y={linear([0, highest], 'RMS misfit')} tip={tip}>
      {(scales) => (
        <g className="xy">
          <Line className="predicted" points={history.map((one) => placeOf(one, scales))} />
          {history.map((one) => (
            <Marker key={one.iteration} at={placeOf(one, scales)} shape="circle" />
          ))}
        </g>
      )}
    </Plot>
  );
}
