import * as z from 'zod';
import { writeEdi } from '../../formats/stations/edi/writer';
import { safeFileNames } from '../../formats/text/safe-names';
import { farFieldOf } from '../../mt/csamt/plane-wave';
import { note } from '../../mt/finding';
import { hasData, hasPosition, namesOf, type Station, type Survey } from '../../mt/survey/station';
import { count, sites, type ReportOf } from '../fields';
import { BaseAgent } from '../framework/base-agent';
import type { AgentContext } from '../framework/context';

const input = z.object({
  sites,
  filePattern: z
    .string()
    .regex(/^[^/\\]*\{station\}[^/\\]*$/, 'expected a file name with {station} in it')
    .default('{station}.edi')
    .describe("The files' names."),
});

const output = z.object({ files: z.array(z.string()), nFiles: count });

/** An EDI file holds no transmitter, so other programs take a near field for a plane wave. It is written only for a user who has the wire. */
function withoutGuessedNearField(survey: Survey, context: AgentContext): Survey {
  const isGuessed = (station: Station) => station.transmitter?.isEstimated === true;
  const withNearField = survey.filter(({ nearFieldHz }) => nearFieldHz);
  context.report(
    note(
      'near_field_cut',
      "Written without their near field, since the transmitter's place is not known: {stations}.",
      {
        stations: namesOf(withNearField.filter(isGuessed)),
      },
    ),
    note(
      'near_field_written',
      'Written with their near field, which other programs would take for a plane wave: {stations}.',
      {
        stations: namesOf(withNearField.filter((station) => !isGuessed(station))),
        fix: 'load.transmitter=none has it cut.',
      },
    ),
  );
  return survey.flatMap((station) => (isGuessed(station) ? farFieldOf([station]).filter(hasData) : station));
}

export class EDIExportAgent extends BaseAgent<typeof input, typeof output> {
  override readonly name = 'EDIExportAgent';
  override readonly description =
    'Writes one EDI file a station, with its original header and a record of what was done.';
  override readonly wiring = { step: 'export_edi', requires: { sites: 'survey' }, produces: { edi_files: 'files' } };
  override readonly inReport: ReportOf<typeof output> = { topic: 'files', title: 'EDI files' };
  readonly input = input;
  readonly output = output;

  async run(options: z.output<typeof input>, context: AgentContext) {
    const survey = withoutGuessedNearField(await context.readSurvey(options.sites), context);
    const stems = safeFileNames(survey.map(({ name }) => name));
    const files: string[] = [];
    const renamed: string[] = [];
    for (const [i, station] of survey.entries()) {
      const stem = stems[i]!;
      const fileName = options.filePattern.split('{station}').join(stem);
      files.push(context.writeFile(fileName, writeEdi(station)));
      if (stem !== station.name) renamed.push(`${station.name} as ${stem}`);
    }

    context.report(
      note('files_renamed', 'Some names cannot be file names, and were saved differently: {stations}.', {
        stations: renamed,
      }),
    );
    const unplaced = survey.filter((station) => !hasPosition(station)).map(({ name }) => name);
    context.report(
      note('no_position', 'Written without LAT and LONG, which other programs may read as 0°, 0°: {stations}.', {
        stations: unplaced,
      }),
    );
    return { summary: `Wrote ${files.length} EDI files.`, data: { files, nFiles: files.length } };
  }
}
