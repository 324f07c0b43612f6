import { dimensionalityOf, type DimensionalityLimits } from '../../mt/tensor/dimensionality';
import type { PhaseTensor } from '../../mt/tensor/phase-tensor';
import type { StationTensors } from '../../mt/tensor/survey-tensors';
import type { CategoryScale } from '../drawing/colours';
import { pseudosection, type Pseudosection } from './pseudosection';

const CATEGORY_OF = { '1D': 0, '2D': 1, '3D': 2, undetermined: 3 };

export const DIMENSIONALITY_SCALE: CategoryScale = {
  kind: 'categories',
  categories: [
    { name: '1-D (layered)', colour: 'grey' },
    { name: '2-D', colour: 'blue' },
    { name: '3-D', colour: 'vermilion' },
    { name: 'too noisy to tell', colour: 'yellow' },
  ],
};

export function categoryOf(tensor: PhaseTensor, limits: DimensionalityLimits): number {
  return CATEGORY_OF[dimensionalityOf(tensor, limits)];
}

export function dimensionalityCaption({ skewThresholdDeg, ellipticityThreshold }: DimensionalityLimits): string {
  return `Whether the ground looks layered (1-D), has a strike (2-D), or varies in all directions (3-D). It is 3-D above a skew of ${skewThresholdDeg}°, and else 2-D above an ellipticity of ${ellipticityThreshold}, where these stand out from their errors.`;
}

export function dimensionalityGrid(stations: readonly StationTensors[], limits: DimensionalityLimits): Pseudosection {
  return pseudosection('dimensionality', dimensionalityCaption(limits), stations, (shown) => {
    const columns = shown.map(({ tensors }) => ({
      frequencies: tensors.map(({ frequency }) => frequency),
      values: tensors.map((tensor) => categoryOf(tensor, limits)),
    }));
    return [{ title: 'Dimensionality', colours: DIMENSIONALITY_SCALE, columns }];
  });
}
