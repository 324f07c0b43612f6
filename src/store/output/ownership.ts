/** One run at a time may write in an output folder. */
import { hostname } from 'node:os';
import type { Bucket } from '../buckets/bucket';
import { jsonUnlessDamaged } from '../json';
import { codeOf, StoreError } from '../store-error';

export interface Owner {
  workflowId: string;
  runId: string;
  /** Only this server can say whether the run is still open. Elsewhere, the process that made the claim speaks for it. */
  server: string;
}

interface Claim extends Owner {
  host: string;
  pid: number;
}

const CLAIMS_FOLDER = '.mtflow/owner';

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    // It is another user's.
    return codeOf(error) === 'EPERM';
  }
}

/** Claims are numbered and never rewritten, so of two runs that find the same stale claim only one can make the next. */
async function latestClaim(bucket: Bucket): Promise<{ number: number; claim: Claim | null }> {
  const entries = await bucket.list(CLAIMS_FOLDER);
  const numbers = entries.map(({ key }) => Number(key.slice(CLAIMS_FOLDER.length + 1)) || 0);
  const number = Math.max(0, ...numbers);
  const bytes = number > 0 ? await bucket.read(`${CLAIMS_FOLDER}/${number}`) : null;
  return { number, claim: jsonUnlessDamaged<Claim>(bytes) };
}

/** Makes sure that `owner` holds the folder, taking it from a run that has ended. `isOpen` asks the owner's server. */
export async function claimFolder(
  bucket: Bucket,
  owner: Owner,
  isOpen: (other: Owner) => Promise<boolean>,
): Promise<void> {
  async function stillHolds(claim: Claim): Promise<boolean> {
    if (claim.server === owner.server) return isOpen(claim);
    return claim.host === hostname() && isRunning(claim.pid);
  }

  for (;;) {
    const { number, claim } = await latestClaim(bucket);
    if (claim?.runId === owner.runId) return;
    if (claim && (await stillHolds(claim))) {
      throw new StoreError(
        `Run ${claim.workflowId} is still writing to ${bucket.location}.`,
        `Wait for it, stop it with mtflow cancel ${claim.workflowId}, or choose another output folder.`,
      );
    }
    // Whether this claim or a rival's was made, the next pass finds out.
    const next: Claim = { ...owner, host: hostname(), pid: process.pid };
    await bucket.create(`${CLAIMS_FOLDER}/${number + 1}`, JSON.stringify(next));
  }
}

/** The run that holds the folder, or that was stopped before it could let go. */
export async function claimantOf(bucket: Bucket): Promise<Owner | null> {
  const { claim } = await latestClaim(bucket);
  return claim;
}

export async function releaseFolder(bucket: Bucket, owner: Owner): Promise<void> {
  const claimant = await claimantOf(bucket);
  if (claimant?.runId !== owner.runId) return;
  for (const { key } of await bucket.list(CLAIMS_FOLDER)) await bucket.remove(key);
}
