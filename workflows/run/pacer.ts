import { defaultPayloadConverter, patched, sleep } from '@temporalio/workflow';

/**
 * Temporal takes 4 MB from one workflow task, and the first task also records the checked request, of up to 2 MB.
 * These numbers and the requests' sizes decide where a history has its timers, so a change to either needs `patched`.
 */
const MAX_BYTES_AT_ONCE = 1_500_000;
/** A command's ids, options and headers. */
const BYTES_BESIDE_REQUEST = 1000;

/**
 * Spreads the starts of steps and child runs over workflow tasks. Workflow code cannot tell where one task ends, but a
 * timer never fires in the task that set it.
 */
export class Pacer {
  private bytesSinceTimer = 0;
  private timer?: Promise<void>;

  /** Whether this request may be sent now. If so, it is counted as sent. */
  admits(request: unknown): boolean {
    if (this.timer) return false;
    const bytes = defaultPayloadConverter.toPayload(request).data!.length + BYTES_BESIDE_REQUEST;
    const isTooMuch = this.bytesSinceTimer > 0 && this.bytesSinceTimer + bytes > MAX_BYTES_AT_ONCE;
    if (isTooMuch && patched('large-starts-are-paced')) return false;
    this.bytesSinceTimer += bytes;
    return true;
  }

  untilNextTask(): Promise<void> {
    this.timer ??= sleep(1).finally(() => {
      this.timer = undefined;
      this.bytesSinceTimer = 0;
    });
    return this.timer;
  }
}
