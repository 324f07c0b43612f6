import type { Timeline } from '../../../client/observe/timeline';
import { StateMark } from './state-mark';

/** An assistant's way to its final product: the steps that stand, and those that are ahead. */
export function Route({ run: { steps, routeAhead = [] } }: { run: Timeline }) {
  const standing = steps.filter(({ replacedBy }) => !replacedBy);
  const ahead = routeAhead.map((name) => ({ name, state: 'pending' as const }));
  return (
    <ol className="route" aria-label="Route">
      {[...standing, ...ahead].map(({ name, state }) => (
        <li key={name} className={state}>
          <StateMark state={state} /> {name}
        </li>
      ))}
    </ol>
  );
}
