/** Every command and flag. A command's code loads only when it runs, so that help and the light commands stay quick. */
import { Argument, Command, InvalidArgumentError, Option } from 'commander';
import { version } from '../../package.json';

const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

function amount(text: string): number {
  if (text.trim() === '' || !(Number(text) >= 0 && Number(text) < Infinity))
    throw new InvalidArgumentError('Expected a number, 0 or more.');
  return Number(text);
}

const withJson = (command: Command) => command.option('--json', 'print one JSON value on stdout');
const withStrict = (command: Command) => withJson(command).option('--strict', 'exit 3 if the result needs a review');
const withPlugins = (command: Command) =>
  command.option(
    '--plugin <module>',
    'load agents, presets and assistants from a file or package (repeatable)',
    repeated,
  );

function withRunFlags(command: Command): Command {
  command
    .option('--out <dir>', 'where the files go (default: mtflow-out/PLAN)')
    .option('--set <key=value>', 'set a config key, or STEP.KEY for any input of a step (repeatable)', repeated)
    .option('--resume', 'reuse the steps whose input has not changed')
    .option('--force <step>', 'resume, but run this step again (repeatable)', repeated)
    .option('--detach', 'start the run, print its id and return')
    .option('--id <id>', 'the workflow id (default: made from the output folder)')
    .option('--approve', 'wait for approval before each step')
    .option('--llm', "add model-written interpretations; sends each step's figures to Anthropic")
    .option('--budget <usd>', 'the most that the whole run may spend on a model', amount)
    .option('--png', 'write each figure as PNG too')
    .option('--task-queue <name>', 'start the run on this task queue');
  return withStrict(withPlugins(command));
}

const DRY_RUN = ['--dry-run', 'show the steps, and with --resume what each would do, but run nothing'] as const;

/** `exit` receives a command's exit code. */
export function createProgram(exit: (code: number) => void): Command {
  const program = new Command('mtflow')
    .description('Durable magnetotelluric workflows on Temporal.')
    .version(version)
    .exitOverride();
  program.addHelpText(
    'after',
    '\nExample:\n  mtflow run occam2d ./edi --out out/line1\n\nExit codes: 0 done, 1 failed, 2 usage or refused plan, 3 needs review (with --strict), 130 interrupted.',
  );
  const command = (usage: string, description: string) => program.command(usage).description(description);
  /** Commander calls an action with its arguments, and then its flags. */
  const runs =
    (load: () => Promise<(...args: never[]) => number | Promise<number>>) =>
    async (...args: unknown[]) =>
      exit(await (await load())(...(args.slice(0, -1) as never[])));
  const steer = () => import('./commands/steer');

  withRunFlags(
    command('run <plan> [survey...]', 'run a preset, a plan file or a module on a survey').option(...DRY_RUN),
  )
    .addHelpText('after', '\nPresets: qc, occam1d, occam2d, modem, mare2dem, occam2d-invert, modem-invert.')
    .action(runs(async () => (await import('./commands/run')).run));
  withJson(command('inspect <path...>', 'read files and show what is in them; needs no server'))
    .option('--include <pattern>', 'only these stations or files (repeatable)', repeated)
    .option('--exclude <pattern>', 'not these stations or files (repeatable)', repeated)
    .option('--coordinates <table>', 'a table of station positions')
    .addOption(new Option('--match-by <how>', "how the table's rows find their stations").choices(['name', 'order']))
    .option('--utm-zone <zone>', 'for eastings and northings: 49N, or an EPSG code')
    .action(runs(async () => (await import('./commands/inspect')).inspect));
  withRunFlags(command('batch <plan> <survey...>', 'run a plan on each of many surveys'))
    .option('--concurrency <n>', 'surveys at a time (default: 4)', amount)
    .action(runs(async () => (await import('./commands/batch')).batch));
  withRunFlags(command('ask <request>', 'turn plain words into a plan, show it and run it').option(...DRY_RUN))
    .option('--yes', 'run the plan without asking')
    .option('--save-plan <file>', 'save the plan as YAML')
    .option('--agent', 'let the assistant choose one step at a time')
    .option('--profile <name>', 'the assistant to use')
    .option('--skill <file>', 'Markdown guidance for the assistant (repeatable)', repeated)
    .option('--max-calls <n>', "the assistant's tool calls (default: 8)", amount)
    .option('--max-recoveries <n>', 'the failures that the assistant may recover from (default: 1)', amount)
    .action(runs(async () => (await import('./commands/ask')).ask));

  withJson(command('list', 'list recent runs'))
    .option('--limit <n>', 'how many', amount, 20)
    .action(runs(async () => (await import('./commands/list')).list));
  withJson(command('status <id>', "show a run's state; here and below, its output folder will do for the id")).action(
    runs(async () => (await import('./commands/status')).status),
  );
  for (const [name, description] of [
    ['watch', 'follow a run to its result'],
    ['result', "wait for a run's result and print it"],
  ] as const) {
    withStrict(command(`${name} <id>`, description))
      .option('--out <dir>', 'also fetch its files from the store into this folder')
      .action(async (id: string, flags: object) =>
        exit(await (await import('./commands/watch')).watch(id, flags, name === 'watch')),
      );
  }
  withJson(command('cancel <id>', 'stop a run, with its agent and child processes')).action(
    runs(async () => (await steer()).cancel),
  );
  for (const [name, description] of [
    ['pause', 'start no further step'],
    ['continue', 'undo a pause'],
  ] as const) {
    withJson(command(`${name} <id>`, description)).action(async (id: string, flags: object) =>
      exit(await (await steer()).signal(name, id, flags)),
    );
  }
  withJson(command('note <id> <text>', 'leave a note on a run')).action(
    async (id: string, text: string, flags: object) => exit(await (await steer()).signal('note', id, flags, text)),
  );
  withJson(command('approve <id>', 'approve or refuse the step that waits'))
    .option('--step <name>', 'which step, if several wait')
    .option('--set <key=value>', "change one of the step's options (repeatable)", repeated)
    .option('--fingerprint <hash>', 'approve only if the step still has this fingerprint')
    .option('--refuse', 'refuse the step, which then fails')
    .option('--reason <text>', 'why')
    .action(runs(async () => (await steer()).approve));
  withJson(command('answer <id> <answer>', "answer an agent's question"))
    .option('--step <name>', 'which step, if several wait')
    .action(runs(async () => (await steer()).answer));

  withJson(
    withPlugins(command('agents [name]', "list the agents, presets and assistants, or one agent's inputs and outputs")),
  ).action(runs(async () => (await import('./commands/agents')).agents));
  command('init', 'write a commented plan file')
    .argument('[file]', 'its name', 'plan.yaml')
    .option('--preset <name>', 'the preset to start from', 'occam2d')
    .action(runs(async () => (await import('./commands/init')).init));
  withJson(command('doctor', 'check Node, Temporal, the store and the solvers')).action(
    runs(async () => (await import('./commands/doctor')).doctor),
  );
  command('completion', 'print a shell completion script')
    .addArgument(new Argument('<shell>').choices(['bash', 'zsh', 'fish']))
    .action(async (shell: string) => exit((await import('./commands/completion')).completion(shell, program)));

  command('dispatch', 'take a JSON envelope from another system on stdin')
    .option('--wait', 'return only when the run delivers, fails, is blocked or times out')
    .option('--state <packetId>', "print a packet's state instead")
    .option('--amend', 'stdin is an amendment instead')
    .action(runs(async () => (await import('./commands/dispatch')).dispatch));
  withPlugins(command('up', 'run the embedded server, a worker and the Web UI in the foreground'))
    .option('--root <dir>', 'let plans use only these folders (repeatable)', repeated)
    .action(runs(async () => (await import('./commands/up')).up));
  withPlugins(command('worker', 'run a worker'))
    .option(
      '--root <dir>',
      'a folder or s3:// prefix that plans may use (repeatable; default: the working folder)',
      repeated,
    )
    .option('--task-queue <name>', 'the task queue', 'mtflow')
    .option('--until-idle', 'exit when there is no work')
    .option('--idle-seconds <n>', 'how long with no work counts as idle', amount, 3)
    .option('--max-seconds <n>', 'stop cleanly before this much time has passed', amount)
    .option('--max-activities <n>', 'steps at a time', amount, 16)
    .option('--metrics <port>', 'serve Prometheus metrics on this loopback port, or on HOST:PORT')
    .addOption(
      new Option('--log-level <level>', 'of the JSON log on stderr')
        .choices(['debug', 'info', 'warn', 'error'])
        .default('info'),
    )
    .action(runs(async () => (await import('./commands/worker')).worker));
  withJson(command('gc', 'remove stored artifacts that no kept run needs'))
    .option(
      '--keep-days <n>',
      'keep only the runs that closed within this many days (default: all that the server has)',
      amount,
    )
    .option('--keep <dir>', 'also keep what this output folder needs to resume (repeatable)', repeated)
    .option('--grace-hours <n>', 'never remove anything younger', amount, 24)
    .option('--dry-run', 'only count')
    .action(runs(async () => (await import('./commands/gc')).gc));
  return program;
}
