import { runStatusOf } from '../../../client/observe/status';
import { objectionTo, sendReply } from '../../../client/observe/steer';
import { PlanError } from '../../../plan/plan-error';
import type { Approval } from '../../../plan/protocol/messages';
import { printNotice } from '../../output/terminal';
import { describeWaiting, labelOf } from '../../output/waiting';
import { parseSettings } from '../../../plan/definition/settings';
import { steer, type SteerFlags } from './steer';
import { waitingStep } from './waiting-step';

interface ApproveFlags extends SteerFlags {
  set?: string[];
  refuse?: boolean;
  reason?: string;
  fingerprint?: string;
}

/** `KEY=VALUE` and `STEP.KEY=VALUE` are the same here. */
function changesFor(step: string, settings: string[] | undefined): Approval['set'] {
  if (!settings) return undefined;
  const entries = Object.entries(parseSettings(settings));
  return Object.fromEntries(entries.map(([key, value]) => [key.replace(`${step}.`, ''), value]));
}

export default function approve(id: string, flags: ApproveFlags): Promise<number> {
  return steer(id, flags, {
    resumesWork: true,
    async act(server, run) {
      const status = await runStatusOf(server, run);
      const waiting = waitingStep(status, 'approval', run.workflowId, flags.step);
      printNotice(describeWaiting(waiting, status));
      const addressee = waiting.child ?? run;
      await sendReply(server, addressee, 'approval', {
        step: waiting.step,
        fingerprint: flags.fingerprint ?? waiting.fingerprint,
        approved: !flags.refuse,
        reason: flags.reason,
        set: changesFor(waiting.step, flags.set),
      });
      const objection = flags.set && (await objectionTo(server, addressee, waiting.step));
      if (objection) throw new PlanError(objection, `Step ${labelOf(waiting)} still waits for approval.`);
      return `${flags.refuse ? 'Refused' : 'Approved'} step ${labelOf(waiting)}.`;
    },
  });
}
