/** The response of an earth for `Forward2DAgent`, on finer and finer meshes until it stands still. */
import { greatest } from 'd3-array';
import { DataError } from '../../mt/data-error';
import { doubt, type Finding } from '../../mt/finding';
import {
  emptyResponse,
  fillResponses,
  tasksOfMode,
  type StationResponse,
} from '../../mt/section/forward/earth-response';
import type { SectionMode } from '../../mt/section/forward/equations';
import { responseChanges, type ResponseChange } from '../../mt/section/forward/response-change';
import { groupTasks } from '../../mt/section/forward/tasks';
import { modelOfEarth } from '../../mt/section/mesh/cell-averages';
import type { Earth } from '../../mt/section/mesh/earth';
import { fitToEarth } from '../../mt/section/mesh/fitted-mesh';
import { forwardMesh } from '../../mt/section/mesh/forward-mesh';
import type { AgentContext } from '../framework/context';
import { withSimulator } from '../inversion/section/threads';

export interface Design {
  earth: Earth;
  /** They rise. */
  offsetsM: readonly number[];
  frequencies: readonly number[];
  refinement?: number;
  threads?: number;
}

export interface FoundResponse {
  responses: StationResponse[];
  /** The greatest that any value took. */
  refinement: number;
  /** One for each mode that did not stand still. */
  doubts: Finding[];
}

/** The usual mesh is checked against a coarser one, which costs little. Each finer one takes four times as long as the last. */
const REFINEMENTS = { coarser: 0.7, usual: 1, finer: [1.4, 2, 2.8] };

const MODES = ['te', 'tm'] as const;
const MEAN_OF = { te: 'conductivity', tm: 'logarithm' } as const;

/** One mode at some of the frequencies, on one mesh. */
interface Pass {
  mode: SectionMode;
  indices: readonly number[];
  refinement: number;
}

/** Gives the responses with that pass's values in place of any earlier ones. */
async function solve(design: Design, pass: Pass, earlier: readonly StationResponse[], context: AgentContext) {
  const { earth, offsetsM, frequencies, threads } = design;
  const { mode, indices, refinement } = pass;
  context.progress({ message: `${mode.toUpperCase()} at refinement ${refinement}` });
  const plain = forwardMesh(earth, offsetsM, frequencies, refinement);
  const mesh = mode === 'tm' ? fitToEarth(plain, earth) : plain;
  const chosenHz = indices.map((index) => frequencies[index]!);
  const groups = groupTasks(mesh, tasksOfMode(mode, earth, offsetsM.length, chosenHz));
  const hint = 'Lower refinement, narrow the band, or give fewer stations or simpler bodies.';
  const values = await withSimulator({ mesh, groups, threads, hint }, context, (simulator) =>
    simulator.simulate(modelOfEarth(mesh, earth, MEAN_OF[mode])),
  );
  const responses = structuredClone([...earlier]);
  fillResponses(responses, frequencies, groups, values);
  return responses;
}

const AT_FINEST = {
  detail: 'On a contact or a bend of the ground it has no one value.',
  fix: 'Move any station that stands on one.',
};

/** `obstacle` is what ruled out a finer mesh, if anything did. */
function unsettled(changes: readonly ResponseChange[], { frequencies }: Design, obstacle?: string): Finding {
  const worst = greatest(changes, ({ excess }) => excess)!;
  const offsets = [...new Set(changes.map(({ offsetM }) => `${offsetM} m`))];
  const text =
    'The response has not stood still at {offsets}: the last refinement changed it by up to {change}, at {offsetM} m and {frequency} Hz.';
  const values = { offsets, change: worst.text, offsetM: worst.offsetM, frequency: frequencies[worst.index]! };
  const why = obstacle === undefined ? AT_FINEST : { obstacle, detail: 'It could not be refined further. {obstacle}' };
  return doubt('response_unsettled', text, { ...values, ...why });
}

/** Only the frequencies that still change go on to the next mesh. */
async function refineUntilStill(
  design: Design,
  usual: Pass,
  found: FoundResponse,
  context: AgentContext,
): Promise<FoundResponse> {
  const { mode } = usual;
  let { responses, refinement } = found;
  const coarser = await solve(design, { ...usual, refinement: REFINEMENTS.coarser }, responses, context);
  let changes = responseChanges(coarser, responses, mode, usual.indices);
  let obstacle: string | undefined;
  for (const finer of REFINEMENTS.finer) {
    if (changes.length === 0) break;
    const indices = [...new Set(changes.map(({ index }) => index))];
    const before = responses;
    try {
      responses = await solve(design, { mode, indices, refinement: finer }, before, context);
    } catch (error) {
      if (!(error instanceof DataError)) throw error;
      obstacle = error.message;
      break;
    }
    changes = responseChanges(before, responses, mode, indices);
    refinement = Math.max(refinement, finer);
  }
  const doubts = changes.length > 0 ? [unsettled(changes, design, obstacle)] : [];
  return { responses, refinement, doubts: [...found.doubts, ...doubts] };
}

/** A given refinement is the only mesh, and is not checked. */
export async function findResponse(design: Design, context: AgentContext): Promise<FoundResponse> {
  const refinement = design.refinement ?? REFINEMENTS.usual;
  const indices = [...design.frequencies.keys()];
  let found: FoundResponse = { responses: design.offsetsM.map(emptyResponse), refinement, doubts: [] };
  for (const mode of MODES) {
    const pass = { mode, indices, refinement };
    found = { ...found, responses: await solve(design, pass, found.responses, context) };
    if (design.refinement === undefined) found = await refineUntilStill(design, pass, found, context);
  }
  return found;
}
