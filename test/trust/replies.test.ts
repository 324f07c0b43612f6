import { randomBytes } from 'node:crypto';
import { Delivery } from '../../src/client/delivery/deliver';
import { AgentResult } from '../../src/plan/results/result';
import { jsonPayload, sealed } from '../../src/trust/proofs';
import { trustedEvents } from '../../src/trust/runs';
import { proveAnswer, queryChallenger } from '../../worker/trust/queries';
import { scratch } from '../support/drive.cjs';

const owner = { key: randomBytes(32), guardedSinceMs: 10_000 };
const stranger = { ...owner, key: randomBytes(32) };

test('a history is read without the results that have no proof, unless they are older than proofs', () => {
  const completed = (seconds, payload) => ({
    eventTime: { seconds },
    activityTaskCompletedEventAttributes: { result: { payloads: [payload] } },
  });
  const result = jsonPayload({ rms: 1 });
  const genuine = sealed(owner, 'result', result, 'call');
  const trusted = [completed(9, result), completed(11, genuine)];
  const forged = [
    completed(11, result),
    completed(11, sealed(stranger, 'result', result, 'call')),
    completed(11, { ...genuine, data: jsonPayload({ rms: 2 }).data }),
    completed(11, sealed(owner, 'failure', result, 'call')),
  ];
  expect(trustedEvents([...trusted, ...forged], owner)).toEqual(trusted);
});

test("an activity takes an answer to its query only from the owner's worker, and only to that very query", async () => {
  const ask = (worker) =>
    queryChallenger(owner).query({ queryType: 'results', workflowExecution: { runId: 'run' }, headers: {} }, worker);
  let lastAnswer;
  const workerOf = (keyHolder) => (query) => {
    const respondToQuery = { queryId: '1', succeeded: { response: jsonPayload({ steps: {} }) } };
    proveAnswer(keyHolder, 'run', { respondToQuery }, [{ queryWorkflow: { ...query, queryId: '1' } }]);
    lastAnswer = JSON.parse(respondToQuery.succeeded.response.data.toString());
    return lastAnswer;
  };
  expect(await ask(workerOf(owner))).toEqual({ steps: {} });
  for (const worker of [() => lastAnswer, () => ({ steps: {} }), workerOf(stranger)]) {
    await expect(ask(worker)).rejects.toThrow(/does not have the owner's key/);
  }
});

test("a child whose id leads out of its parent's folder is not written", async () => {
  const outcome = AgentResult.success('Done.', {});
  const server = {
    historyOf: ({ workflowId }) => ({ children: workflowId === 'parent' ? [{ workflowId: 'parent/../out' }] : [] }),
    resultOf: () => outcome,
  };
  const publishing = new Delivery(server).publishWithChildren({ workflowId: 'parent' }, outcome, {
    outputDir: scratch(),
  });
  await expect(publishing).rejects.toThrow(/outside the output folder/);
});
