import { parse } from 'csv-parse/sync';
import { cumsum } from 'd3-array';
import {
  DataQCAgent,
  EDIExportAgent,
  MTLoaderAgent,
  Occam1DAgent,
  Occam2DAgent,
  readSurvey,
  ReportAgent,
  saveSurvey,
} from 'mtflow';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { layeredImpedance } from '../../../src/mt/layered/impedance';
import { wireImpedance } from '../../../src/mt/sources/wire';
import { dataOf, describeField, field, fileWith, folderWith, readJson, readText, SHARED } from '../../support/data';
import { scratch } from '../../support/drive.cjs';
import { earthOfLayers, layeredModelError, seededCsamtLine } from '../../support/source-lines.cjs';

const line = seededCsamtLine({ wireImpedance }, 3, { nStations: 8 });
const truthAt = (name) => line.truths.find(({ station }) => station.name === name);
const rowsOf = (folder, name) => parse(readFileSync(path.join(folder, name)), { columns: true, cast: true });
const load = async (options) => new MTLoaderAgent().execute({ sites: await saveSurvey(line.stations), ...options });
const checked = async (options) => dataOf(new DataQCAgent(), { sites: (await load(options)).data.sites });

test('with its transmitter a line keeps its near field, and gives its layers and its static shifts', async () => {
  const { cleanSites, nMasked, flags } = await checked({ transmitter: line.transmitter });
  expect(nMasked).toBe(0);
  expect(flags.filter(({ reason }) => reason === 'near_field').length).toBeGreaterThan(40);
  const outputDir = scratch();
  const { rms, models } = await dataOf(new Occam1DAgent(), { sites: cleanSites, outputDir });
  expect(rms).toBeLessThan(1.05);
  const errorOf = (found) => layeredModelError(found, (name) => truthAt(name).earth, [40, 1000]);
  const cut = await dataOf(new Occam1DAgent(), { sites: (await checked({ transmitter: 'none' })).cleanSites });
  expect(errorOf(models)).toBeLessThan(0.8 * errorOf(cut.models));
  const misses = rowsOf(outputDir, 'shifts.csv').map(({ station, factor }) =>
    Math.log10(factor / truthAt(station).shift),
  );
  expect(Math.max(...misses) - Math.min(...misses)).toBeLessThan(0.2);
});

test("a borehole's log draws the line's layers to it", async () => {
  const { cleanSites: sites } = await checked({ transmitter: line.transmitter });
  const { earth } = truthAt('C4');
  const basesM = [0, ...cumsum(earth.thicknessesM)];
  const rows = earth.thicknessesM.map((_, i) => `B,C4,${basesM[i]},${basesM[i + 1]},${earth.resistivities[i]}`);
  const boreholes = fileWith('holes.csv', ['borehole,station,from,to,resistivity', ...rows].join('\n'));
  async function errorWith(options) {
    const { models } = await dataOf(new Occam1DAgent(), { sites, nLayers: 25, ...options });
    return layeredModelError([models[3]], () => earth, [40, 1000]);
  }
  expect(await errorWith({ boreholes })).toBeLessThan(0.8 * (await errorWith({})));
});

test('an unknown transmitter is placed by the near field, with a range that holds it, and asks for a review', async () => {
  const { status, data, warnings } = await load({});
  expect(status).toBe('needs_review');
  expect(warnings[0]).toMatch(/place is not known.*at 90 %.*load\.transmitter/);
  const [{ lowM, highM, used }] = data.transmitterEstimates;
  expect([used, lowM < line.transmitter.distanceM, highM > line.transmitter.distanceM]).toEqual([true, true, true]);
  expect(highM / lowM).toBeLessThan(3);
});

test("EDI files hold the near field only where the wire's place is known", async () => {
  async function lowestHzWritten(options) {
    const { files } = await dataOf(new EDIExportAgent(), {
      sites: (await checked(options)).cleanSites,
      outputDir: scratch(),
    });
    const station = await readText(readFileSync(files[0]));
    return station.frequencies.at(-1);
  }
  expect(await lowestHzWritten({ transmitter: line.transmitter })).toBe(1);
  expect(await lowestHzWritten({})).toBeGreaterThan(10);
});

test('page 1 says where the transmitter is, or that it is only estimated', async () => {
  async function reportWith(options) {
    const { files } = await dataOf(new ReportAgent(), {
      results: { load: await load(options) },
      formats: 'md',
      outputDir: scratch(),
    });
    return readFileSync(
      files.find((file) => file.endsWith('.md')),
      'utf8',
    );
  }
  expect(await reportWith({ transmitter: { distanceM: 4000 } })).toMatch(
    /It is CSAMT, with the transmitter 4(\.0)?\skm away/,
  );
  expect(await reportWith({})).toMatch(/place is not known: the data put it [\d.]+\skm to [\d.]+\skm away/);
});

test('none has the near field cut', async () => {
  const { nMasked, flags } = await checked({ transmitter: 'none' });
  expect(nMasked).toBeGreaterThan(40);
  expect(flags.some(({ reason }) => reason === 'near_field')).toBe(true);
});

test('a 2-D deck gets what a plane wave would have given, with larger errors, and the rest is cut', async () => {
  const { cleanSites: sites } = await checked({ transmitter: line.transmitter });
  const outputDir = scratch();
  const { warnings } = await new Occam2DAgent().execute({ sites, outputDir });
  expect(warnings.join()).toMatch(/Of 160 CSAMT values, \d+ were corrected to a plane wave.*and \d+ were cut/);
  const rows = rowsOf(outputDir, 'plane_wave.csv');
  expect(rows.filter(({ frequency }) => frequency === 1).map(({ outcome }) => outcome)).toEqual(Array(8).fill('cut'));
  const large = rows.filter(({ outcome, factor }) => outcome === 'corrected' && Math.abs(Math.log(factor)) > 0.3);
  expect(large.length).toBeGreaterThan(8);
  for (const { station: name, frequency, factor, addedError } of large) {
    const { station, earth, shift } = truthAt(name);
    const measured = Math.hypot(...station.values.xy[station.frequencies.findIndex((hz) => hz < 1.001 * frequency)]);
    const miss = Math.log((measured * Math.sqrt(factor / shift)) / Math.hypot(...layeredImpedance(earth, frequency)));
    expect(Math.abs(miss)).toBeLessThan(2.5 * Math.hypot(0.02, addedError));
    expect(addedError).toBeGreaterThan(0.04);
  }
});

test("a station's second mode keeps its far field in a deck", async () => {
  const { cleanSites } = await checked({ transmitter: line.transmitter });
  const withBoth = (await readSurvey(cleanSites)).map(({ values, errors, ...station }) => ({
    ...station,
    values: { ...values, yx: values.xy.map((z) => z && [-z[0], -z[1]]) },
    errors: { ...errors, yx: errors.xy },
  }));
  const nDataOf = async (sites) => (await dataOf(new Occam2DAgent(), { sites })).nData;
  const nFar = withBoth.flatMap(({ frequencies, nearFieldHz }) =>
    frequencies.filter((hz) => hz > 1.01 * nearFieldHz),
  ).length;
  expect(nFar).toBeGreaterThan(20);
  expect((await nDataOf(await saveSurvey(withBoth))) - (await nDataOf(cleanSites))).toBe(2 * nFar);
});

test.each([
  [{ from: [10.05, 0], to: [10.05, 0.01] }, /would be \d+ m from station C1.*100 km/],
  [{ from: [0, 10.05], to: [0, 10.05] }, /two ends are at one place/],
  [{ from: [-0.01, 10], to: [0.01, 10] }, /would be 0 m from station/],
  [{ from: [0, 10.05] }, /transmitter.to is missing/],
])('the transmitter %j is refused', async (transmitter, message) => {
  expect((await load({ transmitter })).error).toMatch(message);
});

describe("Zonge's header", () => {
  const avg = (header) =>
    [header, ...[100, 150].flatMap((id) => [`$Rx.Stn=${id}`, '$Rx.Cmp=ExHy', 'Freq,Z.phz,ARes.mag', '64,700,100', '32,650,120'])].join('\n'); // prettier-ignore
  const STN =
    '<input type="hidden"  />"Station" "GridE" "GridN" "Elev"\n100\t500000 3000000 10 \n150\t500050 3000000 12 \n';
  async function read(header, options = {}) {
    const result = await new MTLoaderAgent().execute({
      path: folderWith({ 'L.avg': avg(header), 'L.stn': STN }),
      ...options,
    });
    return { ...result, stations: await readSurvey(result.data.sites) };
  }
  const WIRE = '$Survey.Type=CSAMT\n$Tx.Type=Natural\n$Tx.Center=500000,3004000,0 m\n$Tx.Length=1000 m\n$Tx.HPR=90,0,0';

  test.each([{}, { utmZone: '49N' }])('gives the wire, and stray tags cost no positions, with %j', async (options) => {
    const { stations } = await read(WIRE, options);
    expect(stations[1].controlledSource).toBe(true);
    const { from, to } = stations[1].transmitter;
    [-550, 4000, 450, 4000].forEach((metres, i) => expect([from.eastM, from.northM, to.eastM, to.northM][i]).toBeCloseTo(metres, -1)); // prettier-ignore
  });

  test('says so when the wire is on another grid', async () => {
    const { stations, status, warnings } = await read(WIRE.replace('500000,3004000', '0,4000'));
    expect([stations[0].transmitter, status]).toEqual([undefined, 'needs_review']);
    expect(warnings[0]).toMatch(/transmitter is not used at 100, 150/);
  });
});

test('a lone curve that lies outside the quadrant either way up is left out whole, and not turned', async () => {
  const withPhases = (station, phaseAt) => {
    const xy = station.values.xy.map((z, i) => [Math.cos, Math.sin].map((part) => Math.hypot(...z) * part((phaseAt(i) * Math.PI) / 180))); // prettier-ignore
    return { ...station, values: { ...station.values, xy } };
  };
  const stations = line.stations.with(2, withPhases(line.stations[2], () => -80)).with(3, withPhases(line.stations[3], (i) => -85 + 5 * i)); // prettier-ignore
  const { warnings } = await new DataQCAgent().execute({ sites: await saveSurvey(stations) });
  expect(warnings).toContain('Left out, with no value kept: C3, C4.');
  expect(warnings.join()).not.toMatch(/turned back/);
});

describeField('the shared lines', () => {
  test('every value of csamt-line is used and fitted, and its layers are found', async () => {
    const folder = path.join(SHARED, 'synthetic/csamt-line');
    const { transmitter, stations } = readJson(folder, 'truth.json');
    const { sites } = await dataOf(new MTLoaderAgent(), { path: folder, transmitter });
    const { cleanSites, nMasked } = await dataOf(new DataQCAgent(), { sites });
    const { status, data } = await new Occam1DAgent().execute({ sites: cleanSites });
    expect([nMasked, status]).toEqual([0, 'success']);
    expect(data.rms).toBeLessThan(1.05);
    const earthOf = (name) => earthOfLayers(stations.find((station) => station.name === name).layers);
    expect(layeredModelError(data.models, earthOf, [40, 1200])).toBeLessThan(0.33);
  });

  test('zonge-k1 keeps most of its values, and is seen to hundreds of metres', async () => {
    const { sites } = await dataOf(new MTLoaderAgent(), { path: field('zonge-k1') });
    const { cleanSites, nMasked } = await dataOf(new DataQCAgent(), { sites });
    expect(nMasked / 799).toBeLessThan(0.35);
    const { depthOfInvestigationM } = await dataOf(new Occam1DAgent(), { sites: cleanSites, nLayers: 20 });
    expect(depthOfInvestigationM).toBeGreaterThan(500);
  });
});
