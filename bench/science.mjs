// Processing against known truth.
import * as m from 'mtflow';
import { distanceFromTruth, truthIn } from '../test/support/earths.cjs';
import { printTable, synthetic } from './table.mjs';

const truthOf = (name) => truthIn(synthetic(name));
const dataOf = async (Agent, input) => (await new Agent().execute(input)).data;
const sitesOf = async (name) => (await dataOf(m.MTLoaderAgent, { path: synthetic(name) })).sites;
const qcOf = async (name) => dataOf(m.DataQCAgent, { sites: await sitesOf(name) });
const inTurn = async (items, work) => items.reduce(async (done, item) => [...(await done), await work(item)], []);

export default async function science() {
  const strikes = await inTurn(['profile-clean', 'profile-shifted', 'profile-noisy'], async (name) => {
    const { cleanSites } = await qcOf(name);
    const { strike, strikeUncertainty } = await dataOf(m.PhaseAnalysisAgent, { sites: cleanSites });
    return [name, `${strike.toFixed(2)} ± ${strikeUncertainty.toFixed(2)}`];
  });
  printTable('Strike after QC (true: 30°)', ['survey', 'strike (°)'], strikes);

  const truth = truthOf('profile-noisy');
  const sites = await sitesOf('profile-noisy');
  const [raw, denoised] = await inTurn(
    [sites, (await dataOf(m.DenoisingAgent, { sites })).denoisedSites],
    m.readSurvey,
  );
  const gain = (counts) => distanceFromTruth(denoised, truth, counts) / distanceFromTruth(raw, truth, counts);
  const { rms, models } = await dataOf(m.Occam1DAgent, { sites: await sitesOf('layered') });
  const { depthTopM: tops, resistivityOhmM: rho } = models[0];
  const conductance = (top, bottom) =>
    rho.reduce(
      (total, r, j) => total + Math.max(0, Math.min(bottom, tops[j + 1] ?? Infinity) - Math.max(top, tops[j])) / r,
      0,
    );
  const [station] = await m.readSurvey(await sitesOf('layered'));
  const many = await m.saveSurvey(
    Array.from({ length: 300 }, (_, i) => ({ ...station, name: `L${i}`, latitude: 40 + i / 1000 })),
  );
  const { elapsedSeconds } = await new m.Occam1DAgent().execute({ sites: many });
  printTable(
    'Denoising and the 1-D inversion',
    ['measure', 'value'],
    [
      [
        'distance to the truth after denoising, over before: without the junk and the reversed station',
        gain(({ name }) => !/S06|S22/.test(name)),
      ],
      ['the same with them', gain()],
      ['occam1d RMS on layered', rms],
      ['conductance from 250 to 3000 m (true: 104 S)', conductance(250, 3000)],
      ['conductance from 500 to 1500 m (true: 100 S)', conductance(500, 1500)],
      ['occam1d ms a station, figures included (300 stations)', elapsedSeconds / 0.3],
    ],
  );
}
