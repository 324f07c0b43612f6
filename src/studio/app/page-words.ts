/** The steps' hints are written for the command line. Here they name the page's own controls. */

const REWORDINGS: [ofCommandLine: RegExp, ofPage: string][] = [
  [/\bRun (?:it )?again with --resume/g, 'Press Resume'],
  [/\brun (?:it |the command )?again with --resume/g, 'press Resume'],
  [/Name them again with --resume/g, 'Run them again'],
  [/--resume writes/g, 'Resume writes'],
  [/--force the step that made it/g, 'untick "Reuse unchanged steps"'],
  [/Give --vary STEP.KEY=A,B,C, or --ensemble N/g, 'Fill in Vary or Ensemble'],
  [/Give all its values in one --vary/g, 'Give all its values after one ='],
  [/--vary '?([\w.]+=[^\s']*[^\s',.])'?/g, '$1'],
  [/--vary/g, 'Vary'],
  [/Raise maxIterations and resume/g, 'Raise maxIterations on the Plan screen and run it'],
  [/, and resume\./g, ' on the Plan screen, and run it.'],
  [/(?:, or leave it out\. The roles are: .*|Name it in the request, or give --set .*)/g, 'Pick it under the request.'],
  [/Choose one with --set \w+=PATH/g, 'Pick one under the request'],
  [/--set '([\w.]+)=([^']*)'/g, 'the setting $1 = $2'],
  [/--set ([\w.]+)=(\S*[^\s,.])/g, 'the setting $1 = $2'],
  [/name the assistant with --profile/g, 'choose an assistant from the list'],
  [/mtflow agents \w+ lists (?:its inputs|them)\./g, 'The Plan screen says what each setting takes.'],
  [/mtflow agents lists/g, 'The Plan screen lists'],
  [/mtflow inspect lists/g, 'the Map screen lists'],
  [/mtflow run invert3d/g, 'the preset invert3d'],
  [/in a plain run, with mtflow run/g, 'in a run with Vary and Ensemble empty'],
  [/Follow it with mtflow watch .*/g, 'Wait for it, or cancel it on the Runs screen.'],
  [/stop it with mtflow cancel .*/g, 'or cancel it on the Runs screen.'],
  [/mtflow status(?: \S+)? shows/g, 'The Runs screen shows'],
];

export const inPageWords = (text: string): string =>
  REWORDINGS.reduce((words, [ofCommandLine, ofPage]) => words.replace(ofCommandLine, ofPage), text);
