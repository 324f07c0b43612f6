import { withServer } from '../../../client/connection/server-connection';
import { findRun } from '../../../client/observe/runs';
import { runStatusOf } from '../../../client/observe/status';
import { namesOf } from '../../../plan/definition/schema';
import type { RunStatus } from '../../../plan/protocol/messages';
import { EXIT } from '../../exit';
import { routeText, stepLines } from '../../output/step-line';
import { print, printable, printJson, widthOf } from '../../output/terminal';
import { describeWaiting, lacksWorker, NO_WORKER_HINT, replyCommand } from '../../output/waiting';

function printStatus(workflowId: string, status: RunStatus): void {
  print(printable(`${workflowId} (${status.name}): ${status.state}`));
  const nameWidth = widthOf(namesOf(status.steps));
  for (const step of status.steps) print(stepLines(step, nameWidth, process.stdout).join('\n'));
  const { error, asides = [], thought, routeAhead = [] } = status;
  for (const aside of asides) print(printable(aside));
  if (thought !== undefined) print(printable(`The model is deciding. ${thought}`));
  if (routeAhead.length > 0) print(routeText(routeAhead));
  if (error && !status.steps.some(({ summary }) => summary === error)) print(printable(error));
  for (const note of status.notes) print(printable(`Note: ${note}`));
  if (lacksWorker(status)) print(`No worker answers to say what it waits for. ${NO_WORKER_HINT}`);
  for (const waiting of status.waiting) {
    print(printable(`${describeWaiting(waiting, status)}\nReply with: ${replyCommand(waiting, workflowId)}`));
  }
}

export default function status(id: string, flags: { json?: boolean }): Promise<number> {
  return withServer({}, async (server) => {
    const run = await findRun(server, id);
    const found = await runStatusOf(server, run);
    if (flags.json) printJson({ workflowId: run.workflowId, runId: run.runId, ...found });
    else printStatus(run.workflowId, found);
    return EXIT.ok;
  });
}
