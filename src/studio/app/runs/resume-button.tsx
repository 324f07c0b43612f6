import { useMutation, useQuery } from '@tanstack/react-query';
import { RotateCw } from 'lucide-react';
import { useState } from 'react';
import type { Timeline } from '../../../client/observe/timeline';
import { pointerTo } from '../../../plan/protocol/requests';
import { api, bodyOf } from '../api';
import { Button } from '../controls/button';
import { Dialog } from '../controls/dialog';
import { refreshRuns, runsQuery } from '../queries';
import { showRun } from '../shell/place';
import { timeText } from '../words';
import { fullNameOf } from './run-names';

/** Runs that share a folder share their id, so a later one with that id has the folder now. */
export function ResumeButton({ run }: { run: Timeline }) {
  const [isAsking, setIsAsking] = useState(false);
  const runs = useQuery(runsQuery).data ?? [];
  const whole = run.parent ?? run;
  const latest = runs.find(({ workflowId }) => workflowId === whole.workflowId);
  const newer = latest?.runId === whole.runId ? undefined : latest;
  const resuming = useMutation({
    mutationFn: () => bodyOf(api.runs.resume.$post({ json: pointerTo(run) })),
    onMutate: () => setIsAsking(false),
    onSuccess: showRun,
    onSettled: refreshRuns,
  });
  return (
    <>
      <Button
        icon={RotateCw}
        title="Run it again with its own settings and today's masks and shifts, reusing what has not changed"
        disabled={resuming.isPending}
        onClick={() => (newer ? setIsAsking(true) : resuming.mutate())}
      >
        Resume
      </Button>
      {isAsking && newer && (
        <Dialog title="Replace newer results?" onClose={() => setIsAsking(false)}>
          <p>
            {newer.outputDir ?? 'Its folder'} now holds the run of {timeText(newer.startedAt)} (
            {fullNameOf(newer, runs)}). Resuming this older one replaces those files. The newer run stays in the list,
            with its results.
          </p>
          <div>
            <Button kind="danger" onClick={() => resuming.mutate()}>
              Resume, and replace them
            </Button>
          </div>
        </Dialog>
      )}
    </>
  );
}
