/** A step's figures in the store: all their data in one artifact, a line each, which its provenance refers to. */
import type { Figure, SvgFigure } from '../../figures/figure';
import type { Provenance, StepFile, StoredFigures } from '../../plan/results/provenance';
import type { Store } from '../../store/artifacts/store';
import { mapBounded } from '../../store/concurrency';
import { fromJsonLine, loadLines, storeLines } from './artifacts';

/** `lines` has each figure as a line of JSON, by the name of the file that is drawn from it. */
export async function storeFigures(store: Store, lines: ReadonlyMap<string, Buffer>): Promise<StoredFigures> {
  return { files: [...lines.keys()], content: await storeLines(store, 'figures', [...lines.values()]) };
}

export async function figureLinesByFile(
  store: Store,
  figures: StoredFigures | undefined,
): Promise<Map<string, Buffer>> {
  if (!figures) return new Map();
  const lines = await loadLines(store, figures.content);
  return new Map(figures.files.map((name, i) => [name, lines[i]!]));
}

/** The figure behind each of some .svg files of a step: its data where the step stored any, and else the file's text. */
export async function loadFigures(
  store: Store,
  provenance: Provenance,
  files: readonly StepFile[],
): Promise<(Figure | SvgFigure)[]> {
  const lines = await figureLinesByFile(store, provenance.figures);
  return mapBounded(files, async ({ name, caption, content }) => {
    const line = lines.get(name);
    if (line) return fromJsonLine<Figure>(line);
    const svg = await store.get(content);
    return { name: name.replace(/\.svg$/, ''), caption: caption ?? name, svg: svg.toString() };
  });
}
