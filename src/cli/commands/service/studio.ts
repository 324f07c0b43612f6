import type * as Open from 'open';
import { importModule } from '../../../store/import-module';
import { startStudio } from '../../../studio/server/start';
import { EXIT, interruptSignal } from '../../exit';
import { alignedRows, print, printable, printJson, printNotice } from '../../output/terminal';
import { pluginsOf } from '../../run-flags';

interface StudioFlags {
  out?: string;
  port?: number;
  open: boolean;
  plugin?: string[];
  json?: boolean;
}

export default async function studio(survey: string | undefined, flags: StudioFlags): Promise<number> {
  const interrupted = interruptSignal();
  const ended = new Promise((resolve) => interrupted.addEventListener('abort', resolve));
  const plugins = pluginsOf(flags.plugin);
  const running = await startStudio({ survey, out: flags.out, port: flags.port, plugins, notify: printNotice });
  const { url, folder } = running;
  if (flags.json) {
    printJson({ url });
  } else {
    const rows = alignedRows([
      ['Studio', url],
      ['Edits and runs', printable(folder)],
    ]);
    const closing = plugins.length > 0 ? 'and a run that needs its plug-ins then waits' : 'and stops no run';
    print([...rows, `Whoever has that address can act as you. Ctrl-C closes the studio, ${closing}.`].join('\n'));
  }
  if (flags.open) {
    const { default: open } = await importModule<typeof Open>('open');
    await open(running.oneTimeUrl).catch(() => printNotice('No browser was found. Open the address in one.'));
  }
  await ended;
  await running.close();
  return EXIT.ok;
}
