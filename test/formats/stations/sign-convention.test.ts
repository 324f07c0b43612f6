import { writeEdi } from '../../../src/formats/stations/edi/writer';
import { readChecked, readText, sourceOf } from '../../support/data';
import { EDI, XML } from '../samples';

const XML_MINUS = XML.replace('exp(+', 'exp(-');

const TABLE_MINUS = `station,lat,lon,frequency,zxy_re,zxy_im,zxy_err,zyx_re,zyx_im
A,-30.5,20.25,10,30,-40,2,-30,40
A,-30.5,20.25,1,15,-20,2,-15,20
`;

test('exp(-iwt) is converted where a file states it', async () => {
  const fromXml = await readText(XML_MINUS);
  const fromEdi = await readText(EDI.replace('Made-up', 'SIGNCONVENTION=exp(-i\\omega t)\n'));
  expect(fromXml.values.xy[0]).toEqual([30, -40]);
  expect(fromEdi.values.xy[0]).toEqual([368.55, -239.8]);
});

test('exp(-iwt) is pointed out where a file does not state it', async () => {
  expect(await readChecked([sourceOf('a.csv', TABLE_MINUS)])).toMatchObject({
    needsReview: true,
    warnings: [expect.stringContaining('exp(-iwt)')],
  });
});

test('exp(-iwt) is converted where the user states it', async () => {
  const { stations } = await readChecked([sourceOf('a.csv', TABLE_MINUS)], { signConvention: '-' });
  expect(stations[0].values.xy[0]).toEqual([30, 40]);
});

test('it is converted only once where both state it, and the station keeps no mark but its history', async () => {
  const { stations } = await readChecked([sourceOf('a.xml', XML_MINUS)], { signConvention: '-' });
  expect(stations[0].values.xy[0]).toEqual([30, -40]);
  expect(stations[0].history).toHaveLength(1);
  expect(Object.keys(stations[0])).toEqual(Object.keys(await readText(XML)));
});

test.each([
  ['both modes', [30, 40], [-30, -40]],
  ['one mode', [30, 40], null],
  ['one reversed dipole', [-30, -40], [-30, -40]],
])("the user's exp(-iwt) converts a file that states exp(+iwt) only if its phases belie it: %s", async (_, xy, yx) => {
  const station = await readText(TABLE_MINUS);
  const ediWith = (sign) => {
    const curve = (z) => station.values.xy.map(() => z && [z[0], sign * z[1]]);
    return writeEdi({ ...station, values: { ...station.values, xy: curve(xy), yx: curve(yx) } });
  };
  for (const sign of [1, -1]) {
    const { stations, warnings } = await readChecked([sourceOf('a.edi', ediWith(sign))], { signConvention: '-' });
    expect(warnings.some((text) => /a\.edi: .*not from signConvention/.test(text))).toBe(sign === 1);
    expect(stations[0].values.xy[0]).toEqual(xy);
    expect(stations[0].values.yx[0]).toEqual(yx);
  }
});

test("the user's exp(-iwt) converts a tipper alone, whose stated exp(+iwt) nothing bears out", async () => {
  const station = await readText(TABLE_MINUS);
  const none = [null, null];
  const tx = station.frequencies.map(() => [0.1, 0.2]);
  const edi = writeEdi({ ...station, values: { ...station.values, xy: none, yx: none, tx, ty: tx } });
  const { stations } = await readChecked([sourceOf('a.edi', edi)], { signConvention: '-' });
  expect(stations[0].values.tx[0]).toEqual([0.1, -0.2]);
});
