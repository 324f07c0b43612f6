import fc from 'fast-check';

fc.configureGlobal({ seed: 20_261_225, numRuns: 60 });

export const between = (min, max) =>
  fc.integer({ min: Math.ceil(min * 1e4), max: Math.floor(max * 1e4) }).map((value) => value / 1e4);

const size = between(-3, 3).map((exponent) => 10 ** exponent);
const complex = fc.tuple(size, between(0, 6.28)).map(([r, angle]) => [r * Math.cos(angle), r * Math.sin(angle)]);
const NAMES = ['xx', 'xy', 'yx', 'yy', 'tx', 'ty'];

/** Any station. With `gaps`, values and errors go missing at random. */
export const anyStation = (gaps) =>
  fc
    .record({
      id: fc.stringMatching(/^[A-Za-z0-9][A-Za-z0-9 _=-]{0,10}[a-z]$/),
      latitude: between(-89, 89),
      longitude: between(-179.9, 179.9).filter((value) => value !== 0),
      elevation: fc.integer({ min: -400, max: 5000 }),
      rows: fc.uniqueArray(
        fc.record({
          exponent: fc.integer({ min: -400, max: 500 }),
          angle: between(-180, 180),
          cells: fc.array(fc.tuple(gaps ? fc.option(complex) : complex, gaps ? fc.option(size) : size), {
            minLength: 6,
            maxLength: 6,
          }),
        }),
        { selector: (row) => row.exponent, minLength: 1, maxLength: 8 },
      ),
    })
    .filter(({ rows }) => rows.some(({ cells }) => cells[1][0]))
    .map(({ rows, ...head }) => {
      rows.sort((a, b) => b.exponent - a.exponent);
      const curves = (pick) =>
        Object.fromEntries(NAMES.map((name, c) => [name, rows.map(({ cells }) => pick(cells[c]))]));
      const frequencies = rows.map(({ exponent }) => 10 ** (exponent / 100));
      return {
        ...head,
        name: 'test',
        file: 'test.edi',
        frequencies,
        rotation: rows.map(({ angle }) => angle),
        values: curves(([value]) => value),
        errors: curves(([value, error]) => value && error),
        history: [],
      };
    });

export { fc };
