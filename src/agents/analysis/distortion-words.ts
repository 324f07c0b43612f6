/** What `DistortionAgent` says of a decomposition. */
import type { Decomposition } from '../../mt/decomposition/decompose-survey';
import { MAX_SHEAR_DEG, MAX_TWIST_DEG, MIN_TENSORS, type Omission } from '../../mt/decomposition/station-fit';
import type { PeriodRun, Verdict } from '../../mt/decomposition/verdict';
import { doubt, note, type Finding } from '../../mt/finding';
import type { Layout } from '../../mt/geometry/layout';
import { groupBy } from '../../mt/numerics/arrays';
import { significant } from '../../mt/numerics/rounding';
import { rms } from '../../mt/numerics/statistics';
import { strikeText, acrossLineText } from '../../mt/tensor/strike';
import { strikeInWords } from './strike-words';

const WHY_OMITTED: Record<Omission, string> = {
  too_few_tensors: `that needs all four impedance elements at ${MIN_TENSORS} periods or more`,
  undetermined: 'they are too noisy, or too far from any distorted 2-D earth, to have a twist and a shear',
  out_of_bounds: `they would need a shear over ${MAX_SHEAR_DEG}° or a twist over ${MAX_TWIST_DEG}°, which points to a reversed or misaligned sensor, or to 3-D ground`,
};

export function omissionDoubts({ omitted }: Decomposition): Finding[] {
  return [...groupBy(omitted, ({ reason }) => reason)].map(([reason, rows]) => {
    const names = rows.map(({ station }) => station);
    return doubt('distortion_not_removed', `Distortion was NOT removed at {stations}: ${WHY_OMITTED[reason]}.`, {
      stations: names,
    });
  });
}

/** A wrong strike misfits 2-D data too, so then the misfit cannot be laid to the earth alone. */
function causeOfMisfit({ axesAreRuledOut }: Decomposition): string {
  return axesAreRuledOut ? 'The given strike is wrong, or the data are 3-D' : 'The data are 3-D';
}

const PERIOD_DIGITS = 4;

const endsOf = ({ shortestS, longestS }: PeriodRun): number[] =>
  [shortestS, longestS].map((periodS) => significant(periodS, PERIOD_DIGITS));

const runText = (run: PeriodRun): string => `${[...new Set(endsOf(run))].join('–')} s`;

/** Where the model fails, and where it does not. Large errors let it fit any earth, and then no band is advised. */
function bandDoubt(decomposition: Decomposition, { runs3D, bestRun2D }: Verdict): Finding {
  const values = { cause: causeOfMisfit(decomposition), bands: runs3D.map(runText) };
  const failing = (detail: string, fix?: string) =>
    doubt('bands_3d', '{cause} at {bands}.', { ...values, detail, fix });
  if (!bestRun2D) return failing('That leaves no band that is wide enough to fit alone.');
  const percent = Math.round(100 * bestRun2D.failingShare);
  const fitting = `At ${runText(bestRun2D)} the model fails at ${percent} % of the tensors`;
  if (decomposition.isTooNoisyToTest) return failing(`${fitting}, but large errors may hide more.`);
  return failing(`${fitting}.`, `Consider periodRange=${endsOf(bestRun2D).join()}.`);
}

export function misfitDoubts(decomposition: Decomposition, verdict: Verdict): Finding[] {
  const { is3D, failingShare, stations3D, runs3D, noisyStations } = verdict;
  const cause = causeOfMisfit(decomposition);
  const doubts: Finding[] = [];
  if (is3D) {
    const percent = Math.round(100 * failingShare);
    doubts.push(
      doubt('data_3d', '{cause}: a distorted 2-D earth fails to fit {percent} % of the tensors.', {
        cause,
        percent,
        detail:
          "The twists, shears and regional curves are only a compromise. This test is stricter than the phase tensor's: it asks for one strike, and one twist and shear at each station.",
      }),
    );
  } else if (stations3D.length > 0) {
    doubts.push(
      doubt('stations_3d', '{cause} at {stations}: a distorted 2-D earth fails to fit them.', {
        cause,
        stations: stations3D,
      }),
    );
  }
  if (!is3D && decomposition.isTooNoisyToTest) {
    doubts.push(
      doubt(
        'dimensionality_unknown',
        'The errors are so large that 3-D data would fit too, so the dimensionality is undetermined.',
      ),
    );
  }
  if (runs3D.length > 0) doubts.push(bandDoubt(decomposition, verdict));
  if (noisyStations.length > 0) {
    doubts.push(
      doubt('errors_too_small', 'The data scatter about the model by far more than their error bars at {stations}.', {
        stations: noisyStations,
      }),
    );
  }
  return doubts;
}

/** What to know of the regional curves before using them. */
export function regionalNotes(
  { stations, axesDeg }: Decomposition,
  verdict: Verdict,
  hasStrike: boolean,
  layout: Layout,
): Finding[] {
  const notes: Finding[] = [];
  if (!hasStrike) {
    notes.push(
      note('axes_across_line', 'With no strike, the axes are taken {direction}, at {axes}.', {
        direction: acrossLineText(layout),
        axes: strikeText(axesDeg),
        detail: 'Twist and shear hold only in those axes.',
      }),
    );
  }
  if (verdict.failsOutsideBand)
    notes.push(
      note('fails_outside_band', 'The model fails outside periodRange.', { fix: 'Give later steps the same band.' }),
    );
  const masked = stations.flatMap((station) => station.masked);
  if (masked.length > 0) {
    const nOutOfQuadrant = masked.filter(({ reason }) => reason === 'out_of_quadrant').length;
    notes.push(
      note(
        'values_lost',
        'Regional values masked: {nOutOfQuadrant} for a phase that no 2-D earth gives, and {nIncomplete} for want of a measured element.',
        { nOutOfQuadrant, nIncomplete: masked.length - nOutOfQuadrant, fix: 'Look in masked.csv for them.' },
      ),
    );
  }
  return notes;
}

export function summaryOf(decomposition: Decomposition, verdict: Verdict, givenDeg?: number): string {
  const { stations, omitted } = decomposition;
  const twistDeg = rms(stations.map((station) => station.twistDeg));
  const shearDeg = rms(stations.map((station) => station.shearDeg));
  const removed = `Removed a typical twist of ${twistDeg.toFixed(1)}° and shear of ${shearDeg.toFixed(1)}° at ${stations.length} of ${stations.length + omitted.length} stations`;
  const opening = verdict.is3D ? `${causeOfMisfit(decomposition)}. ` : '';
  return `${opening}${removed}, with an RMS of ${verdict.rms.toFixed(2)}; ${strikeInWords(decomposition, givenDeg)}.`;
}
