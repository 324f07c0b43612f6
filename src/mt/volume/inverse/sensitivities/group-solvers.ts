/** What one thread holds of a volume's groups of tasks. It takes up a group when it is first asked for that. */
import type { VolumeKernels } from '../../../../kernels/volume';
import { shapeOf, type VolumeMesh } from '../../mesh/volume-mesh';
import { firstValuesOf, type Product, type TaskGroup } from './simulator';
import { TaskSolver, type Fields, type Sensitivities, type Tolerances } from './task-solver';

/** A group, by its index, and a model on the whole mesh. */
interface GroupAt {
  group: number;
  log10Rho: Float64Array;
}

export class GroupSolvers {
  private readonly solvers = new Map<number, TaskSolver[]>();
  private readonly firstValues: number[];
  private readonly handBack: () => void;

  constructor(
    private readonly kernels: VolumeKernels,
    private readonly mesh: VolumeMesh,
    private readonly groups: readonly TaskGroup[],
    private readonly tolerances?: Tolerances,
  ) {
    this.firstValues = firstValuesOf(groups);
    this.handBack = kernels.arena.mark();
  }

  /** The values of the group's tasks, one after another. */
  simulate({ group, log10Rho }: GroupAt): Float64Array {
    return Float64Array.from(this.solversOf(group).flatMap((solver) => solver.simulate(log10Rho)));
  }

  /** Finds the sensitivities of the model that was last simulated. */
  sense(group: number): void {
    for (const solver of this.solversOf(group)) solver.sense();
  }

  /** Gives the part of a product that comes from some groups. */
  multiply({ groups, product }: { groups: readonly number[]; product: Product }): Float64Array {
    const part = new Float64Array('change' in product ? this.firstValues.at(-1)! : shapeOf(this.mesh).nCells);
    for (const group of groups) {
      let first = this.firstValues[group]!;
      for (const solver of this.solversOf(group)) {
        if ('change' in product) part.set(solver.times(product.change), first);
        else solver.addTransposed(product.values.subarray(first, first + solver.nValues), part, product.quantum);
        first += solver.nValues;
      }
    }
    return part;
  }

  /** With these, another thread can `sense` without simulating. */
  fieldsOf(group: number): Fields[] {
    return this.solversOf(group).map((solver) => solver.fields());
  }

  takeFields({ group, log10Rho, fields }: GroupAt & { fields: Fields[] }): void {
    for (const [t, solver] of this.solversOf(group).entries()) solver.takeFields(log10Rho, fields[t]!);
  }

  /** With these, another thread can `multiply` without solving. */
  sensitivitiesOf(group: number): Sensitivities[] {
    return this.solversOf(group).map((solver) => solver.sensitivities());
  }

  takeSensitivities({ group, log10Rho, sensitivities }: GroupAt & { sensitivities: Sensitivities[] }): void {
    for (const [t, solver] of this.solversOf(group).entries()) solver.takeSensitivities(log10Rho, sensitivities[t]!);
  }

  /** Makes room for other groups. */
  forget(): void {
    this.solvers.clear();
    this.handBack();
  }

  private solversOf(group: number): TaskSolver[] {
    const { kernels, mesh, groups, tolerances, solvers } = this;
    const own =
      solvers.get(group) ?? groups[group]!.tasks.map((task) => new TaskSolver(kernels, mesh, task, tolerances));
    solvers.set(group, own);
    return own;
  }
}
