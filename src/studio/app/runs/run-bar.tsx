import { useQuery } from '@tanstack/react-query';
import { Ban, CornerLeftUp, ExternalLink, Layers, Pause, Play } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Timeline } from '../../../client/observe/timeline';
import { pointerTo } from '../../../plan/protocol/requests';
import { Button } from '../controls/button';
import { Dialog } from '../controls/dialog';
import { runsQuery } from '../queries';
import { go } from '../shell/place';
import { costText, elapsedText, timeText } from '../words';
import { ResumeButton } from './resume-button';
import { distinctionOf } from './run-names';
import { StateMark, STATES } from './state-mark';
import { useSteering } from './use-steering';

/** A pause holds back the next step, and stops none that is running. */
function stateText({ state, isPaused, steps }: Timeline): string {
  const running = steps.filter((step) => step.state === 'running').map(({ name }) => name);
  if (isPaused && state === 'waiting') return `${STATES.waiting.text}, and pauses after that step`;
  return isPaused && running.length > 0 ? `Pauses after ${running.join(', ')}` : STATES[state].text;
}

/** Which run this is, and how it stands. */
export function RunBar({ run, children }: { run: Timeline; children: ReactNode }) {
  const { name, state, startedAt, endedAt, parent, costEstimateUsd, outputDir } = run;
  const runs = useQuery(runsQuery).data ?? [];
  const listed = runs.find(({ runId }) => runId === run.runId);
  const took = endedAt && elapsedText((Date.parse(endedAt) - Date.parse(startedAt)) / 1000);
  return (
    <div className="toolbar">
      {parent && (
        <Button icon={CornerLeftUp} onClick={() => go(parent)}>
          Parent
        </Button>
      )}
      <StateMark state={state} />
      <h2 title={outputDir ?? undefined}>{name}</h2>
      {listed && <span>{distinctionOf(listed, runs)}</span>}
      <span role="status" aria-label="State of the run">
        {stateText(run)}
      </span>
      <span className="muted filling">
        {[timeText(startedAt), took, costText(costEstimateUsd)].filter(Boolean).join(' · ')}
      </span>
      {children}
    </div>
  );
}

function OpenRunActions({ run }: { run: Timeline }) {
  const steering = useSteering(run);
  const [isAsking, setIsAsking] = useState(false);

  function cancel(): void {
    setIsAsking(false);
    steering.mutate({ action: 'cancel' });
  }

  return (
    <>
      {run.isPaused ? (
        <Button icon={Play} onClick={() => steering.mutate({ action: 'continue' })}>
          Continue
        </Button>
      ) : (
        <Button
          icon={Pause}
          title="It pauses before its next step"
          onClick={() => steering.mutate({ action: 'pause' })}
        >
          Pause
        </Button>
      )}
      <Button kind="danger" icon={Ban} disabled={steering.isPending} onClick={() => setIsAsking(true)}>
        Cancel
      </Button>
      {isAsking && (
        <Dialog title="Cancel this run?" onClose={() => setIsAsking(false)}>
          <p>The steps that have finished are kept, and Resume goes on from them.</p>
          <div>
            <Button kind="danger" onClick={cancel}>
              Cancel the run
            </Button>
          </div>
        </Dialog>
      )}
    </>
  );
}

export function RunActions({ run }: { run: Timeline }) {
  return (
    <>
      {run.isOpen ? <OpenRunActions run={run} /> : <ResumeButton run={run} />}
      {run.webUi && (
        <a className="button" href={run.webUi} target="_blank" rel="noreferrer">
          <ExternalLink /> Web UI
        </a>
      )}
      <Button
        kind={run.isOpen ? undefined : 'primary'}
        icon={Layers}
        onClick={() => go({ screen: 'results', ...pointerTo(run) })}
      >
        Results
      </Button>
    </>
  );
}
