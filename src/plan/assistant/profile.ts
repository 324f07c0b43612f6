/** An assistant's description, from which the command line, the studio and the workflow build all else. */
import * as z from 'zod';
import { parseOrExplain } from '../definition/validation';

/** What a file can be seen to hold. */
const CONTENTS = ['soundings', 'positions', 'masks', 'boreholes', 'horizons', 'tem', 'elevation'] as const;

export type Content = (typeof CONTENTS)[number];

/** An input that the user chooses. Its value reaches every tool that has an input of its name. */
export interface InputRole {
  description: string;
  /** `files` are several, in order. */
  kind?: 'file' | 'folder' | 'files';
  /** With this, the role is found in the survey's folder without being named. */
  holds?: Content;
  required?: boolean;
}

export interface AssistantProfile {
  name: string;
  /** With the examples, this is what a request is matched against. */
  description: string;
  /** Who the model is to be. */
  persona?: string;
  examples: string[];
  /** By config key. Words alone describe a role that is required. */
  inputRoles: Record<string, string | InputRole>;
  /** One that is `planned` is listed, and does not run. */
  status?: 'stable' | 'experimental' | 'planned';
  /** The environment variables that its worker must have, each with what it gives. */
  needs?: Record<string, string>;
  /** The agents that it may use. */
  tools: string[];
  /** Products to make on the way, in order. */
  route?: string[];
  finalProduct: string;
  /** Its tools start from the settings of this preset's steps. */
  preset?: string;
  /** In Markdown. They can add no tool. */
  skills?: string[];
}

const roleSchema = z.strictObject({
  description: z.string(),
  kind: z.enum(['file', 'folder', 'files']).optional(),
  holds: z.enum(CONTENTS).optional(),
  required: z.boolean().optional(),
});

const profileSchema = z.strictObject({
  name: z.string().min(1),
  description: z.string().default(''),
  persona: z.string().optional(),
  examples: z.array(z.string()).default([]),
  inputRoles: z.record(z.string(), z.union([z.string(), roleSchema])).default({}),
  status: z.enum(['stable', 'experimental', 'planned']).optional(),
  needs: z.record(z.string(), z.string()).optional(),
  tools: z.array(z.string()).min(1),
  route: z.array(z.string()).optional(),
  finalProduct: z.string(),
  preset: z.string().optional(),
  skills: z.array(z.string()).optional(),
});

export function parseProfile(value: unknown): AssistantProfile {
  return parseOrExplain(profileSchema, value, {
    name: 'An assistant',
    hint: 'An assistant has a name, examples, inputRoles, tools and a finalProduct.',
    keysAt: () => Object.keys(profileSchema.shape),
  });
}

/** The role of the survey itself. */
export const SURVEY_ROLE = 'path';

/** What the built-in agents' inputs of these names take. */
const USUAL_ROLES: Record<string, Pick<InputRole, 'kind' | 'holds'>> = {
  [SURVEY_ROLE]: { kind: 'folder', holds: 'soundings' },
  coordinates: { holds: 'positions' },
  masks: { holds: 'masks' },
  boreholes: { holds: 'boreholes' },
  horizons: { holds: 'horizons' },
  tem: { kind: 'folder', holds: 'tem' },
  topography: { holds: 'elevation' },
};

export type Role = InputRole & Required<Pick<InputRole, 'kind' | 'required'>> & { name: string };

export function rolesOf({ inputRoles }: Pick<AssistantProfile, 'inputRoles'>): Role[] {
  return Object.entries(inputRoles).map(([name, role]) => ({
    name,
    kind: 'file',
    required: true,
    ...USUAL_ROLES[name],
    ...(typeof role === 'string' ? { description: role } : role),
  }));
}

/** Null if it can run. `environment` is its worker's; without one, only its status counts. */
export function whyNotReady(
  { status, needs = {} }: AssistantProfile,
  environment?: Readonly<Record<string, string | undefined>>,
): string | null {
  if (status === 'planned') return 'It is planned, and does not run yet.';
  const missing = environment && Object.keys(needs).find((variable) => !environment[variable]);
  return missing ? `It needs ${needs[missing]}: set ${missing}.` : null;
}
