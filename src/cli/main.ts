import { CommanderError } from 'commander';
import { hintOf, messageOf } from '../plan/plan-error';
import { AgentResult } from '../plan/results/result';
import { keepThreadPoolAwake } from '../store/threads';
import { EXIT } from './exit';
import { printError, printJson } from './output/terminal';
import { createProgram } from './program';

function hintFor(error: unknown): string {
  if (error instanceof CommanderError) return 'mtflow --help lists the commands.';
  const isSystemError = Boolean((error as NodeJS.ErrnoException).code);
  if (isSystemError) return 'Check that path, and try again.';
  return 'mtflow doctor checks the setup. DEBUG=mtflow shows where this arose.';
}

/** Prints an error, also as JSON where stdout promises that, and gives the exit code. */
function reportError(error: unknown): number {
  // Commander has printed its own message, and ends `--help` in this way too.
  const isUsage = error instanceof CommanderError;
  if (isUsage && error.exitCode === 0) return EXIT.ok;
  const { name, stack } = error as Error;
  const message = messageOf(error);
  const hint = hintOf(error) ?? hintFor(error);
  if (!isUsage) printError(process.env.DEBUG === 'mtflow' && stack ? stack : message, hint);

  const promisesJson = process.argv.includes('--json') || process.argv[2] === 'dispatch';
  if (promisesJson) printJson(AgentResult.failed(message, { hint }));
  return isUsage || name === 'PlanError' ? EXIT.usage : EXIT.failed;
}

const flushed = (stream: NodeJS.WriteStream) => new Promise((resolve) => stream.write('', resolve));

process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  // A reader that has had enough, such as `head`, is no error.
  process.exit(error.code === 'EPIPE' ? EXIT.ok : EXIT.failed);
});

async function main(): Promise<void> {
  keepThreadPoolAwake();
  let exitCode: number = EXIT.ok;
  try {
    const program = createProgram((code) => {
      exitCode = code;
    });
    await program.parseAsync();
  } catch (error) {
    exitCode = reportError(error);
  }
  await flushed(process.stdout);
  await flushed(process.stderr);
  // Whatever a plug-in has left open must not keep the command from ending.
  process.exit(exitCode);
}

void main();
