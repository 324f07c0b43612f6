import type { ConnectionOptions } from '@temporalio/client';
import type { Owner } from '../src/trust/owner';

/** Where a Temporal server is, and how to be let in. */
export interface Target {
  connection: ConnectionOptions;
  namespace: string;
  /** Stays the same for one server, even if its address does not. */
  name: string;
  /** Set for the embedded server, which lets anyone in: requests to it carry proofs, and its workers ask for them. */
  owner?: Owner;
}

/** The server that the standard TEMPORAL_* settings or profile name; null if they name none. */
export async function configuredTarget(): Promise<Target | null> {
  const { loadClientConnectConfig } = await import('./envconfig');
  const { connectionOptions, namespace = 'default' } = loadClientConnectConfig();
  if (!connectionOptions.address) return null;
  return { connection: connectionOptions, namespace, name: `${connectionOptions.address}/${namespace}` };
}
