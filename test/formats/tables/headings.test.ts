import { readBoreholes, readHorizons } from '../../../src/formats/tables/overlays';
import { readPositions } from '../../../src/formats/tables/positions';
import { readShiftFactors } from '../../../src/formats/tables/shift-factors';
import { between, fc } from '../../support/arbitraries';
import { expectClose, readText } from '../../support/data';
import { surveyAt } from '../../support/half-space';

const file = (text) => ({ name: 't.csv', text });
const positionIn = (text) => readPositions(file(text), undefined).positions[0];
const holeIn = (text) => readBoreholes(file(text), ['S0'])[0];
const horizonIn = (text) => readHorizons(file(text), ['S0'])[0];
const factorsIn = (text) => readShiftFactors(file(text), surveyAt([[0, 0, 0]]))[0];

test('a length is the same in any unit, however its heading is written, in every table', () => {
  const unit = fc.constantFrom(['m', 1], ['km', 1000], ['cm', 0.01], ['mm', 0.001], ['ft', 0.3048], ['Feet', 0.3048]);
  const form = fc.constantFrom('# (@)', '#[@]', '#_@', '#@', '# in @', '# (in @)');
  fc.assert(
    fc.property(between(1, 3000), unit, form, (metres, [name, size], pattern) => {
      const heading = (column) => pattern.replace('#', column).replace('@', name);
      const cell = (metres / size).toExponential();
      const found = [
        positionIn(`station,lat,lon,${heading('Elevation')}\nA,1,2,${cell}`).elevation,
        positionIn(`station,${heading('easting')},northing\nA,${cell},2`).grid.eastingM,
        holeIn(`hole,station,${heading('to')}\nA,S0,${cell}`).intervals[0].toM,
        horizonIn(`horizon,station,${heading('depth')}\nA,S0,${cell}`).picks[0].level.depthM,
      ];
      expectClose(found, Array(4).fill(metres));
    }),
  );
});

test.each([
  ['Latitude (°S),Longitude (°W)', '30.5,105.25'],
  ['lat_s,lon_w', '30:30:00,105:15:00'],
  ['LatS,Longitude (deg. West)', '30.5S,105.25'],
  ['lat,N/S,lon,E/W', '30.5,S,105.25,W'],
  ['Latitude (°N),Longitude (°E)', '-30.5,254.75'],
  ['Latitude (WGS 84),lon_dd', '-30.5,-105.25'],
  ['lat,lon', '°S,°W\nA,30.5,105.25'],
])('%s over %j is in the south and the west', (headings, cells) => {
  expect(positionIn(`station,${headings}\nA,${cells}`)).toMatchObject({ latitude: -30.5, longitude: -105.25 });
});

test.each([
  ['Elevation (m a.s.l.)', '250'],
  ['elev_masl', '250'],
  ['elevation,units', '250,m'],
  ['elevation (km),units', '0.25,km'],
  ['elevation,note', '250,ft'],
  ['elevation,datum,line', '250,NAD83,N'],
  ['elevation', 'km\nA,1,2,0.25'],
  ['elev_m,z_ft', '250,820'],
  ['elevation,elevation_error,antenna height', '250,3,2'],
])('%s over %j is 250 m', (headings, cells) => {
  const start = cells.includes('\n') ? ',,' : 'A,1,2';
  expect(positionIn(`station,lat,lon,${headings}\n${start},${cells}`).elevation).toBe(250);
});

test.each([
  ['xy (log10)', 0.5, Math.sqrt(10)],
  ['log10(xy)', -1, 0.1],
  ['xy_ln', 1, Math.E],
  ['xy', 0.5, 0.5],
])('a shift under %s of %d is a factor of %d', (heading, cell, factor) => {
  expectClose(factorsIn(`station,${heading}\nS0,${cell}`).xy, factor);
});

test.each(['dip angle,azimuth', 'Plunge (°),Trend', 'hole_dip,Azimuth (true)'])(
  'a hole with %s is inclined',
  (headings) => {
    expect(holeIn(`hole,station,to,${headings}\nA,S0,50,-60,120`).direction).toEqual({ dipDeg: 60, azimuthDeg: 120 });
  },
);

test("a hole's total depth does not stand in for the base beside it", () => {
  expect(holeIn('hole,station,total depth,from,to\nA,S0,300,0,50').intervals[0].toM).toBe(50);
});

test.each([
  ['period (ms),zxy_re ((V/m)/T),zxy_im,zxy_err', '100,30000,40000,2000'],
  ['freq_khz,zxy_re (Ω),zxy_im,zxy_var', '0.01,0.03769911,0.05026548,6.316547e-6'],
  ['f,zxy_re [mV/km/nT],zxy_im,zxy_err (%)', '10,30,40,4'],
  ['log10 period,log10(rho_xy),phase_xy (rad),rho_xy_err (log10)', '-1,1.69897,0.9272952,0.03474356'],
  ['f,rho_xy (Ω·m),phase_xy_mrad,phase_xy_err', '10,50,927.2952,40'],
  ['f,ln_rho_xy,phase_xy,rho_xy_err %', '10,3.912023,53.130102,8'],
])('a sounding under %s is 30 + 40i ± 2 at 10 Hz', async (headings, cells) => {
  const { frequencies, values, errors } = await readText(`${headings}\n${cells}\n`, 'a.csv');
  expectClose([frequencies, values.xy, errors.xy], [[10], [[30, 40]], [2]], 1e-5);
});

test("a foot may be written ', and is then no metre", () => {
  for (const heading of ["Elev (')", "Elev'"]) {
    expectClose(positionIn(`station,lat,lon,${heading}\nA,1,2,1000`).elevation, 304.8);
  }
});

test.each([
  ['lat,Hem,lon,Hem', '30.2,S,139.7,W', /column 3 \(S\) seems to say how 'lat' is counted/],
  ['lat,,lon,', '30.2,N,139.7,West', /column 5 \(West\) seems to say how 'lon' is counted/],
  ['lat,lon,elev,Units', '1,2,1000,ft', /column 5 \(ft\) seems to say how 'elev' is counted/],
  ['lat,lon,elev (ft),elev unit', '1,2,1000,m', /column 5 \(m\)/],
  ['Lat deg,Lat min,Lon deg,Lon min', '-30,12.5,139,42.1', /minutes in column 'Lat min' would be ignored/],
  ['lat,min,sec,lon,min,sec', '-30,12,30,139,42,10', /minutes in column 'min'/],
  ['lat,lon,Datum', '30.2,-110,NAD 1927', /on the datum NAD 1927/],
  ['easting,northing,zone,datum', '377000,6657000,54J,AGD66', /on the datum AGD66/],
  ['Easting (NAD27),Northing (NAD27),zone', '377000,3657000,12N', /on the datum NAD27/],
  ['X,Y', '139.73,-30.21\nB,139.76,-30.22', /read as metres, its positions all lie within 5 m/],
  ['lat,NS,lon', '30.2N,S,139.7', /is not in the hemisphere that its row names/],
  ['easting,northing,zone', '377000,3757000,11S', /could be the south, or the latitude band S/],
  ['Easting (EPSG 28354),Northing (EPSG 28354),zone', '377000,6657000,53S', /is not in .*53S/],
  ['lat,lon,Water depth (m)', '1,2,1000', /'Water depth \(m\)' is not known/],
])('positions under %s, with %j, are refused and not misread', (headings, cells, words) => {
  expect(() => positionIn(`station,${headings}\nA,${cells}`)).toThrow(words);
});

const UNKNOWN_UNIT = /line 1: the unit of the column .* is not known/;
const PASSED_OVER = /line 1: the column .* would be ignored/;
const soundingIn = (text) => readText(text, 't.csv');

test.each(
  [
    [positionIn, 'station,lat,lon,elevation (fathoms)\nA,1,2,3', UNKNOWN_UNIT],
    [positionIn, 'station,lat,lon,elevation_m (ft)\nA,1,2,3', UNKNOWN_UNIT],
    [positionIn, 'station,lat (rad),lon\nA,1,2', UNKNOWN_UNIT],
    [positionIn, 'station,lat (°W),lon\nA,1,2', UNKNOWN_UNIT],
    [positionIn, 'station,lat,lon (°W)\nA,1,-2', /line 2: .* could be either/],
    [positionIn, 'station,lat (DMS),lon\nA,30.3015,2', /line 2: .* run together/],
    [positionIn, 'station,lat,lon,ground elevation\nA,1,2,3', PASSED_OVER],
    [positionIn, 'station,lat,lon,h,elevation\nA,1,2,1.8,300', /line 2: .*'h' and 'elevation' .* disagree/],
    [horizonIn, 'horizon,station,depth (m asl)\nA,S0,3', UNKNOWN_UNIT],
    [horizonIn, 'horizon,station,depth (in)\nA,S0,3', UNKNOWN_UNIT],
    [horizonIn, 'horizon,station,elevation,depth to top\nA,S0,300,20', PASSED_OVER],
    [holeIn, 'hole,station,to,tilt\nA,S0,50,20', PASSED_OVER],
    [holeIn, 'hole,station,to,dip (from vertical),azimuth\nA,S0,50,20,0', UNKNOWN_UNIT],
    [holeIn, 'hole,station,to,dip,azimuth (magnetic)\nA,S0,50,20,0', UNKNOWN_UNIT],
    [holeIn, 'hole,station,to,conductivity\nA,S0,50,20', PASSED_OVER],
    [factorsIn, 'station,xy (%)\nS0,20', UNKNOWN_UNIT],
    [factorsIn, 'station,xy (log)\nS0,1', UNKNOWN_UNIT],
    [factorsIn, 'station,xy,yx,azimuth\nS0,2,3,40', PASSED_OVER],
    [soundingIn, 'frequency (mHz),rho_xy,phase_xy\n1,2,3', UNKNOWN_UNIT],
    [soundingIn, 'f,rho_xy (mΩ·m),phase_xy\n1,2,3', UNKNOWN_UNIT],
    [soundingIn, 'f,rho_xy (log10),phase_xy,rho_xy_err\n1,2,3,0.1', /no unit, beside a logarithm/],
    [soundingIn, 'f,rho_xy,phase_xy,ex_azimuth\n1,2,3,40', PASSED_OVER],
  ].map(([read, text, cause]) => [text, read, cause]),
)('%j is refused with its cause and fix', async (text, read, cause) => {
  await expect(async () => read(text)).rejects.toMatchObject({
    message: expect.stringMatching(cause),
    hint: expect.stringMatching(/\w/),
  });
});
