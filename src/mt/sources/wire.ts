/**
 * The impedance beside a grounded wire on a layered earth. The wire induces the TE mode along its length, and its two
 * electrodes add both modes (Ward and Hohmann 1988, Electromagnetic Methods in Applied Geophysics 1, 131).
 */
import { distanceM, offsetAlongM, type MapPoint } from '../geometry/map-points';
import type { LayeredEarth, LayeredImpedance } from '../layered/impedance';
import { add, div, mul, scale, sub, type Complex } from '../numerics/complex';
import { clamp } from '../numerics/rounding';
import type { Wire } from '../survey/station';
import { FIELD_UNITS_PER_OHM, MU0 } from '../tensor/impedance';
import { besselWeights, filterGrid, gaussPoints, type Term } from './hankel';
import { WavenumberEarth } from './wavenumber-earth';

/** The filter reaches from and to these products of wavenumber and distance. */
const FILTER = { least: 3e-4, greatest: 500, perDecade: 10 };

const MAX_PANELS = 100;

const STATION: MapPoint = { northM: 0, eastM: 0 };

const pointOn = ({ from, to }: Wire, share: number): MapPoint => ({
  northM: from.northM + share * (to.northM - from.northM),
  eastM: from.eastM + share * (to.eastM - from.eastM),
});

/** To its nearest point. */
export function distanceToWireM(wire: Wire): number {
  const { from, to } = wire;
  const along = from.northM * (from.northM - to.northM) + from.eastM * (from.eastM - to.eastM);
  return distanceM(STATION, pointOn(wire, clamp(along / distanceM(from, to) ** 2, 0, 1)));
}

/** The fields along an azimuth are sums over the wavenumbers: of the TE kernel with one set of weights, and the TM with the other. */
function weightsOf(wire: Wire, azimuthDeg: number) {
  const { from, to } = wire;
  const nearestM = distanceToWireM(wire);
  const farthestM = Math.max(distanceM(STATION, from), distanceM(STATION, to));
  const grid = filterGrid(FILTER.least / farthestM, FILTER.greatest / nearestM, FILTER.perDecade);

  const lengthAlongM = offsetAlongM(to, azimuthDeg) - offsetAlongM(from, azimuthDeg);
  const nPanels = Math.min(MAX_PANELS, Math.ceil((2 * distanceM(from, to)) / nearestM));
  const pieces = gaussPoints(0, 1, nPanels).map(({ at, weight }) => ({
    radius: distanceM(STATION, pointOn(wire, at)),
    coefficient: weight * lengthAlongM,
  }));
  function electrode(at: MapPoint, sign: number): Term {
    const radius = distanceM(STATION, at);
    return { radius, coefficient: (-sign * offsetAlongM(at, azimuthDeg)) / radius };
  }
  const tm = besselWeights(grid, 1, [electrode(from, 1), electrode(to, -1)]);
  const te = besselWeights(grid, 0, pieces).map((weight, n) => weight * grid.points[n]! - tm[n]!);
  return { wavenumbers: grid.points, te, tm };
}

/** The electric field along an azimuth over the magnetic field across it, with the sign that Zxy has. */
export function wireImpedance(wire: Wire, azimuthDeg: number): LayeredImpedance {
  const { wavenumbers, te, tm } = weightsOf(wire, azimuthDeg);

  return (earth: LayeredEarth, frequency: number, sensitivity?: Float64Array): Complex => {
    const omega = 2 * Math.PI * frequency;
    const iOmegaMu: Complex = [0, omega * MU0];
    const ground = new WavenumberEarth(earth);
    const slopes = sensitivity && { e: sensitivity.fill(0), h: new Float64Array(sensitivity.length) };
    let e: Complex = [0, 0];
    let h: Complex = [0, 0];
    for (let n = 0; n < wavenumbers.length; n++) {
      const wavenumber = wavenumbers[n]!;
      ground.tune(wavenumber, omega);
      const u = ground.surfaceValue('te');
      const sum: Complex = [wavenumber + u[0], u[1]];
      const kernel = div([te[n]!, 0], sum);
      e = sub(e, mul(iOmegaMu, kernel));
      h = add(h, scale(kernel, wavenumber));
      if (slopes) {
        const perLnU = mul(kernel, div(u, sum));
        ground.addSlopes(mul(iOmegaMu, perLnU), slopes.e);
        ground.addSlopes(scale(perLnU, -wavenumber), slopes.h);
      }
      const galvanic = scale(ground.surfaceValue('tm'), -tm[n]!);
      e = add(e, galvanic);
      if (slopes) ground.addSlopes(galvanic, slopes.e);
    }
    for (let k = 0; slopes && k < slopes.e.length; k += 2) {
      const ofE = div([slopes.e[k]!, slopes.e[k + 1]!], e);
      const ofH = div([slopes.h[k]!, slopes.h[k + 1]!], h);
      slopes.e.set(sub(ofE, ofH), k);
    }
    return scale(div(e, h), FIELD_UNITS_PER_OHM);
  };
}
