import { range } from 'd3-array';
import type { ProductRequest, ShareProducts } from './share-solver';
import { countValues, type Share } from './tasks';

/** A `ShareSolver`, here or in another thread. */
export interface Member {
  simulate(log10Rho: Float64Array): Float64Array | Promise<Float64Array>;
  multiply(request: ProductRequest): ShareProducts | Promise<ShareProducts>;
}

/** Consecutive shares for each of at most `nMembers`. */
export function divideAmong(shares: readonly Share[], nMembers: number): Share[][] {
  const nUsed = Math.min(nMembers, shares.length);
  const firstOf = (member: number) => Math.round((member * shares.length) / nUsed);
  return range(nUsed).map((member) => shares.slice(firstOf(member), firstOf(member + 1)));
}

/** A section's response and sensitivities, from members that each have some of the shares. */
export class Simulator {
  private readonly firstValues: number[];
  private readonly nValues: number;

  constructor(
    private readonly members: readonly Member[],
    sharesByMember: readonly Share[][],
  ) {
    this.firstValues = members.map((_, i) => countValues(sharesByMember.slice(0, i).flat()));
    this.nValues = countValues(sharesByMember.flat());
  }

  async simulate(log10Rho: Float64Array): Promise<Float64Array> {
    return this.join(await Promise.all(this.members.map(async (member) => member.simulate(log10Rho))));
  }

  async multiply({ vector, gains, values }: ProductRequest): Promise<{ values: Float64Array; total: Float64Array }> {
    const replies = await Promise.all(
      this.members.map(async (member, i) => {
        const [start, end] = this.firstValues.slice(i);
        return member.multiply({ vector, gains: gains.slice(start, end), values: values.slice(start, end) });
      }),
    );
    const total = new Float64Array(vector.length);
    for (const ofShare of replies.flatMap(({ totals }) => totals)) {
      for (let cell = 0; cell < total.length; cell++) total[cell]! += ofShare[cell]!;
    }
    return { values: this.join(replies.map((reply) => reply.values)), total };
  }

  private join(byMember: readonly Float64Array[]): Float64Array {
    const values = new Float64Array(this.nValues);
    for (const [i, part] of byMember.entries()) values.set(part, this.firstValues[i]);
    return values;
  }
}

export type Simulation = Pick<Simulator, 'simulate' | 'multiply'>;
