import { investigationDepthsM } from '../../../mt/interpretation/resolved-region';
import type { Inversion } from '../../../mt/model/inversion';
import type { IterationProgress } from '../../../plan/protocol/messages';
import type { ArtifactRef } from '../../../plan/results/artifact';
import type { AgentContext } from '../../framework/context';

/** The fit is most of an inversion's bytes, and a section needs only the depths that it gives. */
function withoutFit(inversion: Inversion): Inversion {
  const depthsM = investigationDepthsM(inversion);
  const stations = inversion.stations.map((station, i) => ({
    ...station,
    depthOfInvestigationM: depthsM[i] ?? undefined,
  }));
  return { ...inversion, stations, fit: [] };
}

/** The model of each iteration, stored so that whoever watches the run can draw it. */
export class InterimModels {
  private readonly byIteration = new Map<number, ArtifactRef<'inversion'>>();

  constructor(private readonly context: AgentContext) {}

  /** Gives every iteration so far. */
  async add(inversion: Inversion): Promise<IterationProgress[]> {
    const { history } = inversion;
    const last = history.at(-1);
    if (last) this.byIteration.set(last.iteration, await this.context.save('inversion', withoutFit(inversion)));
    return history.map(({ iteration, rms }) => ({ iteration, rms, model: this.byIteration.get(iteration) }));
  }
}
