/** One of the threads that the frequencies of a volume's inversion are spread over. */
import { workerData } from 'node:worker_threads';
import { GroupSolvers } from '../../../mt/volume/inverse/sensitivities/group-solvers';
import type { TaskGroup } from '../../../mt/volume/inverse/sensitivities/simulator';
import type { VolumeMesh } from '../../../mt/volume/mesh/volume-mesh';
import { sealed } from '../../../store/exchange';
import { serve } from '../threads/serve';
import { openVolumeKernels } from './volume-kernels';

export interface VolumeWork {
  mesh: VolumeMesh;
  groups: TaskGroup[];
  /** Room for the groups that it will be asked for. */
  bytes: number;
}

/** Large results are made ready for the store here. On the worker's main thread, such buffers would set off slow collections of its large heap. */
export class StoringSolvers extends GroupSolvers {
  sealedFields(group: number): Uint8Array {
    return sealed(this.fieldsOf(group));
  }

  sealedSensitivities(group: number): Uint8Array {
    return sealed(this.sensitivitiesOf(group));
  }
}

const { mesh, groups, bytes } = workerData as VolumeWork;
serve(new StoringSolvers(openVolumeKernels(bytes), mesh, groups));
