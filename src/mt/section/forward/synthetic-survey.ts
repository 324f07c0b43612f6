/** A computed response as the survey that a crew would bring back. */
import { range } from 'd3-array';
import { randomLcg, randomNormal } from 'd3-random';
import { localProjection, type Geographic } from '../../geometry/projection';
import { DEG } from '../../numerics/angles';
import { abs, scale, type Complex } from '../../numerics/complex';
import { COMPONENTS, emptyCurves, isTipper, type Component, type Station } from '../../survey/station';
import { impedanceOf } from '../../tensor/impedance';
import { groundZM, type Earth } from '../mesh/earth';
import type { StationResponse } from './earth-response';

export interface SurveyDesign {
  earth: Earth;
  frequencies: readonly number[];
  strike: number;
  /** Where y = 0. */
  origin: Geographic;
  /** Where z = 0. */
  datumElevationM: number;
  /** Standard deviations: as a fraction of √|Z_TE Z_TM|, of the tipper, and of log10 of each mode's shift. */
  noise: number;
  tipperNoise: number;
  staticShift: number;
  seed: number;
}

/** Neighbouring seeds of a linear congruential generator start alike, so its first numbers are passed over. */
const N_DISCARDED = 16;

function normalsFrom(seed: number): () => number {
  const uniform = randomLcg(seed);
  for (let i = 0; i < N_DISCARDED; i++) uniform();
  return randomNormal.source(uniform)();
}

function soundingOf(response: StationResponse, design: SurveyDesign, normal: () => number) {
  const { frequencies } = design;
  const falling = range(frequencies.length).sort((a, b) => frequencies[b]! - frequencies[a]!);
  const teGain = 10 ** ((design.staticShift * normal()) / 2);
  const tmGain = 10 ** ((design.staticShift * normal()) / 2);
  const values = emptyCurves<Complex>(frequencies.length);
  const errors = emptyCurves<number>(frequencies.length);
  for (const [row, i] of falling.entries()) {
    const exact: Record<Component, Complex> = {
      xx: [0, 0],
      xy: scale(impedanceOf(response.rho_te[i]!, response.phase_te[i]!, frequencies[i]!), teGain),
      yx: scale(impedanceOf(response.rho_tm[i]!, response.phase_tm[i]!, frequencies[i]!), -tmGain),
      yy: [0, 0],
      tx: [0, 0],
      ty: [response.tipper_re[i]!, response.tipper_im[i]!],
    };
    const impedanceError = design.noise * Math.sqrt(abs(exact.xy) * abs(exact.yx));
    for (const component of COMPONENTS) {
      const error = isTipper(component) ? design.tipperNoise : impedanceError;
      const [re, im] = exact[component];
      values[component][row] = [re + error * normal(), im + error * normal()];
      errors[component][row] = error > 0 ? error : null;
    }
  }
  const rotation = frequencies.map(() => design.strike);
  return { frequencies: falling.map((i) => frequencies[i]!), rotation, values, errors };
}

/** In strike axes, on a line across strike. */
export function syntheticSurvey(responses: readonly StationResponse[], design: SurveyDesign): Station[] {
  const normal = normalsFrom(design.seed);
  const projection = localProjection(design.origin);
  const nDigits = Math.max(2, String(responses.length).length);
  return responses.map((response, i) => {
    const name = `S${String(i + 1).padStart(nDigits, '0')}`;
    const yM = response.offset_m;
    const place = { northM: -yM * Math.sin(design.strike * DEG), eastM: yM * Math.cos(design.strike * DEG) };
    return {
      name,
      id: name,
      file: name,
      ...projection.toGeographic(place),
      elevation: design.datumElevationM - groundZM(design.earth, yM),
      ...soundingOf(response, design, normal),
      history: ['Synthetic: computed from a 2-D earth, not measured.'],
    };
  });
}
