/** The loader's ways to take one line out of a survey. */
import * as z from 'zod';
import { corridorMap, linesMap } from '../../figures/maps/line-map';
import { counted } from '../../formats/text/messages';
import { DataError } from '../../mt/data-error';
import { note, listed } from '../../mt/finding';
import { bearingDeg, corridorBetween, inLineAxes, placeOfEnd, type Corridor } from '../../mt/geometry/corridor';
import { layoutOf, type Layout } from '../../mt/geometry/layout';
import { findLines, noLinesError, type SurveyLine } from '../../mt/geometry/lines';
import { distanceM, typicalSpacingM } from '../../mt/geometry/map-points';
import { significant } from '../../mt/numerics/rounding';
import { maximum } from '../../mt/numerics/statistics';
import { namesOf, type Station, type Survey } from '../../mt/survey/station';
import { PlanError } from '../../plan/plan-error';
import { columnsOf, count, lineEnd } from '../fields';
import type { AgentContext } from '../framework/context';

const profile = z.strictObject({
  from: lineEnd,
  to: lineEnd,
  corridorM: z
    .number()
    .positive()
    .optional()
    .describe('How far a station may lie from the line, on either side. The default is half the usual spacing.'),
});

export const lineInputs = {
  profile: profile
    .optional()
    .describe(
      'Only the stations near the straight line between two ends, in order. An end is a name or [latitude, longitude], in degrees.',
    ),
  line: z.int().min(1).optional().describe("Only this one of the survey's separate lines, by its number."),
};

export const lineRow = z.object({
  line: z.int(),
  from: z.string(),
  to: z.string(),
  nStations: count,
  lengthM: z.number(),
  bearingDeg: z.number(),
});

interface LineChoice {
  profile?: z.output<typeof profile>;
  line?: number;
}

interface TakenLine {
  stations: Station[];
  /** A sentence for the step's summary. */
  description: string;
}

const MIN_STATIONS_TAKEN = 2;

function rowOf(line: SurveyLine, index: number): z.output<typeof lineRow> {
  const first = line[0]!;
  const last = line.at(-1)!;
  return {
    line: index + 1,
    from: first.station.name,
    to: last.station.name,
    nStations: line.length,
    lengthM: Math.round(distanceM(first, last)),
    bearingDeg: Math.round(bearingDeg(first, last)),
  };
}

/** Tabulates and maps the survey's lines, unless it is simply one. */
export function listLines(layout: Layout, context: AgentContext): z.output<typeof lineRow>[] {
  const lines = findLines(layout);
  const rows = lines.map(rowOf);
  if (lines.length > 1 || (lines.length === 1 && !layout.isProfile)) {
    context.saveFigure(linesMap(layout, lines));
    context.saveTable('lines', columnsOf(lineRow), rows, 'The separate lines of the survey.');
  }
  return rows;
}

function tooFewError({ placed }: Layout, { from, to, halfWidthM, taken }: Corridor): DataError {
  const alongside = corridorBetween(placed, from, to, Infinity).taken;
  const distancesM = alongside.map(({ offLineM }) => Math.abs(offLineM)).sort((a, b) => a - b);
  const enoughM = distancesM[MIN_STATIONS_TAKEN - 1];
  const hint =
    enoughM === undefined
      ? 'The line passes no stations. Check its ends, and that the latitude comes first.'
      : `Check its ends, or widen the corridor: the nearest ${MIN_STATIONS_TAKEN} stations are within ${Math.ceil(enoughM)} m.`;
  return new DataError(
    `The corridor of ${halfWidthM} m beside the line holds ${counted(taken.length, 'station')}.`,
    hint,
  );
}

function cutProfile(layout: Layout, { from, to, corridorM }: z.output<typeof profile>): Corridor {
  const ends = [placeOfEnd(layout, from), placeOfEnd(layout, to)] as const;
  const halfWidthM = corridorM ?? significant((typicalSpacingM(layout.placed) ?? 0) / 2, 2);
  const corridor = corridorBetween(layout.placed, ...ends, halfWidthM);
  if (corridor.taken.length < MIN_STATIONS_TAKEN) throw tooFewError(layout, corridor);
  return corridor;
}

/** The line's stations, measured from the straight line between its ends. It has no corridor's edge. */
function numberedLine(layout: Layout, number: number): Omit<Corridor, 'halfWidthM'> {
  const lines = findLines(layout);
  const line = lines[number - 1];
  if (lines.length === 0) throw noLinesError();
  if (!line) {
    const choices = lines.map(rowOf).map((row) => `${row.line} (${row.from} to ${row.to})`);
    throw new DataError(`The survey has no line ${number}.`, `Choose from: ${listed(choices)}.`);
  }
  const from = line[0]!;
  const to = line.at(-1)!;
  const bearing = bearingDeg(from, to);
  return { from, to, taken: line.map((station) => ({ ...station, ...inLineAxes(station, from, bearing) })) };
}

/** Null if the whole survey is wanted. */
export function takeLine(survey: Survey, { profile, line }: LineChoice, context: AgentContext): TakenLine | null {
  if (!profile && line === undefined) return null;
  if (profile && line !== undefined) throw new PlanError('Both profile and line are given.', 'Leave one of them out.');
  const layout = layoutOf(survey);
  if (layout.placed.length === 0) {
    throw new DataError('No line can be taken, as the stations have no positions.', 'Give them with load.coordinates.');
  }
  context.report(
    note('no_position', 'Left out of the line, as they have no position: {stations}.', {
      stations: namesOf(layout.unplaced),
    }),
  );

  const cut = profile ? cutProfile(layout, profile) : numberedLine(layout, line!);
  context.saveFigure(corridorMap(layout, cut));
  const rows = cut.taken.map(({ station, alongM, offLineM }) => ({
    station: station.name,
    alongLineM: Math.round(alongM),
    offLineM: Math.round(offLineM),
  }));
  const caption = 'The stations taken. Distances off the line are positive to the right, seen from its start.';
  context.saveTable('profile', ['station', 'alongLineM', 'offLineM'], rows, caption);

  const stations = cut.taken.map(({ station }) => station);
  const farthestM = maximum(rows.map(({ offLineM }) => Math.abs(offLineM)));
  if (!layoutOf(stations).isProfile) {
    context.report(
      note(
        'line_too_wide',
        'The stations taken lie up to {farthestM} m off the line, which is too wide for one profile.',
        { farthestM },
      ),
    );
  }
  const ends = `from ${stations[0]!.name} to ${stations.at(-1)!.name}`;
  return {
    stations,
    description: `They run ${ends}, within ${farthestM} m of a straight line, out of ${survey.length}.`,
  };
}
