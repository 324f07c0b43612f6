import { Piscina } from 'piscina';
import { namesOf, type Survey } from '../../../mt/survey/station';
import type { StepRequest } from '../../../plan/protocol/messages';
import { packageFile } from '../../../store/locations';
import type { Snapshot } from '../project/snapshot';
import type { FlagsByName, FlagsTask } from './flags';
import type * as thread from './thread';

export interface FlagsAnswer {
  key: string;
  surveyKey: string;
  flags: FlagsByName;
}

/** QC makes many small objects that soon die. */
const YOUNG_HEAP_MB = 192;

/** Gives QC's flags and the estimated shifts and strike, from a thread. Each answer says which survey it is of. */
export class Analyst {
  private readonly thread = new Piscina({
    filename: packageFile('dist', 'studio-thread.mjs'),
    minThreads: 1,
    maxThreads: 1,
    resourceLimits: { maxYoungGenerationSizeMb: YOUNG_HEAP_MB },
  });
  private readonly texts = new WeakMap<Survey, string>();
  private readonly latest = new Map<string, { key: string; answer: Promise<unknown> }>();

  /** The JSON of a `FlagsAnswer`. It is tens of megabytes for a large survey, and is only passed on. */
  async flags(snapshot: Snapshot): Promise<string> {
    const { keys } = snapshot.saved;
    const flags = await this.run('flags', keys.flags, this.taskFor(snapshot));
    return `{"key":"${keys.flags}","surveyKey":"${keys.survey}","flags":${flags}}`;
  }

  async estimates(snapshot: Snapshot) {
    const { saved, edits, options } = snapshot;
    const { shift, distortion, tem } = options;
    const task = { ...this.taskFor(snapshot), edited: edits.stations, shift, distortion, tem };
    const { keys } = saved;
    return { key: keys.estimates, surveyKey: keys.survey, ...(await this.run('estimates', keys.estimates, task)) };
  }

  pdf(request: StepRequest): Promise<Uint8Array<ArrayBuffer>> {
    return this.thread.run(request, { name: 'pdf' }) as Promise<Uint8Array<ArrayBuffer>>;
  }

  async close(): Promise<void> {
    await this.thread.destroy();
  }

  private taskFor({ survey: { loaded }, line, options, saved }: Snapshot): FlagsTask {
    const surveyJson = this.texts.get(loaded) ?? JSON.stringify(loaded);
    this.texts.set(loaded, surveyJson);
    return { key: saved.keys.flags, surveyJson, line: line && namesOf(line.stations), qc: options.qc };
  }

  /** A second tab, or a reload, gets the first one's answer. */
  private run<Name extends 'flags' | 'estimates'>(name: Name, key: string, task: Parameters<(typeof thread)[Name]>[0]) {
    if (this.latest.get(name)?.key !== key) this.latest.set(name, { key, answer: this.thread.run(task, { name }) });
    return this.latest.get(name)!.answer as Promise<Awaited<ReturnType<(typeof thread)[Name]>>>;
  }
}
