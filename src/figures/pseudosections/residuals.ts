/** Pseudosections of how a model misses its data. */
import { residualOf, residualPhaseTensor } from '../../mt/model/fit';
import type { FitRow, Inversion } from '../../mt/model/inversion';
import { groupBy } from '../../mt/numerics/arrays';
import { faultScale, signedScale } from '../drawing/colours';
import { componentName } from '../names';
import { pseudosection, type Column, type Pseudosection } from './pseudosection';

const PANELS_PER_FIGURE = 4;

/** Where the colour scales end. */
const MAX_RESIDUAL = 5;
const MAX_TENSOR_MISFIT_PERCENT = 40;

/** A station's rows of the fit, grouped by falling frequency. */
interface StationFit {
  name: string;
  groups: FitRow[][];
}

function stationFits({ stations, fit }: Inversion): StationFit[] {
  const rowsByStation = groupBy(fit, ({ station }) => station);
  return stations.map(({ name }) => {
    const byFrequency = groupBy(rowsByStation.get(name) ?? [], ({ frequency }) => frequency);
    const groups = [...byFrequency.values()].sort((a, b) => b[0]!.frequency - a[0]!.frequency);
    return { name, groups };
  });
}

function columnOf({ groups }: StationFit, valueOf: (rows: FitRow[]) => number | null): Column {
  return { frequencies: groups.map((rows) => rows[0]!.frequency), values: groups.map(valueOf) };
}

function residualPanel(stations: readonly StationFit[], component: string) {
  function residualIn(rows: FitRow[]): number | null {
    const row = rows.find((candidate) => candidate.component === component);
    return row ? residualOf(row) : null;
  }
  const columns = stations.map((station) => columnOf(station, residualIn));
  return { title: componentName(component), colours: signedScale(MAX_RESIDUAL, 'Misfit (errors)'), columns };
}

function componentSections(stations: readonly StationFit[], components: readonly string[]): Pseudosection[] {
  const caption =
    'The observed data less those that the model predicts, in units of their errors. A good fit is pale, with no pattern.';
  const figures: Pseudosection[] = [];
  for (let first = 0; first < components.length; first += PANELS_PER_FIGURE) {
    const onThisFigure = components.slice(first, first + PANELS_PER_FIGURE);
    const panelsOf = (shown: StationFit[]) => onThisFigure.map((component) => residualPanel(shown, component));
    figures.push(pseudosection(`residuals_${figures.length + 1}`, caption, stations, panelsOf));
  }
  return figures;
}

function tensorSection(stations: readonly StationFit[]): Pseudosection {
  const caption =
    'How far the predicted phase tensor lies from the observed one. Static shift does not affect this measure of misfit.';
  return pseudosection('residual_phase_tensor', caption, stations, (shown) => [
    {
      title: 'Residual phase tensor',
      colours: faultScale([0, MAX_TENSOR_MISFIT_PERCENT], 'Misfit (%)'),
      columns: shown.map((station) => columnOf(station, residualPhaseTensor)),
    },
  ]);
}

/** A panel for each component, and the residual phase tensor where the solver fitted enough components to form one. */
export function residualSections(inversion: Inversion): Pseudosection[] {
  const stations = stationFits(inversion);
  const components = new Set(inversion.fit.map(({ component }) => component));
  const figures = componentSections(stations, [...components]);
  const hasTensor = stations.some(({ groups }) => groups.some((rows) => residualPhaseTensor(rows) !== null));
  if (hasTensor) figures.push(tensorSection(stations));
  return figures;
}
