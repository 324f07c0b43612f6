/** What every agent that writes a solver's input files shares. */
import * as z from 'zod';
import type { Files } from '../../formats/solvers/files';
import { count, dataUsed, deck, figurePaths } from '../fields';
import type { AgentContext } from '../framework/context';
import type { Deck, DeckSolver } from '../inversion/solvers/solver';

export const deckOutput = z.object({
  deck,
  files: z.array(z.string()),
  nStations: count,
  nFrequencies: count,
  nData: count,
  dataUsed,
  nParameters: count,
  startingResistivity: z.number(),
  figurePaths,
});

export interface WrittenDeck extends Pick<Deck, 'section' | 'volume'> {
  solver: DeckSolver;
  files: Files;
  /** Whatever a station has beside its name becomes a column of `stations.csv`. */
  stations: readonly { name: string }[];
  /** The names that the solver knows the stations by. */
  codes: readonly string[];
}

/** Writes a deck's files and its table of stations, and stores it for `SolverAgent`. */
export async function saveDeck(context: AgentContext, deck: WrittenDeck) {
  const { solver, files, stations, codes, section, volume } = deck;
  const rows = stations.map(({ name, ...position }, i) => ({ station: name, code: codes[i]!, ...position }));
  context.saveTable('stations', Object.keys(rows[0]!) as ('station' | 'code')[], rows);
  const names = Object.fromEntries(rows.map(({ code, station }) => [code, station]));
  const stored: Deck = { solver: solver.name, files, names, section, volume };
  return {
    deck: await context.save('deck', stored),
    files: Object.entries(files).map(([name, text]) => context.writeFile(name, text)),
  };
}

export function elevationsByName(stations: readonly { name: string; elevationM: number | null }[]) {
  return Object.fromEntries(stations.map(({ name, elevationM }) => [name, elevationM]));
}

/** A deck that does not read back as it was meant is a fault of ours, and must not reach a solver. */
export function checkReadBack(claim: string, holds: boolean): void {
  if (!holds) throw new RangeError(`The deck failed its own check that ${claim}.`);
}
