/** A request to the assistant, once it has been checked. */
import type { Run } from '../protocol/messages';
import type { AssistRequest } from '../protocol/requests';
import type { AssistantProfile } from './profile';
import type { Tool } from './tools';

/** A request of several tasks, or on several surveys. Each part is a child run. */
export interface Split {
  run: Run;
  parts: { name: string; request: AssistRequest }[];
  /** What it cost to have a model read the request. */
  readingCostUsd?: number | null;
  /** What the user should know of how the request was read. */
  warnings?: string[];
}

/** One task on one survey, which has no parts. */
export interface Assignment extends Split {
  request: string;
  profile: AssistantProfile;
  tools: Tool[];
  maxToolCalls: number;
  maxRecoveries: number;
  /**
   * What is done with a change to the route. A run that version 0.1 or 0.2 began has none, and is replayed by their rules:
   * any tool is taken as the next, none runs twice, and the final product is enough to finish.
   */
  changes?: NonNullable<AssistRequest['changes']>;
}

export const isOneTask = (checked: Split): checked is Assignment => checked.parts.length === 0;
