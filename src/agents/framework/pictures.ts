/**
 * Makes a step's .svg files from its figures' data, and .png files from those. No result depends on this code, so it is in
 * no fingerprint: when it changes, a resume draws the pictures again.
 */
import { drawFigure, type Figure } from '../../figures/figure';
import { PlanError } from '../../plan/plan-error';
import type { ArtifactRef } from '../../plan/results/artifact';
import type { Provenance, StepFile } from '../../plan/results/provenance';
import { Store } from '../../store/artifacts/store';
import { mapBounded } from '../../store/concurrency';
import { fromJsonLine } from './artifacts';
import { figureLinesByFile } from './stored-figures';

const PNG_ZOOM = 2;

/** From a figure as a line of JSON, which is how it is read back, so that a later drawing cannot differ from the first. */
export const svgOf = (line: Buffer): Buffer => Buffer.from(drawFigure(fromJsonLine<Figure>(line)));

/** The files, and a PNG of each SVG among them, with the machine's own fonts. */
export async function withPngs(store: Store, files: readonly StepFile[]): Promise<StepFile[]> {
  // The renderer is native code, which is loaded only for the runs that ask for it.
  const { Resvg } = await import('@resvg/resvg-js');
  const takenNames = new Set(files.map(({ name }) => name.toLowerCase()));
  const svgFiles = files.filter(({ name }) => name.endsWith('.svg'));
  const pngFiles = await mapBounded(svgFiles, async (svg) => {
    const name = svg.name.replace(/svg$/, 'png');
    if (takenNames.has(name.toLowerCase())) {
      throw new PlanError(`Two output files would be called '${name}'.`, 'Rename one, or leave --png out.');
    }
    const renderer = new Resvg(await store.get(svg.content), {
      fitTo: { mode: 'zoom', value: PNG_ZOOM },
      logLevel: 'off',
    });
    return { name, content: await store.put(renderer.render().asPng(), 'file'), isFromSvg: true };
  });
  return [...files, ...pngFiles];
}

export interface Redrawing {
  storeLocation: string;
  provenance: ArtifactRef<'provenance'>;
  png: boolean;
}

/** Gives the provenance that the step would have if it ran now. */
export async function redraw({ storeLocation, provenance: ref, png }: Redrawing): Promise<ArtifactRef<'provenance'>> {
  const store = await Store.open(storeLocation);
  const provenance = await store.getJson<Provenance>(ref);
  const lines = await figureLinesByFile(store, provenance.figures);
  const kept = provenance.files.filter(({ isFromSvg }) => !isFromSvg);
  const files = await mapBounded(kept, async (file) => {
    const line = lines.get(file.name);
    return line ? { ...file, content: await store.put(svgOf(line), 'file') } : file;
  });
  return store.putJson({ ...provenance, files: png ? await withPngs(store, files) : files }, 'provenance');
}
