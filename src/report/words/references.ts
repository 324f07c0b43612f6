/** The works that the built-in agents cite. A method names one by its first author and year. */

/** Authors, year, title, and where it is found. */
type Work = readonly [authors: string, year: number, title: string, source: string];

const EM_METHODS = 'In Nabighian, M. N. (ed.), Electromagnetic Methods in Applied Geophysics';

// prettier-ignore
const WORKS: readonly Work[] = [
  ['Booker, J. R.', 2014, 'The magnetotelluric phase tensor: a critical review', 'Surveys in Geophysics 35, 7–40'],
  ['Cagniard, L.', 1953, 'Basic theory of the magneto-telluric method of geophysical prospecting', 'Geophysics 18, 605–635'],
  ['Caldwell, T. G., Bibby, H. M. and Brown, C.', 2004, 'The magnetotelluric phase tensor', 'Geophysical Journal International 158, 457–469'],
  ['Candès, E. J., Li, X., Ma, Y. and Wright, J.', 2011, 'Robust principal component analysis?', 'Journal of the ACM 58, 11'],
  ['Christiansen, A. V. and Auken, E.', 2012, 'A global measure for depth of investigation', 'Geophysics 77, WB171–WB177'],
  ['Cleveland, W. S.', 1979, 'Robust locally weighted regression and smoothing scatterplots', 'Journal of the American Statistical Association 74, 829–836'],
  ['Constable, S. C., Parker, R. L. and Constable, C. G.', 1987, "Occam's inversion: a practical algorithm for generating smooth models from electromagnetic sounding data", 'Geophysics 52, 289–300'],
  ['deGroot-Hedlin, C. and Constable, S.', 1990, "Occam's inversion to generate smooth, two-dimensional models from magnetotelluric data", 'Geophysics 55, 1613–1624'],
  ['Egbert, G. D. and Kelbert, A.', 2012, 'Computational recipes for electromagnetic inverse problems', 'Geophysical Journal International 189, 251–267'],
  ['Groom, R. W. and Bailey, R. C.', 1989, 'Decomposition of magnetotelluric impedance tensors in the presence of local three-dimensional galvanic distortion', 'Journal of Geophysical Research 94, 1913–1925'],
  ['Hampel, F. R.', 1974, 'The influence curve and its role in robust estimation', 'Journal of the American Statistical Association 69, 383–393'],
  ['Hansen, P. C.', 1992, 'Analysis of discrete ill-posed problems by means of the L-curve', 'SIAM Review 34, 561–580'],
  ['Jones, A. G.', 1983, 'On the equivalence of the "Niblett" and "Bostick" transformations in the magnetotelluric method', 'Journal of Geophysics 53, 72–73'],
  ['Jones, A. G.', 1988, 'Static shift of magnetotelluric data and its removal in a sedimentary basin environment', 'Geophysics 53, 967–978'],
  ['Kelbert, A., Meqbel, N., Egbert, G. D. and Tandon, K.', 2014, 'ModEM: a modular system for inversion of electromagnetic geophysical data', 'Computers & Geosciences 66, 40–53'],
  ['Key, K.', 2016, 'MARE2DEM: a 2-D inversion code for controlled-source electromagnetic and magnetotelluric data', 'Geophysical Journal International 207, 571–588'],
  ['McNeice, G. W. and Jones, A. G.', 2001, 'Multisite, multifrequency tensor decomposition of magnetotelluric data', 'Geophysics 66, 158–173'],
  ['Oldenburg, D. W. and Li, Y.', 1999, 'Estimating depth of investigation in DC resistivity and IP surveys', 'Geophysics 64, 403–416'],
  ['Palacky, G. J.', 1988, 'Resistivity characteristics of geologic targets', `${EM_METHODS} 1, 53–129`],
  ['Parkinson, W. D.', 1962, 'The influence of continents and oceans on geomagnetic variations', 'Geophysical Journal of the Royal Astronomical Society 6, 441–449'],
  ['Rosner, B.', 1983, 'Percentage points for a generalized ESD many-outlier procedure', 'Technometrics 25, 165–172'],
  ['Rubin, D. B.', 1981, 'The Bayesian bootstrap', 'Annals of Statistics 9, 130–134'],
  ['Shepard, D.', 1968, 'A two-dimensional interpolation function for irregularly-spaced data', 'Proceedings of the 23rd ACM National Conference, 517–524'],
  ['Simpson, F. and Bahr, K.', 2005, 'Practical Magnetotellurics', 'Cambridge University Press'],
  ['Spies, B. R.', 1989, 'Depth of investigation in electromagnetic sounding methods', 'Geophysics 54, 872–888'],
  ['Tomasi, C. and Manduchi, R.', 1998, 'Bilateral filtering for gray and color images', 'International Conference on Computer Vision, 839–846'],
  ['Torres-Verdín, C. and Bostick, F. X.', 1992, 'Principles of spatial surface electric field filtering in magnetotellurics: electromagnetic array profiling (EMAP)', 'Geophysics 57, 603–622'],
  ['Tournerie, B., Chouteau, M. and Marcotte, D.', 2007, 'Magnetotelluric static shift: estimation and removal using the cokriging method', 'Geophysics 72, F25–F34'],
  ['Wait, J. R.', 1954, "On the relation between telluric currents and the Earth's magnetic field", 'Geophysics 19, 281–289'],
  ['Wannamaker, P. E., Hohmann, G. W. and Ward, S. H.', 1984, 'Magnetotelluric responses of three-dimensional bodies in layered earths', 'Geophysics 49, 1517–1533'],
  ['Weidelt, P.', 1972, 'The inverse problem of geomagnetic induction', 'Zeitschrift für Geophysik 38, 257–289'],
  ['Wiese, H.', 1962, 'Geomagnetische Tiefentellurik, Teil II', 'Geofisica Pura e Applicata 52, 83–103'],
  ['Zonge, K. L. and Hughes, L. J.', 1991, 'Controlled source audio-frequency magnetotellurics', `${EM_METHODS} 2, 713–809`],
];

/** The first author, then only other authors, and the year. */
function isCitedIn(text: string, [authors, year]: Work): boolean {
  const [surname] = authors.split(',');
  return new RegExp(`${surname}[^\\d;()]{0,30}\\(?${year}`).test(text);
}

/** In full, and in the order of the alphabet. */
export function referencesIn(methods: readonly string[]): string[] {
  const cited = WORKS.filter((work) => methods.some((method) => isCitedIn(method, work)));
  return cited.map(
    ([authors, year, title, source]) => `${authors} (${year}). ${title.replace(/(?<!\?)$/, '.')} ${source}.`,
  );
}
