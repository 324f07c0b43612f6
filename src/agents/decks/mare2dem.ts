import type * as z from 'zod';
import { polygonMesh } from '../../figures/meshes/section-mesh';
import { readMare2DEM } from '../../formats/solvers/mare2dem/reader';
import { MARE2DEM_START, mare2demNames, writeMare2DEM } from '../../formats/solvers/mare2dem/writer';
import type { LineData } from '../../mt/section/data/line-data';
import { designPolygonModel } from '../../mt/section/decks/polygon-model';
import { strikeText } from '../../mt/tensor/strike';
import type { ReportOf } from '../fields';
import { BaseAgent } from '../framework/base-agent';
import type { AgentContext } from '../framework/context';
import { WORKS } from '../framework/works';
import { mare2dem } from '../inversion/solvers/mare2dem';
import { checkReadBack } from './deck';
import { lineInput as input, lineOutput as output, prepareLine, saveLineDeck } from './line-deck';

function checkWritten(written: ReturnType<typeof readMare2DEM>, lineData: LineData): void {
  const { data, receivers, segments, nodes, regions } = written;
  const isComplete = data.length === lineData.data.length && receivers.length === lineData.stations.length;
  checkReadBack('every datum and receiver is there', isComplete);
  // Euler's formula for a connected plane graph.
  checkReadBack('the segments enclose exactly the regions', segments.length - nodes.length + 1 === regions.length);
}

export class Mare2DEMAgent extends BaseAgent<typeof input, typeof output> {
  override readonly name = 'Mare2DEMAgent';
  override readonly description = 'Writes the data, polygon, resistivity, penalty and settings files for MARE2DEM.';
  override readonly wiring = {
    step: 'mare2dem',
    requires: { sites: 'survey' },
    uses: { strike: 'strike' },
    produces: { mare2dem_deck: 'deck' },
  };
  override readonly inReport: ReportOf<typeof output> = {
    topic: 'inputs',
    title: 'Data and mesh for MARE2DEM',
    tells: ['dataUsed'],
  };
  readonly input = input;
  readonly output = output;

  async run(options: z.output<typeof input>, context: AgentContext) {
    const prepared = await prepareLine(context, options);
    const { lineData, scales, topography, startingResistivity } = prepared;
    const model = designPolygonModel(lineData.stations, scales, { ...options, topography });
    const files = writeMare2DEM(lineData, model, { ...options, startingResistivity });
    const written = readMare2DEM(files, MARE2DEM_START);
    checkWritten(written, lineData);

    const caption = `The MARE2DEM regions and receivers, across a strike of ${strikeText(lineData.strikeDeg, 1)}.`;
    context.saveFigure(polygonMesh(caption, model));
    const { data, contents } = await saveLineDeck(context, prepared, {
      solver: mare2dem,
      reference: 'Key 2016, GJI 207, 571',
      work: WORKS.key2016,
      files,
      codes: mare2demNames(lineData),
      nParameters: written.nFree,
    });
    return { summary: `Wrote a MARE2DEM deck: ${contents}, ${data.nParameters} free regions.`, data };
  }
}
