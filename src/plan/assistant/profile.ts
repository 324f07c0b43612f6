import * as z from 'zod';
import { parseOrExplain } from '../definition/validation';

/** An allowlist of tools, and what they are to make. A plug-in's assistant is one of these. */
export interface AssistantProfile {
  name: string;
  description: string;
  examples: string[];
  /** The config keys that the assistant needs, and what each is. */
  inputRoles: Record<string, string>;
  tools: string[];
  /** Products to make on the way, in order. */
  route?: string[];
  finalProduct: string;
  /** Guidance in Markdown. It can add no tool. */
  skills?: string[];
}

const profileSchema = z.strictObject({
  name: z.string().min(1),
  description: z.string().default(''),
  examples: z.array(z.string()).default([]),
  inputRoles: z.record(z.string(), z.string()).default({}),
  tools: z.array(z.string()).min(1),
  route: z.array(z.string()).optional(),
  finalProduct: z.string(),
  skills: z.array(z.string()).optional(),
});

export function parseProfile(value: unknown): AssistantProfile {
  return parseOrExplain(profileSchema, value, {
    name: 'An assistant',
    hint: 'An assistant has a name, examples, inputRoles, tools and a finalProduct.',
    keysAt: () => Object.keys(profileSchema.shape),
  });
}
