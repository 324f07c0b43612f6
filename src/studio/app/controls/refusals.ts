/** Text that was typed and not taken. It stays in its field until it is mended. */
import { hintOf, messageOf } from '../../../plan/plan-error';
import { createRemembered } from '../memory';
import { inPageWords } from '../page-words';

export interface FieldId {
  /** The survey whose runs depend on it. Absent for a field that only changes a view. */
  project?: string;
  /** As a person would name it. Two fields that set one thing have one name. */
  name: string;
}

export interface Typed extends FieldId {
  text: string;
}

export interface Refusal extends Typed {
  message: string;
}

const useStore = createRemembered('refusals', { refusals: [] as Refusal[] });

const isOf = ({ project, name }: FieldId, refusal: Refusal): boolean =>
  refusal.project === project && refusal.name === name;

export function forgetRefusal(field: FieldId): void {
  const { refusals } = useStore.getState();
  const others = refusals.filter((refusal) => !isOf(field, refusal));
  if (others.length < refusals.length) useStore.setState({ refusals: others });
}

/** Which step judged a value means nothing beside its field. */
const JUDGE = /^(Step '[^']*'( \(\w+\))?|The request): /;

export function refuse(typed: Typed, error: unknown): void {
  const message = inPageWords(`${messageOf(error).replace(JUDGE, '')} ${hintOf(error) ?? ''}`);
  forgetRefusal(typed);
  useStore.setState(({ refusals }) => ({ refusals: [...refusals, { ...typed, message }] }));
}

export const useRefusal = (field: FieldId): Refusal | undefined =>
  useStore(({ refusals }) => refusals.find((refusal) => isOf(field, refusal)));

export const refusalsOf = (project: string): Refusal[] =>
  useStore.getState().refusals.filter((refusal) => refusal.project === project);

export function useRefusalsOf(project: string): Refusal[] {
  useStore();
  return refusalsOf(project);
}
