/** What the agents that write a 2-D deck share: all but the mesh and the files. */
import * as z from 'zod';
import { depthScales } from '../../mt/inversion/mesh-sizing';
import { chooseLineGround } from '../../mt/inversion/mesh-suitability';
import { dataUsedIn } from '../../mt/model/fit';
import { buildLineData } from '../../mt/section/data/build-line-data';
import { deckPlacement, LINE_MODES, resistivitiesOf } from '../../mt/section/data/line-data';
import { limitToPeriods } from '../../mt/survey/frequencies';
import { listOf, periodRange, sites, startingResistivity, strike, targetRms } from '../fields';
import type { AgentContext } from '../framework/context';
import { planeWaveSurvey } from '../sources/plane-wave';
import { deckOutput, elevationsByName, saveDeck, type WrittenDeck } from './deck';

export const topography = z
  .union([z.boolean(), z.literal('auto')])
  .describe("Follow the stations' elevations. auto does if every station has one.");

export const lineInput = z.object({
  sites,
  periodRange,
  strike: strike.describe(
    'Degrees east of north. The default is that of regional curves, or else estimated from the data, or else taken across the long axis of the survey.',
  ),
  modes: listOf(LINE_MODES).default(['te', 'tm']).describe('The data to invert.'),
  errorFloorRho: z.number().positive().max(1).default(0.05).describe('A fraction of the resistivity: 0.05 is 5 %.'),
  errorFloorPhaseDeg: z.number().positive().default(1.43).describe('1.43° goes with 5 % in resistivity.'),
  errorFloorRhoTe: z.number().positive().max(1).optional().describe('In place of errorFloorRho, for TE.'),
  errorFloorRhoTm: z.number().positive().max(1).optional().describe('In place of errorFloorRho, for TM.'),
  errorFloorPhaseTeDeg: z.number().positive().optional().describe('In place of errorFloorPhaseDeg, for TE.'),
  errorFloorPhaseTmDeg: z.number().positive().optional().describe('In place of errorFloorPhaseDeg, for TM.'),
  errorFloorTipper: z.number().positive().default(0.03),
  topography: topography
    .optional()
    .describe(
      "Follow the stations' elevations. The default does where the relief matters, and auto wherever every station has one.",
    ),
  layerGrowth: z.number().min(1.05).max(3).default(1.25).describe("Each layer's thickness over the one above."),
  startingResistivity,
  maxIterations: z.int().min(1).max(99).default(15),
  targetRms,
});

export const lineOutput = deckOutput.extend({ strike: z.number() });

/** The data along the line, and the scales that size a mesh. */
export async function prepareLine(context: AgentContext, options: z.output<typeof lineInput>) {
  const measured = await context.readSurvey(options.sites);
  const survey = limitToPeriods(await planeWaveSurvey(measured, context), options.periodRange);
  const { lineData, findings } = buildLineData(survey, options);
  const scales = depthScales(resistivitiesOf(lineData));
  const hasElevations = lineData.stations.every(({ elevationM }) => elevationM !== null);
  const ground = chooseLineGround(
    lineData.stations,
    scales,
    options.topography === 'auto' ? hasElevations : options.topography,
  );
  const topography = ground.hasTopography;
  const placement = deckPlacement(lineData, topography);
  return {
    lineData,
    findings: [...findings, ...ground.findings],
    scales,
    topography,
    placement,
    startingResistivity: options.startingResistivity ?? scales.resistivity,
  };
}

export type PreparedLine = Awaited<ReturnType<typeof prepareLine>>;

export interface LineDeck extends Omit<WrittenDeck, 'stations'> {
  nParameters: number;
  /** The paper that describes the solver. */
  reference: string;
  /** The same in full. */
  work: string;
}

/** Saves the deck with its method and its findings. Gives the step's data, and what the deck holds in words. */
export async function saveLineDeck(context: AgentContext, prepared: PreparedLine, deck: LineDeck) {
  const { lineData, findings, placement, startingResistivity } = prepared;
  const elevationsM = elevationsByName(lineData.stations);
  context.report(...findings);
  context.cite(
    `The deck is for ${deck.solver.title} (${deck.reference}). Data are rotated to strike, with TE along it, and stations projected along it.`,
    deck.work,
  );
  const { errorFloors } = lineData;
  const section = { placement, elevationsM, errorFloors };
  const data = {
    ...(await saveDeck(context, { ...deck, stations: lineData.stations, section })),
    nStations: lineData.stations.length,
    nFrequencies: lineData.frequencies.length,
    nData: lineData.data.length,
    dataUsed: dataUsedIn(lineData.data, errorFloors),
    nParameters: deck.nParameters,
    startingResistivity,
    strike: lineData.strikeDeg,
  };
  const contents = `${data.nData} data at ${data.nStations} stations and ${data.nFrequencies} frequencies`;
  return { data, contents };
}
