/** The surveys that the agents' tests start from. */
import { DataQCAgent, defineAgent, MTLoaderAgent, readSurvey, z } from 'mtflow';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { dataOf, fixture, synthetic, truthOf } from '../support/data';
import { profileSites, survey } from '../support/earths.cjs';

export const quirk = (name) => readFileSync(fixture('quirks', `${name}.edi`), 'utf8');

export const sitesAt = async (path) => (await dataOf(new MTLoaderAgent(), { path })).sites;

export const sitesOf = (name) => sitesAt(synthetic(name));

export const cleanSitesOf = async (name) =>
  (await dataOf(new DataQCAgent(), { sites: await sitesOf(name) })).cleanSites;

export const stationsOf = async (input) => readSurvey((await dataOf(new MTLoaderAgent(), input)).sites);

/** The stations of profile-clean, with no noise. */
export function exactProfile(options = {}) {
  const truth = truthOf('profile-clean');
  return survey(profileSites(truth), truth.frequencies_hz, { strike: 30, noise: 0, ...options }).stations;
}

/** The files that an agent's data list, by name. */
export function textsOf({ files }) {
  return Object.fromEntries(files.map((file) => [path.basename(file), readFileSync(file, 'utf8')]));
}

/** A reference to a model that a test has made. */
export async function savedInversion(inversion) {
  const saver = defineAgent({
    name: 'Saver',
    description: 'Stores a model.',
    input: z.object({}),
    output: z.object({ inversion: z.any() }),
    run: async (_, context) => ({ summary: '', data: { inversion: await context.save('inversion', inversion) } }),
  });
  return (await dataOf(saver, {})).inversion;
}

/** The model behind a reference. */
export async function storedInversion(ref) {
  let inversion;
  const reader = defineAgent({
    name: 'Reader',
    description: 'Reads a model.',
    input: z.object({}),
    output: z.object({}),
    async run(_, context) {
      inversion = await context.read(ref);
      return { summary: '', data: {} };
    },
  });
  await dataOf(reader, {});
  return inversion;
}
