import * as z from 'zod';
import { counted } from '../../formats/text/messages';
import { layersUnder } from '../../mt/interpretation/materials';
import { investigationDepthsM } from '../../mt/interpretation/resolved-region';
import type { Inversion } from '../../mt/model/inversion';
import { columnsOf, figurePaths, inversion, type ReportOf } from '../fields';
import { BaseAgent } from '../framework/base-agent';
import type { AgentContext } from '../framework/context';
import { inversionFrom, runFolder } from './given-inversion';
import { bodyRow, flatMeshNote } from './presentation/model-tables';
import { bodyContrast, namedBodies, saveBodies } from './presentation/named-bodies';

const input = z.object({
  inversion: inversion.optional(),
  path: runFolder,
  contrast: bodyContrast,
  background: z
    .number()
    .positive()
    .optional()
    .describe('In ohm·m, to hold all bodies against. By default each is held against its own surroundings.'),
  geology: z
    .string()
    .max(1500)
    .optional()
    .describe('What is known of the setting. It is recorded, and informs a model-written interpretation.'),
});

const layerRow = z.object({
  station: z.string(),
  topM: z.number(),
  bottomM: z.number(),
  resistivity: z.number(),
  materials: z.string(),
  ...bodyRow.pick({ topElevationM: true, bottomElevationM: true }).shape,
});

const output = z.object({
  background: z.number(),
  bodies: z.array(bodyRow),
  layers: z.array(layerRow),
  geology: z.string().optional(),
  figurePaths,
});

function layerRows(inversion: Inversion): z.output<typeof layerRow>[] {
  const seenToM = investigationDepthsM(inversion);
  return inversion.stations.flatMap(({ name }, i) => {
    const layers = layersUnder(inversion, i, seenToM[i] ?? Infinity);
    return layers.map((layer) => ({ station: name, ...layer }));
  });
}

export class InterpretationAgent extends BaseAgent<typeof input, typeof output> {
  override readonly name = 'InterpretationAgent';
  override readonly description = 'Outlines conductive and resistive bodies, and lists the layers under each station.';
  override readonly fileInputs = { path: 'folder' } as const;
  override readonly wiring = {
    step: 'interpret',
    requires: { inversion: 'inversion' },
    produces: { bodies: 'bodies' },
  };
  override readonly inReport: ReportOf<typeof output> = { topic: 'model', title: 'Interpretation' };
  readonly input = input;
  readonly output = output;

  async run(options: z.output<typeof input>, context: AgentContext) {
    const run = await inversionFrom(context, options.inversion, 'path');
    const named = namedBodies(context, run, options.contrast, options.background);
    const { background, bodies, nBodies } = saveBodies(context, run, named);
    const layers = layerRows(run);
    const caption = `Layers under each station, in metres below the ground, to the depth of investigation.${flatMeshNote(run)}`;
    context.saveTable('layers', columnsOf(layerRow), layers, caption);

    const nConductors = bodies.filter(({ kind }) => kind === 'conductor').length;
    const nResistors = bodies.filter(({ kind }) => kind === 'resistor').length;
    const others = nBodies > bodies.length ? `, and ${nBodies - bodies.length} smaller,` : '';
    return {
      summary: `Found ${counted(nConductors, 'conductor')} and ${counted(nResistors, 'resistor')}${others} in a background of ${background} Ω·m.`,
      data: { background, bodies, layers, geology: options.geology },
    };
  }
}
