import { hostInForeground } from '../../../client/connection/serving';
import { absoluteLocation } from '../../../client/local-files';
import { TASK_QUEUE } from '../../../plan/definition/limits';
import { EXIT, interruptSignal } from '../../exit';
import { alignedRows, print, printNotice } from '../../output/terminal';
import { pluginsOf } from '../../run-flags';

export default async function up(flags: { plugin?: string[]; root?: string[] }): Promise<number> {
  const roots = flags.root?.map(absoluteLocation);
  const openRoots = roots ?? [absoluteLocation('.')];

  function printBanner({ address, uiAddress }: { address: string; uiAddress: string }): void {
    const lines = alignedRows([
      ['Web UI', uiAddress],
      ['Temporal', `${address}, namespace default, task queue ${TASK_QUEUE}`],
      ['Plans may use', roots?.join(', ') ?? `${openRoots[0]}, or any of your files if you start them with mtflow`],
      [
        'Open to',
        'every user of this computer, who can run plans there as you and steer your runs until you stop this',
      ],
    ]);
    print([...lines, 'Press Ctrl-C to stop.'].join('\n'));
  }

  await hostInForeground(
    { roots, openRoots, plugins: pluginsOf(flags.plugin), notify: printNotice },
    interruptSignal(),
    printBanner,
  );
  return EXIT.ok;
}
