/** What a station measures of a field, and the source of its adjoint field. Dipoles lie along the ground, and coils level. */
import { abs2, add, argDeg, div, mul, scale, sub, type Complex } from '../../numerics/complex';
import { complexAt, type Equations, type Term } from './equations';

/** An impedance is read as log10 ρ and the phase in degrees, and a tipper as its two parts. */
export interface Reading {
  station: number;
  quantity: 'impedance' | 'tipper';
}

/**
 * A sum of the field at the station, of its rise from the node on the left to that on the right, and of its flux up
 * through the ground between those.
 */
interface Form {
  field: number;
  rise: number;
  flux: number;
}

const FIELD: Form = { field: 1, rise: 0, flux: 0 };
const ONE: Complex = [1, 0];

/** The adjoint field is that of `sources`, plus `atStation` at the station's own node. */
export interface Adjoint {
  column: number;
  sources: Term[];
  atStation: Complex;
}

/** Every reading is the ratio of two forms: E over ∂E/∂z, −∂E/∂y over ∂E/∂z, or −ρ ∂H/∂n over H. */
function formsOf({ elements, mode }: Equations, column: number, quantity: Reading['quantity']): [Form, Form] {
  const { yM, groundZM } = elements.mesh;
  const runM = yM[column + 1]! - yM[column - 1]!;
  const dropM = groundZM[column + 1]! - groundZM[column - 1]!;
  const lengthM = Math.hypot(runM, dropM);
  // A node's flux is over half of that length.
  if (mode === 'tm') return [{ field: 0, rise: 0, flux: 2 / lengthM }, FIELD];
  const byZ = { field: 0, rise: dropM / lengthM ** 2, flux: (-2 * runM) / lengthM ** 2 };
  const againstY = { field: 0, rise: -runM / lengthM ** 2, flux: (-2 * dropM) / lengthM ** 2 };
  return [quantity === 'tipper' ? againstY : FIELD, byZ];
}

export function readStation(
  equations: Equations,
  field: Float64Array,
  { station, quantity }: Reading,
): { values: Complex; adjoint: () => Adjoint } {
  const { nRows, groundRow, omegaMu } = equations;
  const column = equations.elements.mesh.stationColumns[station]!;
  const terms: Record<keyof Form, Term[]> = {
    field: [[column, groundRow, ONE]],
    rise: [
      [column + 1, groundRow, ONE],
      [column - 1, groundRow, scale(ONE, -1)],
    ],
    flux: equations.surfaceFluxTerms(column),
  };
  const parts = ['field', 'rise', 'flux'] as const;
  const valueOf = ([termColumn, row, weight]: Term) => mul(weight, complexAt(field, termColumn * nRows + row));
  const sums = parts.map((part) => terms[part].map(valueOf).reduce(add));
  const evaluate = (form: Form) => parts.map((part, i) => scale(sums[i]!, form[part])).reduce(add);

  const [upper, lower] = formsOf(equations, column, quantity);
  const ratio = div(evaluate(upper), evaluate(lower));

  /** For the tipper itself, or the natural logarithm of the impedance. */
  function adjoint(): Adjoint {
    const divisor = evaluate(quantity === 'tipper' ? lower : upper);
    const negatedSlope = (part: keyof Form) => div(sub(scale(ratio, lower[part]), [upper[part], 0]), divisor);
    const sources = parts.flatMap((part) => {
      const factor = negatedSlope(part);
      return terms[part].map(([termColumn, row, weight]): Term => [termColumn, row, mul(factor, weight)]);
    });
    return { column, sources, atStation: scale(negatedSlope('flux'), -1) };
  }

  if (quantity === 'tipper') return { values: ratio, adjoint };
  const impedanceOhm = equations.mode === 'te' ? mul([0, -omegaMu], ratio) : ratio;
  return { values: [Math.log10(abs2(impedanceOhm) / omegaMu), argDeg(impedanceOhm)], adjoint };
}
