import { PenLine } from 'lucide-react';
import { bearingDeg } from '../../../mt/geometry/corridor';
import { distanceM } from '../../../mt/geometry/map-points';
import { Button } from '../controls/button';
import { NumberField } from '../controls/fields';
import { useEditor } from '../editing/use-editor';
import { useSelected, useSurvey } from '../survey/use-survey';
import { counted, numberText } from '../words';
import { setMapView, useMapView, useProfile } from './map-view';

export function ProfileControl() {
  const editor = useEditor();
  const { line, layout } = useSurvey();
  const { profile, setProfile } = useProfile();
  const isDrawing = useMapView(({ drawing }) => drawing === 'profile');
  const { name } = useSelected().station;

  /** For the keyboard. The other end is at first that of the survey. */
  function endHere(end: 'from' | 'to'): void {
    const whole = { from: layout.placed[0]!.station.name, to: layout.placed.at(-1)!.station.name };
    setProfile({ ...whole, ...profile, [end]: name });
  }

  return (
    <section>
      <h3>Profile</h3>
      {line ? (
        <p>
          {counted(line.stations.length, 'station')} along {numberText(distanceM(line.from, line.to) / 1000)} km,
          towards {Math.round(bearingDeg(line.from, line.to))}°
        </p>
      ) : (
        <p className="muted small">
          None: a run takes every station.{!layout.isProfile && ' A 2-D inversion needs a line.'}
        </p>
      )}
      <div className="row">
        <Button
          icon={PenLine}
          aria-pressed={isDrawing}
          onClick={() => setMapView({ drawing: isDrawing ? null : 'profile' })}
        >
          {isDrawing ? 'Drag on the map' : 'Draw'}
        </Button>
        {line && <Button onClick={() => setProfile(null)}>Remove</Button>}
      </div>
      <div className="row">
        <Button title={`Start the profile at ${name}`} onClick={() => endHere('from')}>
          Start here
        </Button>
        <Button title={`End the profile at ${name}`} onClick={() => endHere('to')}>
          End here
        </Button>
      </div>
      {profile && line && (
        <label className="row">
          Within
          <NumberField
            isPositive
            field={editor.field("the profile's width")}
            value={line.halfWidthM}
            onCommit={(corridorM, typed) => setProfile({ ...profile, corridorM: corridorM ?? undefined }, typed)}
          />
          m of the line
        </label>
      )}
    </section>
  );
}
