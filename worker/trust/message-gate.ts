import { rootsForStrangers, type Owner, type RootList } from '../../src/trust/owner';
import { claims, nonceInHeaders, textOf } from '../../src/trust/proofs';
import type { Job } from './sdk-types';

type Signal = NonNullable<Job['signalWorkflow']>;
type Update = NonNullable<Job['doUpdate']>;

/** `confined` is for a message with no proof, which `mtflow up` has let in on condition of its roots. */
export type Verdict = 'taken' | 'confined' | 'refused';

/** Which signals and updates one run takes. */
export class MessageGate {
  private readonly signalNonces = new Set<string>();
  private nSignals = 0;

  constructor(
    private readonly owner: Owner,
    private readonly workerRoots: RootList,
    private readonly firstRunId: string,
  ) {}

  judgeSignal({ signalName, input, headers }: Signal): Verdict {
    this.nSignals++;
    const claim = claims.signal({ firstRunId: this.firstRunId, name: signalName!, args: input });
    const nonce = nonceInHeaders(this.owner, claim, headers);
    if (nonce === undefined || this.signalNonces.has(nonce)) return this.judgeUnproven([this.nSignals, claim]);
    this.signalNonces.add(nonce);
    return 'taken';
  }

  /** An update's nonce is its id, which the server accepts only once in a run. */
  judgeUpdate({ id, name, input, headers }: Update): Verdict {
    const claim = claims.update({ firstRunId: this.firstRunId, name: name!, args: input });
    return nonceInHeaders(this.owner, claim, headers) === id ? 'taken' : this.judgeUnproven([id, claim]);
  }

  /** The first verdict is kept, so that the run replays the same whether `mtflow up` runs by then or not. */
  private judgeUnproven(message: unknown): Verdict {
    return this.owner.keepFirst(`message ${JSON.stringify(message)}`, this.presentVerdict()) as Verdict;
  }

  private presentVerdict(): Verdict {
    return rootsForStrangers(this.owner, this.workerRoots) ? 'confined' : 'refused';
  }
}

/** Whether an update may change a step's input, and so name a path. Every such update does it by the key `set`. */
export function setsInputs({ input }: Update): boolean {
  try {
    return (input ?? []).some(({ data }) => 'set' in Object(JSON.parse(textOf(data) || 'null')));
  } catch {
    // It is no JSON, and there is no telling.
    return true;
  }
}
