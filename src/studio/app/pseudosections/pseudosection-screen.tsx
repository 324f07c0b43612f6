import { Grid3x3 } from 'lucide-react';
import { useMemo, useState } from 'react';
import { periodAxisDown } from '../../../figures/drawing/axes';
import { ROW_OF } from '../../../mt/quality/flag';
import { measuredFrequencies } from '../../../mt/survey/frequencies';
import { hasTipper, isTipper, type Component, type Mode } from '../../../mt/survey/station';
import { Select } from '../controls/choices';
import { Empty } from '../controls/states';
import { Toolbar } from '../editing/toolbar';
import { useEditorState } from '../editing/use-editor';
import { useView } from '../editing/view';
import { columns, logarithmic, unlabelled } from '../plots/axes';
import { ColourBar, ColourKey } from '../plots/colour-bar';
import { useZoom } from '../plots/zoom';
import { STATUSES, type Status } from '../survey/curve-points';
import { useSoundings } from '../survey/use-soundings';
import { useSurvey } from '../survey/use-survey';
import { CONTENTS, NOT_IN_USE, panelRows, STATUS_COLOURS, type Contents, type PanelRow } from './panels';
import { Pseudosection } from './pseudosection';

const isShown = (component: Component, modes: readonly Mode[]): boolean =>
  isTipper(component) || modes.some((mode) => (ROW_OF[mode] as readonly Component[]).includes(component));

function Keys({ rows }: { rows: readonly PanelRow[] }) {
  const scales = rows.flatMap(({ scale }) => scale ?? []);
  if (scales.length === 0) {
    return (Object.keys(STATUSES) as Status[]).map((status) => (
      <ColourKey key={status} colour={STATUS_COLOURS[status]} name={STATUSES[status]} />
    ));
  }
  return (
    <>
      {scales.map((scale) => (
        <ColourBar key={scale.title} scale={scale} />
      ))}
      <ColourKey colour={NOT_IN_USE} name="Not in use" />
    </>
  );
}

export function PseudosectionScreen() {
  const { taken, takenNames, line, layout } = useSurvey();
  const stations = useEditorState(({ survey }) => survey.stations);
  const modes = useView((view) => view.modes);
  const soundingOf = useSoundings();
  const zoom = useZoom('x');
  const [contents, setContents] = useState<Contents>('modes');

  const rows = useMemo(() => panelRows(contents, stations), [contents, stations]);
  const soundings = useMemo(() => taken.map(soundingOf), [taken, soundingOf]);
  const x = useMemo(() => columns(takenNames), [takenNames]);
  const upperX = useMemo(() => unlabelled(x), [x]);
  const hasTippers = useMemo(() => stations.some(hasTipper), [stations]);
  const y = useMemo(
    () => logarithmic(periodAxisDown(stations.flatMap(measuredFrequencies)).span, 'Period (s)'),
    [stations],
  );
  const offered = CONTENTS.filter(({ value }) => value !== 'tipper' || hasTippers);
  return (
    <>
      <Toolbar canShift={false}>
        <Select label="Pseudosections of" options={offered} value={contents} onChange={setContents} />
      </Toolbar>
      {modes.length === 0 && contents !== 'tipper' ? (
        <Empty icon={Grid3x3} title="Both modes are hidden" />
      ) : (
        <div className="pseudosections">
          {rows.map(({ panels }, row) => (
            <div key={row} className="split">
              {panels
                .filter(({ component }) => isShown(component, modes))
                .map((panel) => (
                  <Pseudosection
                    key={panel.title}
                    panel={panel}
                    soundings={soundings}
                    x={row === 0 ? upperX : x}
                    y={y}
                    zoom={zoom}
                    isLowest={row > 0}
                  />
                ))}
            </div>
          ))}
        </div>
      )}
      <div className="legend">
        <Keys rows={rows} />
        {!line && !layout.isProfile && layout.placed.length > 2 && (
          <span>The stations are not on one line. Draw a profile on the map.</span>
        )}
      </div>
    </>
  );
}
