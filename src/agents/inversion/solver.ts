import * as z from 'zod';
import { convergenceChart } from '../../figures/charts/convergence';
import { doubt } from '../../mt/finding';
import { isAcceptableMisfit } from '../../mt/model/fit';
import { isArtifact } from '../../plan/results/artifact';
import type { Store } from '../../store/artifacts/store';
import { count, deck, figurePaths, inversion, type ReportOf } from '../fields';
import { loadVersioned } from '../framework/artifacts';
import { BaseAgent, type Readiness } from '../framework/base-agent';
import type { AgentContext } from '../framework/context';
import { saveSolvedShifts } from './presentation/solved-shifts';
import { solverOfDeck, solverOfDeckAgent } from './solvers/list';
import { solve } from './solvers/solve';
import type { Deck } from './solvers/solver';

const input = z.object({
  deck,
  maxIterations: z.int().min(1).max(999).optional().describe("The default is the deck's."),
  targetRms: z.number().positive().optional().describe("The default is the deck's."),
  stallSeconds: z
    .number()
    .positive()
    .default(7200)
    .describe('A solver that prints and writes nothing for this long is stopped.'),
});

const output = z.object({
  inversion,
  rms: z.number(),
  startRms: z.number(),
  iterations: count,
  converged: z.boolean().describe('Whether the misfit came within a tenth of the target.'),
  history: z.array(z.object({ iteration: count, rms: z.number() })),
  files: z.array(z.string()),
  figurePaths,
});

export class SolverAgent extends BaseAgent<typeof input, typeof output> {
  override readonly name = 'SolverAgent';
  override readonly description = 'Runs Occam2D or ModEM on a deck, and goes on from the last iteration after a crash.';
  override readonly mostlyWaits = true;
  override readonly isSolver = true;
  /** A checkpoint holds the program's own files, which none of these change. */
  override readonly checkpointIgnores = ['agent', 'input:maxIterations', 'input:stallSeconds'];
  override readonly wiring = { step: 'invert', requires: { deck: 'deck' }, produces: { inversion: 'inversion' } };
  override readonly inReport: ReportOf<typeof output> = { topic: 'model', title: 'The inversion' };
  readonly input = input;
  readonly output = output;

  override async checkReady({ sources }: Readiness): Promise<void> {
    await solverOfDeckAgent(sources.deck)?.checkReady();
  }

  override async ingredients({ deck: ref }: Record<string, unknown>, store: Store): Promise<Record<string, string>> {
    // Anything else is for the input's schema to refuse.
    if (!isArtifact(ref) || ref.kind !== 'deck') return {};
    const solver = solverOfDeck(await loadVersioned<Deck>(store, ref));
    return { solver: await solver.fingerprint() };
  }

  async run(options: z.output<typeof input>, context: AgentContext) {
    const deck = await context.read<Deck>(options.deck);
    const solver = solverOfDeck(deck);
    const deckLimits = solver.limitsIn(deck);
    const limits = {
      maxIterations: options.maxIterations ?? deckLimits.maxIterations,
      targetRms: options.targetRms ?? deckLimits.targetRms,
      stallSeconds: options.stallSeconds,
    };
    const { inversion, files } = await solve(solver, deck, limits, context);

    const { history } = inversion;
    const startRms = history[0]!.rms;
    const { rms, iteration: iterations } = history.at(-1)!;
    const converged = isAcceptableMisfit(rms, limits.targetRms);
    if (!converged) {
      context.report(
        doubt(
          'poor_fit',
          'The misfit stopped at {rms:2}, above the target of {targetRms}: the model does not explain the data within their errors.',
          { rms, targetRms: limits.targetRms },
        ),
      );
    }

    context.saveFigure(convergenceChart(history, limits.targetRms));
    saveSolvedShifts(context, inversion);
    const paths = Object.entries(files).map(([name, text]) => context.writeFile(name, text));
    const saved = await context.save('inversion', { ...inversion, targetRms: limits.targetRms });
    return {
      summary: `${solver.title} took the RMS from ${startRms.toFixed(2)} to ${rms.toFixed(2)} in ${iterations} iterations.`,
      data: { inversion: saved, rms, startRms, iterations, converged, history, files: paths },
    };
  }
}
