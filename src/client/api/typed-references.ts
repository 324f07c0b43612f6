import { referenceTo } from '../../plan/definition/references';
import type { AgentResult } from '../../plan/results/result';

/** A reference to a value of type `T`, and through its keys to the parts of that value. */
export type Ref<T> = { readonly $refersTo: T } & (T extends object
  ? { readonly [Key in keyof T]-?: Ref<T[Key]> }
  : unknown);

/** `Steps` maps each earlier step's name to its data. Unchained `addStep` calls know none, and so are not checked. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
type Unchecked = any;

/** `AgentResult` is an interface, and an interface does not fit an input that takes any key, such as a report's. */
type PlainResults<Steps> = { [Name in keyof Steps]: Pick<AgentResult<Steps[Name]>, keyof AgentResult> };

export type Results<Steps> = [keyof Steps] extends [never] ? Unchecked : PlainResults<Steps>;

export interface References<Steps> {
  steps: [keyof Steps] extends [never] ? Unchecked : Ref<PlainResults<Steps>>;
  config: Unchecked;
}

type StepPath<Steps> = {
  [Name in keyof Steps & string]:
    Name | `${Name}.${keyof AgentResult}` | `${Name}.data.${keyof Steps[Name] & string}${'' | `.${string}`}`;
}[keyof Steps & string];

/** The same as text, as in a plan file. */
type ReferenceText<Steps> =
  `\${{ ${'steps' | 'config' | `config.${string}` | `steps.${[keyof Steps] extends [never] ? string : StepPath<Steps>}`} }}`;

export type Mapping<Input, Steps> = {
  [Key in keyof Input]?: Input[Key] | { readonly $refersTo: Input[Key] | null } | ReferenceText<Steps>;
};

/** An object on which every chain of keys turns, as JSON, into the text of that reference. */
function pathTo(...path: string[]): unknown {
  function get(_: object, key: string | symbol): unknown {
    if (key === 'toJSON') return () => referenceTo(...path);
    return typeof key === 'string' ? pathTo(...path, key) : undefined;
  }
  return new Proxy({}, { get });
}

export const references = <Steps>(): References<Steps> =>
  ({ steps: pathTo('steps'), config: pathTo('config') }) as References<Steps>;
