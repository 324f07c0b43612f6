import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Layers } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { RunFile, RunModel } from '../../../client/delivery/products';
import type { Timeline } from '../../../client/observe/timeline';
import { fileUrl } from '../api';
import { Segmented } from '../controls/choices';
import { Empty, Loaded } from '../controls/states';
import { filesQuery, modelsQuery } from '../queries';
import { liveModelsOf } from '../runs/live-model';
import { ResumeButton } from '../runs/resume-button';
import { RunBar } from '../runs/run-bar';
import { Verdict } from '../runs/verdict';
import { WithRun } from '../runs/with-run';
import { Figures, FileList } from './files';
import { ModelPane } from './model-pane';
import { PdfButton } from './pdf-button';

interface Made {
  run: Timeline;
  models: readonly RunModel[];
  files: readonly RunFile[];
}

/** Only those that have something to show. */
function panesOf({ run, models, files }: Made): Map<string, ReactNode> {
  const report = files.find(({ path }) => path.endsWith('.html'));
  const figures = files.filter(({ path, station }) => path.endsWith('.svg') && station === undefined);
  const panes = new Map<string, ReactNode>();
  if (models.length > 0) panes.set('Model', <ModelPane run={run} models={models} files={files} />);
  if (report) panes.set('Report', <iframe className="report" title="The report" src={fileUrl(run, report.path)} />);
  if (figures.length > 0) panes.set('Figures', <Figures run={run} files={figures} />);
  if (files.length > 0) panes.set('Files', <FileList run={run} files={files} />);
  return panes;
}

function Panes(made: Made) {
  const [chosen, setChosen] = useState('');
  const { run } = made;
  const panes = panesOf(made);
  const names = [...panes.keys()];
  const shown = panes.has(chosen) ? chosen : (names[0] ?? '');
  return (
    <>
      <RunBar run={run}>
        {(run.state === 'failed' || run.state === 'cancelled') && <ResumeButton run={run} />}
        {made.files.some(({ path }) => /(^|\/)report\.(html|md|pdf)$/.test(path)) && <PdfButton run={run} />}
        {names.length > 0 && (
          <Segmented
            label="Result"
            options={names.map((name) => ({ value: name, label: name }))}
            value={shown}
            onChange={setChosen}
          />
        )}
      </RunBar>
      <Verdict run={run} isBrief />
      {panes.get(shown) ?? <Empty icon={Layers} title={run.isOpen ? 'No step has finished yet' : 'No step finished'} />}
    </>
  );
}

function Results({ run }: { run: Timeline }) {
  const modelsMade = useQuery({ ...modelsQuery(run), placeholderData: keepPreviousData });
  const filesMade = useQuery({ ...filesQuery(run), placeholderData: keepPreviousData });
  const waiting = 'Reading the results…';
  return (
    <Loaded query={modelsMade} waiting={waiting}>
      {(models) => (
        <Loaded query={filesMade} waiting={waiting}>
          {(files) => <Panes run={run} models={[...liveModelsOf(run), ...models]} files={files} />}
        </Loaded>
      )}
    </Loaded>
  );
}

export const ResultsScreen = () => <WithRun>{(run) => <Results run={run} />}</WithRun>;
