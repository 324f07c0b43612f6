/** A report's first page as a reader takes it, and the model's cells to hold it against. */
import { InversionEvaluationAgent, ReportAgent } from 'mtflow';
import { median } from 'd3-array';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { dataOf } from './data';
import { scratch } from './drive.cjs';
import { tableIn } from './map-files';

/** The Markdown of the first page, with plain spaces. */
export async function firstPageOf(results) {
  const { files } = await dataOf(new ReportAgent({ formats: 'md' }), { results });
  return readFileSync(files[0], 'utf8').split('## Contents')[0].replaceAll('\u00a0', ' ').replaceAll('\\', '');
}

const LENGTH = String.raw`[\d.]+ k?m`;
const BODY = new RegExp(
  String.raw`A (conductor|resistor) of about ([\d.]+) Ω·m \((\w+)\) lies (?:under|near) (the whole line|.+?) ` +
    String.raw`from (?:the surface|a depth of (${LENGTH})) (?:to (${LENGTH})|down)`,
  'g',
);

export const metres = (words) => parseFloat(words) * (words.endsWith('km') ? 1000 : 1);

export const depthStatedIn = (page) => metres(new RegExp(`(${LENGTH}) below ground`).exec(page)[1]);

/** Each body as the words have it. One with no base reaches the stated depth. */
function bodiesIn(page, stations) {
  return [...page.matchAll(BODY)].map(([, kind, resistivity, name, place, top, base]) => {
    const named = stations.filter(({ station }) => place.split(/,? /).includes(String(station)));
    const offsetsM = (place === 'the whole line' ? stations : named).map(({ offsetM }) => offsetM);
    return {
      ...{ kind, name, place, resistivity: Number(resistivity) },
      ...{ fromM: Math.min(...offsetsM), toM: Math.max(...offsetsM) },
      ...{ topM: top ? metres(top) : 0, baseM: base ? metres(base) : depthStatedIn(page) },
    };
  });
}

const nearest = (items, distanceOf) => items.reduce((a, b) => (distanceOf(b) < distanceOf(a) ? b : a));
const across = (from, to) => [0.1, 0.3, 0.5, 0.7, 0.9].map((share) => from + share * (to - from));

/** Evaluates an inversion and reports on it. `earlier` are the results of the steps before. */
export async function reportOn(inversion, earlier = {}, options = {}) {
  const outputDir = scratch();
  const evaluate = await new InversionEvaluationAgent().execute({ inversion, ...options }, { outputDir });
  expect(evaluate.error).toBeNull();
  const page = await firstPageOf({ ...earlier, evaluate });
  const cells = tableIn(path.join(outputDir, 'model.csv'));
  const stations = tableIn(path.join(outputDir, 'stations.csv'));

  function resistivityAt(yM, depthM) {
    const { y_m: columnM } = nearest(cells, (cell) => Math.abs(cell.y_m - yM));
    const column = cells.filter((cell) => cell.y_m === columnM);
    return nearest(column, (cell) => Math.abs(cell.depth_m - depthM)).resistivity_ohm_m;
  }

  /** The median of the model where the words put a body, over the resistivity that they give it. */
  function modelOverWords({ fromM, toM, topM, baseM, resistivity }) {
    const samples = across(fromM, toM).flatMap((yM) => across(topM, baseM).map((depthM) => resistivityAt(yM, depthM)));
    return median(samples) / resistivity;
  }

  return { page, evaluate, outputDir, bodies: bodiesIn(page, stations), modelOverWords };
}
