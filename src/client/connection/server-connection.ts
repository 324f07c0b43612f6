import { setMaxListeners } from 'node:events';
import type { Client, WorkflowExecutionDescription, WorkflowHandle } from '@temporalio/client';
import type { RunningWorker, WorkerOptions } from '../../../worker';
import { configuredTarget, type Target } from '../../../worker/connection';
import { blameFullDisk } from '../../host/full-disk';
import { Lease, type LeaseOptions } from '../../host/lease';
import { SERVER_START_TIMEOUT_MS, withOwnerIfEmbedded } from '../../host/server';
import { hasHint, PlanError } from '../../plan/plan-error';
import { livePollers } from '../../plan/protocol/pollers';
import type { RunPointer } from '../../plan/protocol/requests';
import { isOutage, nullIfNotFound } from '../../plan/protocol/server-errors';
import { readHistory, type PayloadConverter, type HistoryEvent, type RunHistory } from '../../plan/resume/history';
import { mtflowCache, mtflowHome, packageFile, storeLocation } from '../../store/locations';
import { codeOf, StoreError } from '../../store/store-error';
import { trustedEvents } from '../../trust/runs';
import { readBuiltIns } from '../installation';

/** What Temporal says of a run. */
export type RunDescription = WorkflowExecutionDescription;

/** These matter only to the embedded server. */
export type ConnectionOptions = Partial<
  Pick<LeaseOptions, 'detached' | 'foreground' | 'startsWork' | 'followsRun' | 'roots' | 'plugins' | 'notify'>
>;

const CONNECT_TIMEOUT_MS = 10_000;

const WORKFLOW_TASK_QUEUE = 1;

/** A restarted server is found again within a second. */
const QUICK_RECONNECT = { 'grpc.initial_reconnect_backoff_ms': 100, 'grpc.max_reconnect_backoff_ms': 1000 };
/** One page of a history can be far over gRPC's usual 4 MB. This is the limit that workers have. */
const LARGE_REPLIES = { 'grpc.max_receive_message_length': 128 * 2 ** 20 };
const NO_PROXY = { 'grpc.enable_http_proxy': 0 };

function leaseEmbeddedServer(options: ConnectionOptions): Promise<Lease> {
  return Lease.acquire({
    notify: () => undefined,
    ...options,
    home: mtflowHome(),
    cache: mtflowCache(),
    dist: packageFile('dist'),
    store: storeLocation(),
    programVariables: readBuiltIns().programVariables,
  });
}

/** A connection to the configured Temporal server, or else to the embedded one, which it keeps running. */
export class ServerConnection {
  private readonly workers: RunningWorker[] = [];

  private constructor(
    readonly client: Client,
    readonly target: Target,
    /** Null with a configured server. */
    readonly lease: Lease | null,
  ) {}

  static async open(options: ConnectionOptions = {}): Promise<ServerConnection> {
    const configured = await configuredTarget();
    const lease = configured ? null : await leaseEmbeddedServer(options);
    // Loading the SDK blocks this thread, so the worker, which takes longest to start, is asked for first.
    const sdk = await import('./sdk');
    const target = configured ? withOwnerIfEmbedded(configured, mtflowHome()) : lease!.target;
    try {
      const connecting = sdk.Connection.connect({
        ...target.connection,
        channelArgs: { ...QUICK_RECONNECT, ...LARGE_REPLIES, ...(lease && NO_PROXY) },
        connectTimeout: lease ? SERVER_START_TIMEOUT_MS : CONNECT_TIMEOUT_MS,
      });
      const connection = await (lease ? Promise.race([connecting, lease.broken]) : connecting);
      const settings = { connection, namespace: target.namespace };
      const workflow = target.owner ? [sdk.proofInterceptor(target.owner, settings)] : [];
      return new ServerConnection(new sdk.Client({ ...settings, interceptors: { workflow } }), target, lease);
    } catch (error) {
      await lease?.release();
      if (hasHint(error)) throw error;
      throw new StoreError(
        `Cannot reach Temporal at ${target.connection.address}: ${(error as Error).message}`,
        'Check TEMPORAL_ADDRESS, and the TLS and API key settings; or unset it to use the embedded server.',
      );
    }
  }

  /** However it was found. Any other server may bill each request. */
  get isEmbedded(): boolean {
    return this.target.owner !== undefined;
  }

  get payloadConverter(): PayloadConverter {
    return this.client.options.loadedDataConverter.payloadConverter;
  }

  handleOf({ workflowId, runId }: RunPointer): WorkflowHandle {
    return this.client.workflow.getHandle(workflowId, runId);
  }

  /** Waits for a run to close. `signal` ends the wait, which would else outlive the connection and throw in a timer. */
  resultOf(run: RunPointer, signal?: AbortSignal): Promise<unknown> {
    const wait = () => this.handleOf(run).result();
    if (!signal) return wait();
    // The SDK leaves a listener on the signal for each long poll, and Node would warn of them after a few minutes.
    setMaxListeners(Infinity, signal);
    return this.client.withAbortSignal(signal, wait);
  }

  /** Null if the server knows no such run. Without `runId`, it is the latest of that id. */
  find(workflowId: string, runId?: string): Promise<RunDescription | null> {
    return nullIfNotFound(this.client.workflow.getHandle(workflowId, runId).describe());
  }

  async get(workflowId: string): Promise<RunDescription> {
    const run = await this.find(workflowId);
    if (run) return run;
    throw new PlanError(
      `There is no run '${workflowId}'.`,
      'mtflow list shows the runs. Check MTFLOW_HOME or TEMPORAL_ADDRESS too.',
    );
  }

  async historyOf(run: RunPointer): Promise<RunHistory> {
    return readHistory(await this.eventsOf(run), this.payloadConverter);
  }

  /** Those that may be acted on. */
  async eventsOf(run: RunPointer): Promise<readonly HistoryEvent[]> {
    const { events } = await this.handleOf(run).fetchHistory();
    return trustedEvents(events ?? [], this.target.owner);
  }

  /** Starts a run without the owner's proof, so with no more rights than Temporal's own tools have. */
  async startUnproven(
    type: string,
    options: { workflowId: string; taskQueue: string; args: unknown[] },
  ): Promise<RunPointer> {
    const { Client } = await import('./sdk');
    const client = new Client({ connection: this.client.connection, namespace: this.target.namespace });
    const { firstExecutionRunId: runId } = await client.workflow.start(type, options);
    return { workflowId: options.workflowId, runId };
  }

  /** Whether a worker has lately asked the queue for work. */
  async isServed(taskQueue: string): Promise<boolean> {
    const description = await this.client.workflowService.describeTaskQueue({
      namespace: this.target.namespace,
      taskQueue: { name: taskQueue },
      taskQueueType: WORKFLOW_TASK_QUEUE,
    });
    return livePollers(description).length > 0;
  }

  /** Starts a worker in this process, which stops when the connection closes. */
  async startWorker(options: Omit<WorkerOptions, 'target'>): Promise<RunningWorker> {
    const { startWorker } = await import('../../../worker');
    const connectTimeoutMs = this.lease ? SERVER_START_TIMEOUT_MS : 0;
    const worker = await startWorker({ ...options, target: this.target, connectTimeoutMs });
    this.workers.push(worker);
    return worker;
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.workers.map((worker) => worker.stop()));
    await this.client.connection.close();
    await this.lease?.release();
  }
}

/** Keeps a connection for the length of `work`, which fails if the embedded server cannot be kept running. */
export async function withServer<T>(
  options: ConnectionOptions,
  work: (server: ServerConnection) => Promise<T>,
): Promise<T> {
  const server = await ServerConnection.open(options);
  try {
    const working = work(server);
    return await (server.lease ? Promise.race([working, server.lease.broken]) : working);
  } catch (error) {
    const isUnexplained = isOutage(error) || codeOf(error) === 'ENOSPC';
    throw server.lease && isUnexplained ? blameFullDisk(mtflowHome(), error) : error;
  } finally {
    await server.close();
  }
}
