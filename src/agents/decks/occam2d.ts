import * as z from 'zod';
import { rectangularMesh } from '../../figures/meshes/section-mesh';
import { misplacedStations, readOccamDeck } from '../../formats/solvers/occam2d/reader';
import { OCCAM_STARTUP, occamNames, writeOccam2D } from '../../formats/solvers/occam2d/writer';
import type { LineDatum, LineData } from '../../mt/section/data/line-data';
import { designMesh2D } from '../../mt/section/decks/mesh2d';
import { strikeText } from '../../mt/tensor/strike';
import { count, type ReportOf } from '../fields';
import { BaseAgent } from '../framework/base-agent';
import type { AgentContext } from '../framework/context';
import { WORKS } from '../framework/works';
import { occam2d } from '../inversion/solvers/occam2d';
import { checkReadBack } from './deck';
import { prepareLine, lineInput, lineOutput, saveLineDeck } from './line-deck';

const input = lineInput.extend({
  freeStatics: z.boolean().default(false).describe('Let the solver find a static shift for each station and mode.'),
  cellsPerSpacing: z
    .int()
    .min(2)
    .max(20)
    .multipleOf(2)
    .default(4)
    .describe('Mesh columns between neighbouring stations.'),
  firstLayerM: z.number().positive().optional().describe('The default is an eighth of the least skin depth.'),
  maxDepthM: z
    .number()
    .positive()
    .optional()
    .describe('Of the finely layered part. The default is the greatest skin depth.'),
});

const output = lineOutput.extend({ nColumns: count, nLayers: count });

/** A value in the data file may differ from ours by this much, through rounding. */
const MAX_ROUNDING = 1e-4;

function checkWritten(written: ReturnType<typeof readOccamDeck>, { data }: LineData): void {
  const isSame = ({ observed }: LineDatum, i: number) => Math.abs(observed - data[i]!.observed) < MAX_ROUNDING;
  checkReadBack('every datum is there', written.data.length === data.length && written.data.every(isSame));
  checkReadBack('each station has a node of its own inside a brick', misplacedStations(written).length === 0);
}

export class Occam2DAgent extends BaseAgent<typeof input, typeof output> {
  override readonly name = 'Occam2DAgent';
  override readonly description = 'Writes the data, mesh, model and startup files for Occam2D.';
  override readonly wiring = {
    step: 'occam2d',
    requires: { sites: 'survey' },
    uses: { strike: 'strike' },
    produces: { deck: 'deck', occam2d_deck: 'deck' },
  };
  override readonly inReport: ReportOf<typeof output> = {
    topic: 'inputs',
    title: 'Data and mesh for Occam2D',
    tells: ['dataUsed'],
  };
  readonly input = input;
  readonly output = output;

  async run(options: z.output<typeof input>, context: AgentContext) {
    const prepared = await prepareLine(context, options);
    const { lineData, scales, topography, startingResistivity } = prepared;
    const mesh = designMesh2D(lineData.stations, scales, { ...options, topography });
    const files = writeOccam2D({ ...options, lineData, mesh, startingResistivity });
    const written = readOccamDeck(files, OCCAM_STARTUP);
    checkWritten(written, lineData);

    const strike = strikeText(lineData.strikeDeg, 1);
    context.saveFigure(rectangularMesh(`The Occam2D mesh and stations, across a strike of ${strike}.`, mesh, lineData));
    const { data, contents } = await saveLineDeck(context, prepared, {
      solver: occam2d,
      reference: 'deGroot-Hedlin and Constable 1990, Geophysics 55, 1613',
      work: WORKS.deGrootHedlin1990,
      files,
      codes: occamNames(lineData),
      nParameters: written.startup.parameters.length,
    });
    return {
      summary: `Wrote an Occam2D deck: ${contents}, ${data.nParameters} parameters, strike ${strike}.`,
      data: { ...data, nColumns: mesh.widthsM.length, nLayers: mesh.heightsM.length },
    };
  }
}
