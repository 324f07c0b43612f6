import { Bot, StickyNote } from 'lucide-react';
import type { Timeline } from '../../../client/observe/timeline';
import { SendField } from '../controls/fields';
import { Warnings } from '../controls/states';
import { valueText } from '../words';
import { LiveModel } from './live-model';
import { Prompt } from './prompt';
import { Route } from './route';
import { RunActions, RunBar } from './run-bar';
import { ownSettings } from './run-names';
import { Steps } from './steps';
import { useSteering } from './use-steering';
import { Verdict } from './verdict';
import { WithRun } from './with-run';

function Settings({ settings }: Pick<Timeline, 'settings'>) {
  return (
    <p className="options small" role="group" aria-label="Settings">
      {ownSettings(settings)
        .filter(([key]) => key !== 'request')
        .map(([key, value]) => (
          <span key={key}>
            <span className="muted">{key}</span> {valueText(value)}
          </span>
        ))}
    </p>
  );
}

function Run({ run }: { run: Timeline }) {
  const steering = useSteering(run);
  return (
    <>
      <RunBar run={run}>
        <RunActions run={run} />
      </RunBar>
      {run.request !== null && <Route run={run} />}
      <div className="split">
        <div className="page stack grow" role="region" aria-label="What has happened" tabIndex={0}>
          {run.request !== null && <blockquote>{run.request}</blockquote>}
          {run.thought !== undefined && (
            <div className="notice thought" role="status" aria-label="What the model thinks">
              <Bot />
              <p>{run.thought || 'Deciding…'}</p>
            </div>
          )}
          {run.waiting.map((waiting) => (
            <Prompt key={`${waiting.child?.runId} ${waiting.step}`} run={run} waiting={waiting} />
          ))}
          <Verdict run={run} />
          {run.state !== 'failed' && run.ending && <p>{run.ending.summary}</p>}
          <Warnings warnings={run.ending?.warnings ?? []} />
          <Settings settings={run.settings} />
          <Steps run={run} />
          {run.notes.map((note, i) => (
            <p key={i} className="row">
              <StickyNote role="img" aria-label="Note" /> {note}
            </p>
          ))}
          {run.isOpen && (
            <SendField
              label="A note for the run"
              action="Leave the note"
              send={(text) => steering.mutateAsync({ action: 'note', text })}
            />
          )}
          {run.outputDir && <p className="muted small">Its files go to {run.outputDir}</p>}
        </div>
        <LiveModel run={run} />
      </div>
    </>
  );
}

export const RunsScreen = () => <WithRun>{(run) => <Run run={run} />}</WithRun>;
