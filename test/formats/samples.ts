/**
 * One station in every format but EDI: at −30.5°, 20.25°, in axes at 12°. At 10 Hz Zxy = 30 + 40i ± 2 and
 * Zyx = −30 − 40i, which is 50 ohm·m. At 1 Hz both are half of that.
 */
import { readFileSync } from 'node:fs';
import { fixture, readText } from '../support/data';

const xmlPeriod = (periodS, re, im) => `<Period value="${periodS}" units="secs">
<Z units="[mV/km]/[nT]">
<value output="Ex" input="Hy">${re} ${im}</value>
<value output="Ey" input="Hx">${-re} ${-im}</value>
</Z>
<Z.VAR><value output="Ex" input="Hy">8.0</value></Z.VAR>
</Period>`;

export const XML = `<EM_TF><Site><Id>A&amp;B</Id>
<Location><Latitude>-30.5</Latitude><Longitude>20.25</Longitude></Location>
<Orientation angle_to_geographic_north="12.0">orthogonal</Orientation></Site>
<ProcessingInfo><SignConvention>exp(+ i\\omega t)</SignConvention></ProcessingInfo>
<Data>
${xmlPeriod(0.1, 30, 40)}
${xmlPeriod(1, 15, 20)}
</Data></EM_TF>
`;

const zmmPeriod = (periodS, re, im) => `period : ${periodS}
number of data point 9
 Transfer Functions
 0.0 0.0 ${re}.0 ${im}.0
 ${-re}.0 ${-im}.0 0.0 0.0
 Inverse Coherent Signal Power Matrix
 9.0 0.0
 0.0 0.0 8.0 0.0
 Residual Covariance
 1.0 0.0
 0.0 0.0 3.0 0.0`;

export const ZMM = `TRANSFER FUNCTIONS
station :A
coordinate -30.5 20.25 declination 2.0
number of channels 4 number of frequencies 2
orientations
 1 10.0 0.0 A Hx
 2 100.0 0.0 A Hy
 3 10.0 0.0 A Ex
 4 100.0 0.0 A Ey
${zmmPeriod(0.1, 30, 40)}
${zmmPeriod(1, 15, 20)}
`;

const inOhms = (...values) => values.map((value) => (value * 4e-4 * Math.PI).toFixed(9)).join(' ');

export const J = `# made up
>LATITUDE = -30.5
>LONGITUDE = 20.25
>AZIMUTH = 12.0
A
ZXY S.I.
3
 -10.0 ${inOhms(30, 40, 2)}
 1.0 ${inOhms(15, 20, 2)}
 -999. -999. -999. -999.
ZYX S.I.
2
 -10.0 ${inOhms(-30, -40, 2)}
 1.0 ${inOhms(-15, -20, 2)}
`;

export const AVG = `$GPS.Lat=-30.5
$GPS.Lon=20.25
$Rx.Stn=7
$Rx.HPR=12,0,180
Skp,Freq,Z.mag,Z.phz,ARes.mag,ARes.%err,Z.perr
$Rx.Cmp=Zxy
2, 10.0, 1.0, 927.295218, 50.0, 8.0, 40.0
2, 1.0, 1.0, 927.295218, 125.0, 8.0, 40.0
$Rx.Cmp=Zyx
2, 10.0, 1.0, -2214.297436, 50.0, 8.0, 40.0
2, 1.0, 1.0, -2214.297436, 125.0, 8.0, 40.0
`;

/** A table with one row a frequency. */
export const WIDE = `station,lat,lon,rotation,Frequency (Hz),zxy_re,zxy_im,zxy_err,zyx_re,zyx_im
A,-30.5,20.25,12,10,30,40,2,-30,-40
A,-30.5,20.25,12,1,15,20,2,-15,-20
`;

/** A table with one row a frequency and component, a title, merged cells and decimal commas. */
export const LONG = `Survey 12

site;latitude;longitude;azimuth;period (s);component;rho;phase (deg);rho_err (%)
A;-30,5;20,25;12;0,1;xy;50;53,130102;8
;;;;0,1;yx;50;53,130102;8
;;;;;;;;
;;;;1;xy;125;53,130102;8
;;;;1;yx;125;53,130102;8
`;

export const SAME_STATION = { XML, ZMM, J, AVG, WIDE, LONG };

/** Another station, with four frequencies. */
export const EDI = readFileSync(fixture('quirks/plain.edi'), 'utf8');

export const EVERY_FORMAT = { EDI, ...SAME_STATION };

/** A station's numbers, without its names and notes. */
export function numbersOf({ latitude, longitude, frequencies, rotation, values, errors }) {
  return { latitude, longitude, frequencies, rotation, values, errors };
}

export async function expectSameNumbers(changed, original) {
  expect(numbersOf(await readText(changed))).toEqual(numbersOf(await readText(original)));
}

/** The text is refused with a message that matches `cause`, and with a fix. */
export async function expectRefusal(text, cause) {
  await expect(readText(text)).rejects.toMatchObject({
    message: expect.stringMatching(cause),
    hint: expect.stringMatching(/\w/),
  });
}
