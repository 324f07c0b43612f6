/** Every key, for binding it and for the list that tells of it. */
import { useEffect, useEffectEvent } from 'react';
import { tinykeys } from 'tinykeys';

export const KEYS = {
  Everywhere: {
    screen: { keys: ['1', '2', '3', '4', '5', '6'], does: 'Go to a screen' },
    undo: { keys: ['$mod+z'], does: 'Undo' },
    redo: { keys: ['$mod+Shift+z', '$mod+y'], does: 'Redo' },
    help: { keys: ['Shift+?'], does: 'This list' },
  },
  Stations: {
    previous: { keys: ['ArrowUp', 'k'], does: 'Previous station' },
    next: { keys: ['ArrowDown', 'j'], does: 'Next station' },
    dropStation: { keys: ['d'], does: 'Mask the station, or bring it back' },
  },
  Values: {
    move: { keys: ['ArrowLeft', 'ArrowRight'], does: 'Move to a period' },
    extend: { keys: ['Shift+ArrowLeft', 'Shift+ArrowRight'], does: 'Select several periods' },
    toggle: { keys: ['x', 'y'], does: 'Mask or restore xy, yx there' },
    toggleOthers: { keys: ['g', 'p'], does: 'The same for diagonals, tipper' },
    toggleAll: { keys: ['a'], does: 'The same for all components' },
    deselect: { keys: ['Escape'], does: 'Select no period' },
  },
  Tools: {
    tool: { keys: ['m', 'r', 'q', 's'], does: 'Mask, restore, leave to QC, shift' },
    raise: { keys: ['u', 'i'], does: 'Raise the xy, yx curve' },
    lower: { keys: ['Shift+u', 'Shift+i'], does: 'Lower the xy, yx curve' },
    turn: { keys: [',', '.'], does: 'Turn the strike by 1°' },
    axes: { keys: ['t'], does: 'Measured or strike axes' },
    corrected: { keys: ['c'], does: 'Raw or corrected' },
    neighbours: { keys: ['n'], does: 'Show or hide neighbours' },
  },
};

const BY_NAME = { ...KEYS.Everywhere, ...KEYS.Stations, ...KEYS.Values, ...KEYS.Tools };

type Name = keyof typeof BY_NAME;

/** Each is told which of its keys was pressed. */
type Handlers = Partial<Record<Name, (which: number) => void>>;

/** Fields and dialogs keep their keys. A slider or the 3-D view has a use only for the arrows. */
function isTaken({ target, key }: KeyboardEvent): boolean {
  if (!(target instanceof Element)) return false;
  if (target.matches('[type=range], select, [role=application]')) return key.startsWith('Arrow');
  return target.closest('dialog, textarea, input:not([type=checkbox])') !== null;
}

export function useKeys(handlers: Handlers): void {
  const handle = useEffectEvent((event: KeyboardEvent, name: Name, which: number) => {
    const handler = handlers[name];
    if (!handler || isTaken(event)) return;
    event.preventDefault();
    handler(which);
  });
  useEffect(() => {
    const bindings = Object.entries(BY_NAME).flatMap(([name, { keys }]) => {
      return keys.map((key, which) => [key, (event: KeyboardEvent) => handle(event, name as Name, which)] as const);
    });
    return tinykeys(window, Object.fromEntries(bindings));
  }, []);
}
