import type { ReactNode } from 'react';
import type { TemCurve } from '../../server/analysis/tem';
import { Marker, markerPath } from '../plots/marks';
import { STATUSES, type Sounding } from '../survey/curve-points';

function Entry({ text, className, children }: { text: string; className: string; children: ReactNode }) {
  return (
    <span>
      <svg className={`swatch large value ${className}`} viewBox="-8 -8 16 16" aria-hidden>
        {children}
      </svg>
      {text}
    </span>
  );
}

export function Legend({
  sounding,
  neighbours,
  tem,
}: {
  sounding: Sounding;
  neighbours: readonly Sounding[];
  tem: TemCurve | undefined;
}) {
  const dot = <Marker at={[0, 0]} shape="circle" />;
  return (
    <div className="legend">
      <Entry text={STATUSES.flagged} className="flagged">
        {dot}
      </Entry>
      <Entry text={STATUSES.masked} className="masked">
        <Marker at={[0, 0]} shape="cross" />
      </Entry>
      {(['suspect', 'overruled'] as const).map((status) => (
        <Entry key={status} text={STATUSES[status]} className={status}>
          <path className="ring" d={markerPath([0, 0], 'halo')} />
          {dot}
        </Entry>
      ))}
      {sounding.isCorrected && (
        <Entry text={STATUSES.dropped} className="dropped">
          <Marker at={[0, 0]} shape="plus" />
        </Entry>
      )}
      {tem && (
        <Entry text={`TEM ${tem.sounding}${tem.verdict === 'used' ? '' : ', which a run will not use'}`} className="">
          <Marker at={[0, 0]} shape="up" className="tem" />
        </Entry>
      )}
      {sounding.isCorrected && (
        <Entry text="Raw" className="">
          <path className="line raw" d="M-8 0H8" />
        </Entry>
      )}
      {neighbours.length > 0 && (
        <Entry text={neighbours.map(({ review }) => review.station.name).join(', ')} className="">
          <path className="line neighbour" d="M-8 0H8" />
        </Entry>
      )}
    </div>
  );
}
