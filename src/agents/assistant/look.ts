/** What the model is shown of a step's product, when it asks to look at it. */
import { parse } from 'csv-parse/sync';
import { asWarning } from '../../mt/finding';
import { lookText, type Look } from '../../plan/assistant/rules';
import type { ArtifactRef } from '../../plan/results/artifact';
import type { StepFile } from '../../plan/results/provenance';
import type { ReportedProvenance } from '../../report/run/reported-step';
import type { Store } from '../../store/artifacts/store';

/** By step. One that failed has none. */
export type Provenances = Record<string, ArtifactRef<'provenance'> | undefined>;

export interface View {
  of: string;
  text: string;
  /** A PNG in base 64. */
  image?: string;
}

const MAX_ROWS = 60;
const MAX_TEXT_CHARACTERS = 12_000;
const MAX_LISTED_FILES = 60;
const PICTURE_WIDTH = 1200;

const isShowable = ({ name }: StepFile): boolean => /\.(csv|svg|txt)$/.test(name);

/** Those of the whole survey come before those of single stations. */
function listingOf({ files }: ReportedProvenance): string[] {
  const showable = files.filter(isShowable).toSorted((a, b) => Number('station' in a) - Number('station' in b));
  return showable.slice(0, MAX_LISTED_FILES).map(({ name, caption }) => (caption ? `${name}: ${caption}` : name));
}

/** By step, the names of its tables and figures that are not of a single station. */
export async function overviewFiles(provenances: Provenances, store: Store): Promise<Record<string, string[]>> {
  const byStep: Record<string, string[]> = {};
  for (const [step, ref] of Object.entries(provenances)) {
    const { files = [] } = ref ? await store.getJson<ReportedProvenance>(ref) : {};
    const overviews = files.filter((file) => isShowable(file) && file.station === undefined);
    byStep[step] = overviews.slice(0, MAX_LISTED_FILES).map(({ name }) => name);
  }
  return byStep;
}

function tableText(bytes: Buffer, sortBy: string | undefined): string {
  const rows = parse<Record<string, string>>(bytes, { columns: true, bom: true, relax_column_count: true });
  const columns = Object.keys(rows[0] ?? {});
  if (sortBy !== undefined) {
    if (!columns.includes(sortBy)) return `It has no column '${sortBy}'. Its columns: ${columns.join(', ')}.`;
    const sizeOf = (row: Record<string, string>) => Math.abs(Number(row[sortBy])) || 0;
    rows.sort((a, b) => sizeOf(b) - sizeOf(a));
  }
  const shown = rows.slice(0, MAX_ROWS);
  const lines = [columns, ...shown.map((row) => columns.map((column) => row[column]))].map((cells) => cells.join(','));
  return [`${shown.length} of ${rows.length} rows.`, ...lines].join('\n');
}

async function pictureOf(svg: Buffer): Promise<string> {
  const { Resvg } = await import('@resvg/resvg-js');
  const renderer = new Resvg(svg, {
    fitTo: { mode: 'width', value: PICTURE_WIDTH },
    background: 'white',
    logLevel: 'off',
  });
  return renderer.render().asPng().toString('base64');
}

async function contentOf({ step, file: name, sortBy }: Look, provenances: Provenances, store: Store) {
  const ref = Object.hasOwn(provenances, step) ? provenances[step] : undefined;
  if (!ref) return { text: `No step '${step}' has succeeded.` };
  const provenance = await store.getJson<ReportedProvenance>(ref);
  const listing = ['Its files:', ...listingOf(provenance)];
  if (name === undefined) {
    const settings = `It ran with ${JSON.stringify(provenance.options)}.`;
    return { text: [settings, ...provenance.findings.map(asWarning), ...listing].join('\n') };
  }
  const file = provenance.files.find((one) => one.name === name && isShowable(one));
  if (!file) return { text: [`It has no table or figure '${name}'.`, ...listing].join('\n') };
  const bytes = await store.get(file.content);
  if (name.endsWith('.svg')) return { text: `See the picture. ${file.caption ?? ''}`, image: await pictureOf(bytes) };
  return { text: name.endsWith('.csv') ? tableText(bytes, sortBy) : bytes.toString() };
}

/** A look at something that is not there shows what is. */
export async function viewOf(look: Look, provenances: Provenances, store: Store): Promise<View> {
  const content = await contentOf(look, provenances, store);
  return { of: lookText(look), ...content, text: content.text.slice(0, MAX_TEXT_CHARACTERS) };
}
