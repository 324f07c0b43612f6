import type { Finding } from '../../../mt/finding';
import { groupBy, isPresent } from '../../../mt/numerics/arrays';
import type { Station } from '../../../mt/survey/station';
import { damagedFile, FormatError } from '../../format-error';
import { parseScalar } from '../../text/numbers';
import type { Block } from './blocks';
import { optionsOf } from './options';
import { blockValues, type NumberStyle } from './values';

/** One value for each frequency; null is missing. */
export type BlockValues = (number | null)[];

/** What one section of data gives. */
export interface SectionReading {
  station: Station;
  warnings: string[];
  findings: Finding[];
}

/** `TXR.EXP` and `TXR` are one block, as are `ZXY.VAR` and `ZXYVAR`. */
const canonicalKeyword = (keyword: string): string => keyword.replace(/\.EXP$/, '').replace(/\.(?=VAR|ERR)/, '');

/** The data blocks of one `>=MTSECT`, each checked against the number of frequencies. An absent block is undefined. */
export class MtSection {
  readonly frequencies: BlockValues;
  readonly warnings = new Set<string>();
  readonly findings: Finding[] = [];
  private readonly blocksByKeyword: Map<string, Block[]>;

  constructor(
    blocks: readonly Block[],
    private readonly style: NumberStyle,
  ) {
    this.blocksByKeyword = groupBy(blocks, (block) => canonicalKeyword(block.keyword));
    const frequencyBlock = this.block('FREQ');
    if (!frequencyBlock) {
      const hint = 'Without frequencies the values mean nothing. Export the file again.';
      throw new FormatError(style.file, blocks[0]?.line ?? null, 'there is no >FREQ block.', hint);
    }
    this.frequencies = blockValues(frequencyBlock, style);
    if (this.frequencies.some((frequency) => frequency !== null && frequency <= 0)) {
      throw damagedFile(style.file, frequencyBlock.line, '>FREQ holds a frequency that is not above zero.');
    }
  }

  values(keyword: string): BlockValues | undefined {
    const block = this.block(keyword);
    if (!block) return undefined;
    const count = this.frequencies.length;
    // Some writers fill up the last line of a block of errors. A value too many elsewhere could misplace the data.
    const mayBePadded = /VAR$|ERR$/.test(keyword);
    const values = blockValues(block, this.style, { count, because: `>FREQ holds ${count}`, mayBePadded });
    if (values.length > count) this.warnings.add('its blocks of errors are padded, and the extra values are left out.');
    return values.slice(0, count);
  }

  /** For blocks that serve only as a check: one that cannot be read costs the check, and not the sounding. */
  ifSound(read: () => BlockValues | undefined): BlockValues | undefined {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof FormatError)) throw error;
      this.warnings.add(`${error.problem} That block is passed over.`);
      return undefined;
    }
  }

  /** The standard deviations that a block of variances gives. */
  rootsOf(keyword: string): BlockValues | undefined {
    return this.values(keyword)?.map((variance) => (variance === null ? null : Math.sqrt(variance)));
  }

  /** Two blocks that mean nothing without each other. */
  pair(firstKeyword: string, secondKeyword: string): [BlockValues, BlockValues] | undefined {
    const first = this.values(firstKeyword);
    const second = this.values(secondKeyword);
    if (first && second) return [first, second];
    const lone = this.block(firstKeyword) ?? this.block(secondKeyword);
    if (!lone) return undefined;
    const absent = first ? secondKeyword : firstKeyword;
    throw damagedFile(this.style.file, lone.line, `>${lone.keyword} has no >${absent} to go with it.`);
  }

  /** The `ROT=` of the first of these blocks that exists, in capitals. */
  statedAxes(keywords: readonly string[]): string | undefined {
    const block = keywords.map((keyword) => this.block(keyword)).find(isPresent);
    return optionsOf(block).get('ROT')?.value.toUpperCase();
  }

  /** The axes of the first of these blocks that exists. Its `ROT=` is an angle, `NORTH`, or the name of a block of angles. */
  rotation(keywords: readonly string[], usualAngleBlock: string): BlockValues | undefined {
    const stated = this.statedAxes(keywords) ?? usualAngleBlock;
    const angleDeg = stated === 'NORTH' ? 0 : parseScalar(stated);
    if (isPresent(angleDeg)) return this.frequencies.map(() => angleDeg);
    return this.values(canonicalKeyword(stated)) ?? this.values(usualAngleBlock);
  }

  private block(keyword: string): Block | undefined {
    const [first, second] = this.blocksByKeyword.get(keyword) ?? [];
    if (!second) return first;
    const problem = `>${second.keyword} appears a second time.`;
    throw new FormatError(this.style.file, second.line, problem, 'Remove or rename one of the two blocks.');
  }
}
