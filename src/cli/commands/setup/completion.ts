/** A completion script made from the commands themselves. Where no word fits, the shell offers files. */
import type { Command } from 'commander';
import { readBuiltIns } from '../../../client/installation';
import { namesOf } from '../../../plan/definition/schema';
import { EXIT } from '../../exit';
import { print } from '../../output/terminal';

interface Completion {
  name: string;
  flags: string[];
  /** The choices for the first argument, with spaces between. */
  first: string;
}

function completionsOf(program: Command): Completion[] {
  const { presets, agents } = readBuiltIns();
  const firstArguments: Record<string, string[]> = {
    run: Object.keys(presets),
    batch: Object.keys(presets),
    sweep: Object.keys(presets),
    agents: namesOf(agents),
    completion: ['bash', 'zsh', 'fish'],
  };
  return program.commands.map((command) => ({
    name: command.name(),
    flags: command.options.map(({ long }) => long!),
    first: (firstArguments[command.name()] ?? []).join(' '),
  }));
}

function fishScript(commands: readonly Completion[]): string[] {
  const lines = [`complete -c mtflow -f -n __fish_use_subcommand -a '${namesOf(commands).join(' ')}'`];
  for (const { name, flags, first } of commands) {
    const options = flags.map((flag) => flag.replace('--', '-l ')).join(' ');
    lines.push(`complete -c mtflow -n '__fish_seen_subcommand_from ${name}' -a '${first}' ${options}`);
  }
  return lines;
}

function bashScript(commands: readonly Completion[]): string[] {
  return [
    '_mtflow() {',
    '  local word="${COMP_WORDS[COMP_CWORD]}" flags="" first="" choices=""',
    '  case "${COMP_WORDS[1]}" in',
    ...commands.map(({ name, flags, first }) => `    ${name}) flags="${flags.join(' ')}" first="${first}" ;;`),
    '  esac',
    `  if [ "$COMP_CWORD" = 1 ]; then choices="${namesOf(commands).join(' ')}"`,
    '  elif [[ "$word" == -* ]]; then choices="$flags --help"',
    '  elif [ "$COMP_CWORD" = 2 ]; then choices="$first"; fi',
    '  COMPREPLY=($(compgen -W "$choices" -- "$word"))',
    '}',
    'complete -o default -F _mtflow mtflow',
  ];
}

export default function completion(shell: string, _flags: unknown, command: Command): number {
  const commands = completionsOf(command.parent!);
  if (shell === 'zsh') print('autoload -U +X bashcompinit && bashcompinit');
  const lines = shell === 'fish' ? fishScript(commands) : bashScript(commands);
  print(lines.join('\n'));
  return EXIT.ok;
}
