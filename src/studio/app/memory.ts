/** The state of the page that outlasts a reload and a restart. The server keeps it. */
import { create } from 'zustand';
import { api, bodyOf } from './api';

let recalled: Record<string, unknown> = {};

/** For the stores that were made before the server had answered. */
const onRecall: (() => void)[] = [];

export async function recall(): Promise<void> {
  recalled = await bodyOf(api.memory.$get());
  for (const restore of onRecall) restore();
}

export const recalledAs = <State>(name: string) => recalled[`page-${name}`] as Partial<State> | undefined;

const unsaved = new Map<string, object>();

/** Values are sent in turn, and of those that wait only the last. The page says elsewhere if the studio does not answer. */
export function remember(name: string, value: object): void {
  unsaved.set(name, value);
  void navigator.locks.request(`mtflow-memory-${name}`, async () => {
    const json = unsaved.get(name) as Record<string, unknown> | undefined;
    unsaved.delete(name);
    if (json) await api.memory[':name'].$put({ param: { name: `page-${name}` }, json }).catch(() => null);
  });
}

/** A store whose whole state is remembered. Other tabs follow it, or each would write its own old state over the others' changes. */
export function createRemembered<State extends object>(name: string, initial: State) {
  const store = create<State>(() => initial);
  onRecall.push(() => {
    store.setState(recalledAs<State>(name) ?? {});
    const tabs = new BroadcastChannel(`mtflow-memory-${name}`);
    let isFollowing = false;
    tabs.onmessage = ({ data }: MessageEvent<State>) => {
      isFollowing = true;
      store.setState(data);
      isFollowing = false;
    };
    store.subscribe((state) => {
      if (isFollowing) return;
      tabs.postMessage(state);
      remember(name, state);
    });
  });
  return store;
}
