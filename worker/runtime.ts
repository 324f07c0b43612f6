import { DefaultLogger, makeTelemetryFilterString, Runtime, type LogEntry, type LogLevel } from '@temporalio/worker';

export interface Telemetry {
  logLevel?: LogLevel;
  /** `HOST:PORT` on which to serve the SDK's Prometheus metrics. */
  metrics?: string;
}

/** One JSON object a line, on stderr. */
function writeLog({ level, message, meta, timestampNanos }: LogEntry): void {
  const time = new Date(Number(timestampNanos / 1_000_000n)).toISOString();
  const readable = (key: string, value: unknown) =>
    key === 'taskToken'
      ? undefined
      : value instanceof Error
        ? value.message
        : typeof value === 'bigint'
          ? String(value)
          : value;
  process.stderr.write(`${JSON.stringify({ time, level, message, ...meta }, readable)}\n`);
}

/** A process has one runtime, so whoever installed it first, a user's script included, has the say. */
export function installRuntime({ logLevel = 'ERROR', metrics }: Telemetry): void {
  try {
    Runtime.install({
      logger: new DefaultLogger(logLevel, writeLog),
      // Signals are for whoever owns the process to handle.
      shutdownSignals: [],
      telemetryOptions: {
        logging: {
          filter: makeTelemetryFilterString({ core: logLevel === 'ERROR' ? 'ERROR' : 'WARN', other: 'ERROR' }),
          forward: {},
        },
        ...(metrics && { metrics: { prometheus: { bindAddress: metrics } } }),
      },
    });
  } catch (error) {
    if (!/already been/.test((error as Error).message)) throw error;
  }
}
