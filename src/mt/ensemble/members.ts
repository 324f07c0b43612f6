/** Which inversions make an ensemble, and which of them count. */
import { DataError } from '../data-error';
import type { Membership } from '../inversion/problem';
import { isAcceptableMisfit, rmsOf } from '../model/fit';
import type { Inversion } from '../model/inversion';
import { gridOf } from '../model/model';
import { groupBy } from '../numerics/arrays';
import { median } from '../numerics/statistics';

export type EnsembleMember = Inversion & { member: Membership };

export interface MemberFit {
  member: EnsembleMember;
  /** To the measured data. The other two go by the member's `comparableRms`. */
  rms: number;
  fitted: boolean;
  /** False for one that fits far worse than the rest, and so is no rival to them. */
  used: boolean;
}

/** A member is left out above this many times the members' median RMS, or their target if that is more. A judgement. */
const MAX_RMS_RATIO = 1.25;

const isMember = (inversion: Inversion): inversion is EnsembleMember => inversion.member !== undefined;

/** What all members must share, each as a value that can be compared as JSON. */
const SHARED: Record<string, (member: EnsembleMember) => unknown> = {
  strikes: ({ strikeDeg }) => strikeDeg,
  stations: ({ stations }) => stations.map(({ name, yM }) => [name, yM]),
  // Each member has its own strike, and so its own values.
  data: ({ fit }) => fit.map(({ station, frequency, component }) => [station, frequency, component]),
  errors: ({ fit }) => fit.map(({ error }) => error),
  meshes: ({ model }) => [
    model.mesh.xEdgesM,
    model.mesh.yEdgesM,
    model.mesh.zEdgesM,
    Array.from(gridOf(model).values, Number.isNaN),
  ],
  targets: ({ member }) => member.targetRms,
};

function checkAlike([first, ...others]: readonly EnsembleMember[]): void {
  for (const [what, valueOf] of Object.entries(SHARED)) {
    const expected = JSON.stringify(valueOf(first!));
    const odd = others.find((other) => JSON.stringify(valueOf(other)) !== expected);
    if (!odd) continue;
    throw new DataError(
      `Members ${first!.member.number} and ${odd.member.number} have different ${what}, so they are not of one ensemble.`,
      'Invert all members from the same stations and with the same settings. A sweep compares runs that differ.',
    );
  }
}

/** The members by rising number. Throws unless they belong together. */
export function asMembers(inversions: readonly Inversion[]): EnsembleMember[] {
  const plain = inversions.findIndex((inversion) => !isMember(inversion));
  if (plain >= 0) {
    throw new DataError(
      `members[${plain}] is a plain inversion, and no member of an ensemble.`,
      'Make each with Invert2DAgent or Invert3DAgent, and give it a member number of its own.',
    );
  }
  const members = inversions.filter(isMember).sort((a, b) => a.member.number - b.member.number);
  for (const [number, same] of groupBy(members, ({ member }) => member.number)) {
    if (same.length === 1) continue;
    throw new DataError(
      `Member ${number} is given ${same.length} times, which would narrow the spread.`,
      'Give each member a number of its own.',
    );
  }
  checkAlike(members);
  return members;
}

export function memberFits(members: readonly EnsembleMember[]): MemberFit[] {
  const { targetRms } = members[0]!.member;
  const usualRms = median(members.map(({ member }) => member.comparableRms));
  const limit = MAX_RMS_RATIO * Math.max(targetRms, usualRms);
  return members.map((member) => {
    const { comparableRms } = member.member;
    const fitted = isAcceptableMisfit(comparableRms, targetRms);
    return { member, rms: rmsOf(member.fit), fitted, used: comparableRms <= limit };
  });
}
