/** Pseudosections of the observed data beside what the model predicts. */
import { fitCurves, type FitPoint } from '../../mt/model/fit-curves';
import type { Inversion } from '../../mt/model/inversion';
import { groupBy } from '../../mt/numerics/arrays';
import { APPARENT_RESISTIVITY, phaseScale, resistivityScale, type ColourScale } from '../drawing/colours';
import { modeName } from '../names';
import { pseudosection, type Pseudosection } from './pseudosection';

export const SIDES = ['observed', 'predicted'] as const;

export type Side = (typeof SIDES)[number];

export const SIDE_TITLES = { observed: 'Observed', predicted: 'Predicted' };

/** What was fitted in one mode. */
export interface ModeFit {
  mode: string;
  /** In the order of the model's stations, each by falling frequency. */
  stations: { name: string; points: FitPoint[] }[];
  /** A quantity's name goes in the names of files. */
  quantities: { name: string; title: string; colours: ColourScale; of: (value: FitPoint[Side]) => number }[];
}

export function modeFits({ stations, fit }: Inversion): ModeFit[] {
  const rowsByStation = groupBy(fit, ({ station }) => station);
  const curves = stations.map(({ name }) => fitCurves(rowsByStation.get(name) ?? []));
  const modes = new Set(
    curves.flatMap((byMode) => [...byMode].filter(([, points]) => points.length > 0).map(([mode]) => mode)),
  );
  const logResistivity = ({ resistivity }: FitPoint[Side]) => Math.log10(resistivity);
  return [...modes].map((mode) => {
    const inMode = stations.map(({ name }, i) => {
      return { name, points: (curves[i]!.get(mode) ?? []).toSorted((a, b) => b.frequency - a.frequency) };
    });
    const observed = inMode.flatMap(({ points }) => points.map((point) => logResistivity(point.observed)));
    const colours = resistivityScale(observed.filter(Number.isFinite), APPARENT_RESISTIVITY);
    const quantities: ModeFit['quantities'] = [
      { name: 'resistivity', title: 'apparent resistivity', colours, of: logResistivity },
      { name: 'phase', title: 'phase', colours: phaseScale(), of: ({ phaseDeg }) => phaseDeg },
    ];
    return { mode, stations: inMode, quantities };
  });
}

export function fitCaption(mode: string): string {
  return `The observed data and those that the model predicts (${modeName(mode)}), on the same colour scales. Where the model fits, they look alike.`;
}

export function fitSections(inversion: Inversion): Pseudosection[] {
  return modeFits(inversion).map(({ mode, stations, quantities }) =>
    pseudosection(`fit_${mode}`, fitCaption(mode), stations, (shown) =>
      quantities.flatMap(({ title, colours, of }) =>
        SIDES.map((side) => ({
          title: `${SIDE_TITLES[side]} ${title}`,
          colours,
          columns: shown.map(({ points }) => ({
            frequencies: points.map(({ frequency }) => frequency),
            values: points.map((point) => of(point[side])),
          })),
        })),
      ),
    ),
  );
}
