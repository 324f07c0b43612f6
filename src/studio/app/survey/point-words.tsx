import { FLAG_NAMES } from '../../../figures/names';
import { FLAG_REASONS } from '../../../mt/quality/flag';
import { isTipper, type Component } from '../../../mt/survey/station';
import { numberText, sentenceCase } from '../words';
import { STATUSES, valueOf, type CurvePoint } from './curve-points';

export const COMPONENT_NAMES: Record<Component, string> = {
  xx: 'xx',
  xy: 'xy',
  yx: 'yx',
  yy: 'yy',
  tx: 'Tx',
  ty: 'Ty',
};

function valuesText(point: CurvePoint): string {
  const [re, im] = point.z;
  if (isTipper(point.component)) return `${re.toFixed(3)} ${im < 0 ? '−' : '+'} ${Math.abs(im).toFixed(3)}i`;
  return `${numberText(10 ** valueOf(point, 'rho'))} Ω·m, ${valueOf(point, 'phase').toFixed(1)}°`;
}

/** Values of one period, what became of them, and why. */
export function PointWords({ points }: { points: readonly CurvePoint[] }) {
  const flags = points.flatMap((point) => point.flags);
  const evidences = new Map(flags.map(({ reason, evidence }) => [`${reason} ${evidence}`, { reason, evidence }]));
  return (
    <div className="small">
      {points.map((point) => (
        <p key={point.component}>
          <b className={point.component}>{COMPONENT_NAMES[point.component]}</b> {valuesText(point)}
          {point.status !== 'kept' && <span className="muted"> · {STATUSES[point.status]}</span>}
          {point.whyDropped && <span className="muted">. {point.whyDropped}</span>}
        </p>
      ))}
      {[...evidences].map(([key, { reason, evidence }]) => (
        <p key={key} className="evidence">
          <b>{sentenceCase(FLAG_NAMES[reason])}.</b> {evidence || FLAG_REASONS[reason]}
        </p>
      ))}
    </div>
  );
}
