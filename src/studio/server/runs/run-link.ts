/** The studio's hold on Temporal. It is taken when runs are first asked for, so looking at data needs no server. */
import { launchAndWait } from '../../../client/api/run-plan';
import { ServerConnection, type RunDescription } from '../../../client/connection/server-connection';
import { Products } from '../../../client/delivery/products';
import { launchRun } from '../../../client/launch/launch';
import type { LaunchRequest } from '../../../client/launch/request';
import { Timelines } from '../../../client/observe/timeline';
import { watchRun } from '../../../client/observe/watch';
import { PlanError } from '../../../plan/plan-error';
import type { RunPointer } from '../../../plan/protocol/requests';
import type { Preview } from '../../../plan/results/preview';
import type { SweepPreview } from '../../../plan/sweep/preview';

interface Link {
  server: ServerConnection;
  timelines: Timelines;
  products: Products;
}

export type PreviewData = Preview['data'] & Partial<SweepPreview['data']>;

async function connect(): Promise<Link> {
  // Detached, so that the embedded worker goes on with its runs when the studio closes.
  const server = await ServerConnection.open({ detached: true });
  const products = await Products.open(server);
  return { server, products, timelines: new Timelines(server, products.store) };
}

export class RunLink {
  private link?: Promise<Link>;
  private readonly closing = new AbortController();

  /** After a failure the next request tries again. */
  open(): Promise<Link> {
    this.link ??= connect().catch((error: unknown) => {
      this.link = undefined;
      throw error;
    });
    return this.link;
  }

  async describe({ workflowId, runId }: RunPointer): Promise<RunDescription> {
    const run = await (await this.open()).server.find(workflowId, runId);
    if (run) return run;
    throw new PlanError(
      `There is no run '${workflowId}'.`,
      'Its history may have expired. Its folder still has its files.',
    );
  }

  async preview(request: LaunchRequest): Promise<PreviewData> {
    await this.open();
    for await (const event of launchRun(request, { signal: this.closing.signal })) {
      if (event.type === 'preview') return event.preview.data;
      if (event.type === 'result') throw new PlanError(event.result.summary, event.result.errorFixHint ?? '');
    }
    throw new TypeError('The preview ended with no result.');
  }

  /** Returns once the run exists. It needs nothing more of the studio, unless it needs its plug-ins. */
  async start(request: LaunchRequest): Promise<RunPointer> {
    await this.open();
    if (request.custom) return this.startAndServe(request);
    for await (const event of launchRun(request, { detach: true })) {
      if (event.type !== 'detached') continue;
      // The timeline shows how the run ends, so a failure to follow it here is no news.
      this.deliver(event.run).catch(() => null);
      return event.run;
    }
    throw new TypeError('The run did not start.');
  }

  async close(): Promise<void> {
    this.closing.abort();
    const link = await this.link?.catch(() => undefined);
    await link?.server.close();
  }

  /** The run is served from this process for as long as it is followed. */
  private startAndServe(request: LaunchRequest): Promise<RunPointer> {
    return new Promise((onStarted, reject) => {
      launchAndWait(request, { onStarted, signal: this.closing.signal }).catch(reject);
    });
  }

  /** As `mtflow watch` does, which also fetches the files if the workers are on other machines. */
  private async deliver({ workflowId }: RunPointer): Promise<void> {
    for await (const event of watchRun(workflowId, { signal: this.closing.signal })) {
      if (event.type === 'result') return;
    }
  }
}
