import { isInside } from '../store/paths';

/** Folders and S3 prefixes that plans may read and write. */
export type RootList = readonly string[] | 'anywhere';

/** What only the owner of an embedded server can read and write. docs/reference/trust.md says how it is used. */
export interface Owner {
  key: Uint8Array;
  /** What history holds from before this time was written by a release that had no proofs. */
  guardedSinceMs: number;
  /** Stores the value under the name unless one is there already, and gives the one that is stored. */
  keepFirst(name: string, value: string): string;
  /** The roots of `mtflow up`; undefined if it is not running. */
  openRoots(): readonly string[] | undefined;
}

/** The roots within which a worker serves a request that has no proof; undefined if it serves none. */
export function rootsForStrangers(owner: Owner, workerRoots: RootList): readonly string[] | undefined {
  const openRoots = owner.openRoots();
  if (openRoots === undefined || workerRoots === 'anywhere') return openRoots;
  const isOpen = (root: string) => openRoots.some((openRoot) => isInside(openRoot, root));
  return workerRoots.every(isOpen) ? workerRoots : undefined;
}
