import { useQuery } from '@tanstack/react-query';
import { Activity } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ListedRun } from '../../../client/observe/runs';
import type { Timeline } from '../../../client/observe/timeline';
import { pointerTo, type RunPointer } from '../../../plan/protocol/requests';
import { Button } from '../controls/button';
import { Empty, Loaded } from '../controls/states';
import { runsQuery, timelineQuery } from '../queries';
import { addressOf, go, useRunInView } from '../shell/place';
import { pathEnd, timeText } from '../words';
import { distinctionOf } from './run-names';
import { StateMark } from './state-mark';

type Show = (run: Timeline) => ReactNode;

function RunList({ runs, current }: { runs: readonly ListedRun[]; current: RunPointer }) {
  return (
    <nav className="side-list run-list" aria-label="Runs">
      {runs.map((run) => (
        <a
          key={run.runId}
          href={addressOf(pointerTo(run))}
          aria-current={run.runId === current.runId}
          title={run.outputDir ?? run.workflowId}
        >
          <span className="row">
            <StateMark state={run.state} />
            <b className="grow cut">{run.name}</b>
            <span className="muted small">{timeText(run.startedAt)}</span>
          </span>
          <span className="small">{distinctionOf(run, runs)}</span>
          <span className="muted small cut">{run.outputDir ? pathEnd(run.outputDir) : run.workflowId}</span>
        </a>
      ))}
    </nav>
  );
}

function Chosen({ run, show }: { run: RunPointer; show: Show }) {
  return (
    <Loaded query={useQuery(timelineQuery(run))} waiting="Reading the run…">
      {show}
    </Loaded>
  );
}

/** Every run of the server, beside something of the chosen one. That is the newest, until another is chosen. */
export function WithRun({ children }: { children: Show }) {
  const inView = useRunInView();
  return (
    <Loaded query={useQuery(runsQuery)} waiting="Connecting to Temporal…">
      {(runs) => {
        const run = inView ?? runs[0];
        if (!run) {
          return (
            <Empty icon={Activity} title="No runs yet">
              <p>Those that you start here, on the command line or from Temporal will all show.</p>
              <Button kind="primary" onClick={() => go({ screen: 'plan' })}>
                Plan one
              </Button>
            </Empty>
          );
        }
        return (
          <>
            <RunList runs={runs} current={run} />
            <div className="column grow">
              <Chosen key={run.runId} run={run} show={children} />
            </div>
          </>
        );
      }}
    </Loaded>
  );
}
