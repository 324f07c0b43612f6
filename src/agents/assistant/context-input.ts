import * as z from 'zod';
import { withoutBounds } from '../../llm/json';
import { note, doubt } from '../../mt/finding';
import { readRequest } from '../../plan/assistant/request';
import { requestConfigSchema } from '../../plan/assistant/request-config';
import { BaseAgent } from '../framework/base-agent';
import type { AgentContext } from '../framework/context';

const input = z.object({ request: z.string().min(1).max(10_000).describe('What to do, in plain words.') });

const output = z.object({
  config: requestConfigSchema,
  notUnderstood: z.array(z.string()).describe('The parts of the request that the config does not express.'),
  parsedBy: z.enum(['patterns', 'model']),
});

const readingSchema = requestConfigSchema.extend({ notUnderstood: z.array(z.string()) });

type Reading = z.output<typeof readingSchema>;

const PROMPT =
  'Turn a request for magnetotelluric processing into the given JSON. Copy paths and station names exactly. ' +
  'periodRange is [shortest, longest] in seconds, so convert from hertz. workflow is qc unless a solver or an inversion is asked for, ' +
  'is invert2d or invert3d for an inversion that names no solver, and ends in -invert only if a named solver is to be run. component is xy (TE) unless said. Use null or [] for what is not said. ' +
  'List in notUnderstood every part of the request that these keys cannot express.';

/** The paths and stations, which the model must have copied from the request. */
function namesIn({ dataPath, outputDir, otherPaths, stations, excludedStations }: Reading): string[] {
  return [dataPath, outputDir, ...otherPaths, ...stations, ...excludedStations].filter((name) => name !== null);
}

export class ContextInputAgent extends BaseAgent<typeof input, typeof output> {
  override readonly name = 'ContextInputAgent';
  override readonly description = 'Turns a request in plain words into a checked config.';
  override readonly mostlyWaits = true;
  override readonly usesLlm = true;
  readonly input = input;
  readonly output = output;

  /** Null with no key, and null with a warning if the reply cannot be trusted. */
  private async readByModel(request: string, context: AgentContext): Promise<Reading | null> {
    const jsonSchema = withoutBounds(z.toJSONSchema(readingSchema));
    const reply = await this.queryLlm(request, { system: PROMPT, jsonSchema });
    if (reply === null) return null;

    const { data: reading } = readingSchema.safeParse(this.extractJson(reply));
    if (!reading) {
      context.report(
        note('reply_not_used', "The model's reply was no valid config, so the request was read by patterns."),
      );
      return null;
    }
    const invented = namesIn(reading).find((name) => !request.includes(name));
    if (invented) {
      context.report(
        note(
          'reply_not_used',
          "The model's reply names '{invented}', which the request does not, so the request was read by patterns.",
          { invented },
        ),
      );
      return null;
    }
    return { ...reading, periodRange: reading.periodRange?.toSorted((a, b) => a - b) ?? null };
  }

  async run({ request }: z.output<typeof input>, context: AgentContext) {
    const byPatterns = readRequest(request);
    const byModel = await this.readByModel(request, context);
    const reading = byModel ?? { ...byPatterns.config, notUnderstood: byPatterns.unread };
    const parsedBy: 'model' | 'patterns' = byModel ? 'model' : 'patterns';
    const { notUnderstood, ...config } = reading;

    context.report(...notUnderstood.map((part) => doubt('not_understood', 'Not understood: "{part}".', { part })));
    if (!config.dataPath)
      context.report(
        doubt('no_data_named', 'The request names no data.', { fix: 'Give a path, in quotes if it has spaces.' }),
      );
    const onData = config.dataPath ? ` on ${config.dataPath}` : '';
    return {
      summary: `Read the request as the ${config.workflow} workflow${onData}.`,
      data: { config, notUnderstood, parsedBy },
    };
  }
}
