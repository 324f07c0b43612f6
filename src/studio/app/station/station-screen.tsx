import { ChartScatter } from 'lucide-react';
import { useMemo } from 'react';
import { neighbourSearch } from '../../../mt/geometry/map-points';
import { hasData } from '../../../mt/survey/station';
import { Check } from '../controls/choices';
import { Empty } from '../controls/states';
import { Toolbar } from '../editing/toolbar';
import { setView, useView } from '../editing/view';
import type { Review } from '../survey/review';
import { useGivenSounding, useSoundings } from '../survey/use-soundings';
import { useSelected, useSurvey } from '../survey/use-survey';
import { Curves } from './curves';
import { Inspector } from './inspector';
import { Legend } from './legend';
import { useStationKeys } from './use-station-keys';

const N_NEIGHBOURS = 2;

/** The nearest on the map. A station with no position has those beside it in the list. */
function useNeighbours(review: Review): Review[] {
  const { layout, reviews, byName } = useSurvey();
  const { placed } = layout;
  const nearest = useMemo(() => (placed.length > 0 ? neighbourSearch(placed) : null), [placed]);
  const place = placed.find(({ station }) => station === review.station);
  if (!nearest || !place) {
    const position = reviews.indexOf(review);
    return [position - 1, position + 1].flatMap((beside) => reviews[beside] ?? []);
  }
  const around = nearest(place, N_NEIGHBOURS + 1).map((index) => byName.get(placed[index]!.station.name)!);
  return around.filter((other) => other !== review).slice(0, N_NEIGHBOURS);
}

export function StationScreen() {
  const review = useSelected();
  const soundingOf = useSoundings();
  const showsNeighbours = useView((view) => view.showsNeighbours);
  const around = useNeighbours(review);
  const sounding = soundingOf(review);
  const neighbours = showsNeighbours ? around.map(soundingOf) : [];
  const given = useGivenSounding(review);
  const [, tem] = useSurvey().estimates?.tem.find(([name]) => name === review.station.name) ?? [];
  useStationKeys(sounding, given);
  return (
    <>
      <Toolbar canShift>
        <Check
          checked={showsNeighbours}
          onChange={(is) => setView({ showsNeighbours: is })}
          hint="The two nearest stations (N)"
        >
          Neighbours
        </Check>
      </Toolbar>
      <div className="split">
        {hasData(review.station) ? (
          <div className="column grow">
            <Curves sounding={sounding} neighbours={neighbours} tem={tem} />
            <Legend sounding={sounding} neighbours={neighbours} tem={tem} />
          </div>
        ) : (
          <Empty icon={ChartScatter} title="This station has no values in the plan's period range" />
        )}
        <Inspector sounding={sounding} given={given} />
      </div>
    </>
  );
}
