import type { Finding } from '../../mt/finding';
import { FormatError } from '../format-error';
import type { TextFile } from '../text/text';

/** A solver's files: the text of each, by name. */
export type Files = Record<string, string>;

/** For a folder that holds more than one run. Each is a file's name. */
export interface RunChoice {
  modelFile?: string;
  dataFile?: string;
  /** Is told of each choice that was made for the user. */
  report?: (finding: Finding) => void;
}

/**
 * One of a run's files. A run may have been made on another system, so the folders of a path are dropped, and letter
 * case is ignored.
 */
export function fileFrom(files: Files, path: string): TextFile {
  const name = path.replace(/^.*[\\/]|["']/g, '');
  const found = Object.hasOwn(files, name)
    ? name
    : Object.keys(files).find((other) => other.toLowerCase() === name.toLowerCase());
  if (found !== undefined) return { name: found, text: files[found]! };
  throw new FormatError(
    name,
    null,
    'the run needs this file, and it is not there.',
    "Put all of the run's input and output files in one folder.",
  );
}
