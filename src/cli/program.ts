/** Every command and flag. A command's code loads only when it runs, so that help and the light commands stay quick. */
import { Argument, Command, InvalidArgumentError, Option } from 'commander';
import { version } from '../../package.json';
import { readBuiltIns } from '../client/installation';
import { TASK_QUEUE } from '../plan/definition/limits';

/** Takes a command's arguments, its flags and the command itself, and gives the exit code. */
type Action = (...args: never[]) => number | Promise<number>;

/** Adds a command, whose action is the default export of the module that `load` imports. */
type AddCommand = (usage: string, description: string, load: () => Promise<{ default: Action }>) => Command;

const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

function nonNegative(text: string): number {
  const value = Number(text);
  if (text.trim() !== '' && Number.isFinite(value) && value >= 0) return value;
  throw new InvalidArgumentError('Expected a number, 0 or more.');
}

const JSON_FLAG = ['--json', 'print one JSON value on stdout'] as const;
const STRICT_FLAG = ['--strict', 'exit 3 if the result needs a review'] as const;
const DRY_RUN_FLAG = ['--dry-run', 'show the steps, and with --resume what each would do, but run nothing'] as const;
const PNG_FLAG = ['--png', 'write each figure as PNG too'] as const;
const STEP_FLAG = ['--step <name>', 'which step, if several wait'] as const;
const COPY_FLAG = ['--out <dir>', 'also fetch its files from the store into this folder'] as const;
const PLUGIN_FLAG = [
  '--plugin <module>',
  'load agents, presets and assistants from a file or package (repeatable)',
  repeated,
] as const;

const SWEEP_EXAMPLE = `
Example:
  mtflow sweep invert2d ./edi --out out/tries --vary strike=20,35 --vary 'invert.modes=[tm],[te,tm]'`;

function withRunFlags(command: Command): Command {
  return command
    .option('--out <dir>', 'where the files go (default: mtflow-out/PLAN)')
    .option('--set <key=value>', 'set a config key, or STEP.KEY for any input of a step (repeatable)', repeated)
    .option('--resume', 'reuse the steps whose input has not changed')
    .option('--force <step>', 'resume, but run this step again (repeatable)', repeated)
    .option('--detach', 'start the run, print its id and return')
    .option('--id <id>', 'the workflow id (default: made from the output folder)')
    .option('--approve', 'wait for approval before each step')
    .option('--llm', "add model-written interpretations; sends each step's figures to Anthropic")
    .option('--budget <usd>', 'the most that the whole run may spend on a model', nonNegative)
    .option(...PNG_FLAG)
    .option('--task-queue <name>', 'start the run on this task queue')
    .option(...PLUGIN_FLAG)
    .option(...JSON_FLAG)
    .option(...STRICT_FLAG);
}

function addSurveyCommands(add: AddCommand): void {
  const run = add(
    'run <plan> [survey...]',
    'run a preset, a plan file or a module on a survey',
    () => import('./commands/start/run'),
  );
  withRunFlags(run.option(...DRY_RUN_FLAG)).addHelpText(
    'after',
    () => `\nPresets: ${Object.keys(readBuiltIns().presets).join(', ')}.`,
  );

  add(
    'inspect <path...>',
    'read files and show what is in them; needs no server',
    () => import('./commands/setup/inspect'),
  )
    .option(...JSON_FLAG)
    .option('--include <pattern>', 'only these stations or files (repeatable)', repeated)
    .option('--exclude <pattern>', 'not these stations or files (repeatable)', repeated)
    .option('--coordinates <table>', 'a table of station positions')
    .addOption(new Option('--match-by <how>', "how the table's rows find their stations").choices(['name', 'order']))
    .option('--utm-zone <zone>', 'for eastings and northings: 49N, or an EPSG code')
    .addOption(new Option('--sign-convention <sign>', 'the sign in exp(±iωt) of the files').choices(['+', '-']))
    .option('--zonge-z-up', 'Zonge files have z up, and so y to the left of x');

  const batch = add(
    'batch <plan> <survey...>',
    'run a plan on each of many surveys',
    () => import('./commands/start/batch'),
  );
  withRunFlags(batch.option(...DRY_RUN_FLAG))
    .option('--lines', 'find the separate lines in one survey, and run the plan on each')
    .option('--concurrency <n>', 'surveys at a time (default: 4)', nonNegative);

  const sweep = add(
    'sweep <plan> [survey...]',
    'run a plan with each of several settings, or as an ensemble, and compare the results',
    () => import('./commands/start/sweep'),
  )
    .option('--vary <key=a,b,…>', 'values to try for a config key or STEP.KEY (repeatable, for a grid)', repeated)
    .option('--ensemble <n>', 'invert this many seeded members, and give their median and spread', nonNegative)
    .option('--reuse <dir>', "take what steps it can from a plain run's output folder")
    .option('--concurrency <n>', 'variants at a time (default: 16)', nonNegative)
    .option('--dry-run', 'list the variants and what they share, but run nothing');
  withRunFlags(sweep).addHelpText('after', SWEEP_EXAMPLE);

  add(
    'compare <first> <second>',
    "compare two finished runs' models; give each one's output folder or id",
    () => import('./commands/start/compare'),
  )
    .option('--out <dir>', 'where the files go (default: mtflow-out/compare)')
    .option(...PNG_FLAG)
    .option(...JSON_FLAG)
    .option(...STRICT_FLAG);

  add(
    'show <path>',
    "draw an Occam2D or ModEM model that was made elsewhere; give its file, or its run's folder",
    () => import('./commands/start/show'),
  )
    .option('--out <dir>', 'where the files go (default: mtflow-out/show)')
    .option('--data <file>', 'the observed data in that folder, if it holds several')
    .option('--set <key=value>', 'set an input, as in evaluate.depthsM=500,2000 (repeatable)', repeated)
    .option(...PNG_FLAG)
    .option(...JSON_FLAG)
    .option(...STRICT_FLAG);

  add('report <folder>', 'write the report of a run that has ended, or failed', () => import('./commands/start/report'))
    .option('--out <dir>', 'where the files go', 'mtflow-out/report')
    .option('--set <key=value>', 'set an input of the report, as in report.formats=pdf (repeatable)', repeated)
    .option(...JSON_FLAG);

  const changes = new Option('--changes <what>', 'when the assistant would leave its route (default: ask)');
  const ask = add(
    'ask <request>',
    'turn plain words into a plan, show it and run it',
    () => import('./commands/start/ask'),
  );
  withRunFlags(ask.option(...DRY_RUN_FLAG))
    .option('--yes', 'ask nothing: run the plan, and allow the changes that an assistant proposes')
    .option('--save-plan <file>', 'save the plan as YAML')
    .option('--agent', 'let the assistant choose one step at a time')
    .option('--profile <name>', 'the assistant to use (default: the one whose description fits)')
    .option('--skill <file>', 'Markdown guidance for the assistant (repeatable)', repeated)
    .option('--max-calls <n>', "the assistant's tool calls (default: three times its route)", nonNegative)
    .addOption(changes.choices(['ask', 'allow', 'refuse']))
    .option('--max-recoveries <n>', 'the failures that the assistant may recover from (default: 1)', nonNegative);
}

function addWatchingCommands(add: AddCommand): void {
  add('list', 'list recent runs', () => import('./commands/runs/list'))
    .option(...JSON_FLAG)
    .option('--limit <n>', 'how many', nonNegative, 20);
  add(
    'status <id>',
    "show a run's state; here and below, its output folder will do for the id",
    () => import('./commands/runs/status'),
  ).option(...JSON_FLAG);
  add('watch <id>', 'follow a run to its result', () => import('./commands/runs/watch'))
    .option(...JSON_FLAG)
    .option(...STRICT_FLAG)
    .option(...COPY_FLAG);
  add('result <id>', "wait for a run's result and print it", () => import('./commands/runs/result'))
    .option(...JSON_FLAG)
    .option(...STRICT_FLAG)
    .option(...COPY_FLAG);
}

function addSteeringCommands(add: AddCommand): void {
  const steer: AddCommand = (...definition) => add(...definition).option(...JSON_FLAG);
  steer('cancel <id>', 'stop a run, with its agent and child processes', () => import('./commands/steer/cancel'));
  steer('pause <id>', 'start no further step', () => import('./commands/steer/pause'));
  steer('continue <id>', 'undo a pause', () => import('./commands/steer/continue'));
  steer('note <id> <text>', 'leave a note on a run', () => import('./commands/steer/note'));
  steer('approve <id>', 'approve or refuse the step that waits', () => import('./commands/steer/approve'))
    .option(...STEP_FLAG)
    .option('--set <key=value>', "change one of the step's options (repeatable)", repeated)
    .option('--fingerprint <hash>', 'approve only if the step still has this fingerprint')
    .option('--refuse', 'refuse the step, which then fails')
    .option('--reason <text>', 'why');
  steer('answer <id> <answer>', "answer an agent's question", () => import('./commands/steer/answer')).option(
    ...STEP_FLAG,
  );
}

function addSetupCommands(add: AddCommand): void {
  add(
    'agents [name]',
    "list the agents, presets and assistants, or one agent's inputs and outputs",
    () => import('./commands/setup/agents'),
  )
    .option(...PLUGIN_FLAG)
    .option(...JSON_FLAG);
  add('init', 'write a commented plan file', () => import('./commands/setup/init'))
    .argument('[file]', 'its name', 'plan.yaml')
    .option('--preset <name>', 'the preset to start from', 'occam2d');
  add('doctor', 'check Node, Temporal, the store and the solvers', () => import('./commands/setup/doctor')).option(
    ...JSON_FLAG,
  );
  const shell = new Argument('<shell>').choices(['bash', 'zsh', 'fish']);
  add('completion', 'print a shell completion script', () => import('./commands/setup/completion')).addArgument(shell);
}

function addServiceCommands(add: AddCommand): void {
  add('dispatch', 'take a JSON envelope from another system on stdin', () => import('./commands/start/dispatch'))
    .option('--wait', 'return only when the run delivers, fails, is blocked or times out')
    .option('--state <packetId>', "print a packet's state instead")
    .option('--amend', 'stdin is an amendment instead');

  add(
    'studio [survey]',
    'see the data, edit them and steer runs in a browser',
    () => import('./commands/service/studio'),
  )
    .option('--out <dir>', 'where the edits and runs go (default: mtflow-out/studio/SURVEY)')
    .option('--port <number>', 'the port on 127.0.0.1 (default: 7380, or else any that is free)', nonNegative)
    .option('--no-open', 'do not open a browser')
    .option(...PLUGIN_FLAG)
    .option(...JSON_FLAG);

  add('up', 'run the embedded server, a worker and the Web UI in the foreground', () => import('./commands/service/up'))
    .option(...PLUGIN_FLAG)
    .option(
      '--root <dir>',
      "let plans use only these folders (repeatable; default: the working folder, for Temporal's own tools)",
      repeated,
    );

  add('down', 'stop the embedded server and its worker; open runs are kept', () => import('./commands/service/down'));

  const logLevel = new Option('--log-level <level>', 'of the JSON log on stderr');
  add('worker', 'run a worker', () => import('./commands/service/worker'))
    .option(...PLUGIN_FLAG)
    .option(
      '--root <dir>',
      'a folder or s3:// prefix that plans may use (repeatable; default: the working folder)',
      repeated,
    )
    .option('--task-queue <name>', 'the task queue', TASK_QUEUE)
    .option('--until-idle', 'exit when there is no work')
    .option('--idle-seconds <n>', 'how long with no work counts as idle', nonNegative, 3)
    .option('--max-seconds <n>', 'stop cleanly before this much time has passed', nonNegative)
    .option('--max-activities <n>', 'steps at a time', nonNegative, 16)
    .option('--max-solvers <n>', 'solver steps at a time, besides those (default: the number of cores)', nonNegative)
    .option('--metrics <port>', 'serve Prometheus metrics on this loopback port, or on HOST:PORT')
    .addOption(logLevel.choices(['debug', 'info', 'warn', 'error']).default('info'));

  add('gc', 'remove stored artifacts that no kept run needs', () => import('./commands/service/gc'))
    .option(...JSON_FLAG)
    .option(
      '--keep-days <n>',
      'keep only the runs that closed within this many days (default: all that the server has)',
      nonNegative,
    )
    .option('--keep <dir>', 'also keep what this output folder needs to resume (repeatable)', repeated)
    .option('--grace-hours <n>', 'never remove anything younger', nonNegative, 24)
    .option('--dry-run', 'only count');
}

const EPILOGUE = `
Example:
  mtflow run occam2d ./edi --out out/line1

Exit codes: 0 done, 1 failed, 2 usage or refused plan, 3 needs review (with --strict), 130 interrupted.`;

export function createProgram(onExitCode: (code: number) => void): Command {
  const program = new Command('mtflow')
    .description('Durable magnetotelluric workflows on Temporal.')
    .version(version)
    .exitOverride()
    .addHelpText('after', EPILOGUE);

  const add: AddCommand = (usage, description, load) =>
    program
      .command(usage)
      .description(description)
      .action(async (...args: unknown[]) => {
        const { default: action } = await load();
        onExitCode(await action(...(args as never[])));
      });

  addSurveyCommands(add);
  addWatchingCommands(add);
  addSteeringCommands(add);
  addSetupCommands(add);
  addServiceCommands(add);
  return program;
}
