import type { Flag, FlagReason } from '../../mt/quality/flag';
import type { ScoredStation } from '../../mt/quality/survey-check';
import { measuredAt } from '../../mt/survey/station';
import { amountScale, type CategoryScale, type ColourName } from '../drawing/colours';
import { FLAG_NAMES } from '../names';
import { pseudosection, type Column, type Pseudosection } from './pseudosection';

/** Where a frequency has several flags, the last in this list shows. A flag that is not listed shows as good. */
const SHOWN_FLAGS: { reason: FlagReason; colour: ColourName }[] = [
  { reason: 'rho_phase_inconsistent', colour: 'yellow' },
  { reason: 'anomalous_phase', colour: 'paleOrange' },
  { reason: 'off_curve', colour: 'paleBlue' },
  { reason: 'suspect_near_field', colour: 'paleGreen' },
  { reason: 'reversed_polarity', colour: 'purple' },
  { reason: 'phase_out_of_quadrant', colour: 'orange' },
  { reason: 'high_error', colour: 'skyBlue' },
  { reason: 'outlier', colour: 'vermilion' },
  { reason: 'dead_band', colour: 'blue' },
  { reason: 'cultural_near_field', colour: 'darkGreen' },
  { reason: 'transition_zone', colour: 'midGreen' },
  { reason: 'near_field', colour: 'green' },
  { reason: 'junk_station', colour: 'black' },
  { reason: 'user_mask', colour: 'darkGrey' },
];

const GOOD = 0;

const FLAG_SCALE: CategoryScale = {
  kind: 'categories',
  categories: [
    { name: 'good', colour: 'grey' },
    ...SHOWN_FLAGS.map(({ reason, colour }) => ({ name: FLAG_NAMES[reason], colour })),
  ],
};

const categoryOf = (flag: Flag): number => 1 + SHOWN_FLAGS.findIndex(({ reason }) => reason === flag.reason);

function flagColumn({ raw, flags }: ScoredStation): Column {
  const values = raw.frequencies.map((_, i) => {
    if (!measuredAt(raw, i)) return null;
    const flagsHere = flags.filter(({ index }) => index === null || index === i);
    return Math.max(GOOD, ...flagsHere.map(categoryOf));
  });
  return { frequencies: raw.frequencies, values };
}

export function flagGrid(stations: readonly ScoredStation[]): Pseudosection {
  const caption = 'What quality control found at each station and period, in any component.';
  return pseudosection('flag_grid', caption, stations, (shown) => [
    { title: 'Findings', colours: FLAG_SCALE, columns: shown.map(flagColumn) },
  ]);
}

export const CONFIDENCE_MEANING = 'from 0 (none) to 1 (full)';

export function confidenceSection(stations: readonly ScoredStation[]): Pseudosection {
  const caption = `Confidence in the data at each station and period, ${CONFIDENCE_MEANING}.`;
  return pseudosection('confidence_section', caption, stations, (shown) => {
    const columns = shown.map(({ raw, confidence }) => ({ frequencies: raw.frequencies, values: confidence }));
    return [{ title: 'Confidence', colours: amountScale([0, 1], 'Confidence'), columns }];
  });
}
