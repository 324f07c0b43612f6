/** One of the threads that a section's frequencies and modes are spread over. */
import { parentPort, workerData } from 'node:worker_threads';
import { TaskSolver, type ProductRequest } from '../../../mt/section/forward/task-solver';
import { bytesFor, type TaskGroup } from '../../../mt/section/forward/tasks';
import type { SectionMesh } from '../../../mt/section/mesh/section-mesh';
import { openKernels } from '../kernel-file';

export interface ThreadWork {
  mesh: SectionMesh;
  groups: TaskGroup[];
}

export type ThreadRequest = { simulate: Float64Array } | { multiply: ProductRequest };

const { mesh, groups } = workerData as ThreadWork;
const solver = new TaskSolver(openKernels(bytesFor(mesh, groups)), mesh, groups);
parentPort!.on('message', (request: ThreadRequest) => {
  parentPort!.postMessage(
    'simulate' in request ? solver.simulate(request.simulate) : solver.multiply(request.multiply),
  );
});
