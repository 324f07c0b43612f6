/** What an assistant shows beside its steps: its route, its model's words as they come, and decisions that made no step. */
import type { RunStatus } from '../../plan/protocol/messages';
import { routeText, shortened } from './step-line';
import { paint, printableLine } from './terminal';

export type AssistantStatus = Pick<RunStatus, 'routeAhead' | 'asides' | 'thought'>;

const MAX_LIVE_THOUGHT_LINES = 6;

/** Up to the last word that is surely whole. */
const wholeWordsOf = (text: string): string => text.replace(/\S*[^\s.!?]$/, '');

/** The words, in lines of at most this many characters. */
const wrapped = (text: string, width: number): string[] =>
  printableLine(text).match(new RegExp(`\\S.{0,${width - 1}}(?=\\s|$)|\\S{${width}}`, 'g')) ?? [];

export class AssistantLog {
  private route: readonly string[] = [];
  private nAsides = 0;
  private thought = '';

  /** Lines that stay. The route is told at first, and again when it gains a step. */
  newLines({ routeAhead = [], asides = [] }: AssistantStatus): string[] {
    const lines = asides.slice(this.nAsides).map(printableLine);
    this.nAsides = Math.max(this.nAsides, asides.length);
    if (routeAhead.some((step) => !this.route.includes(step))) lines.push(routeText(routeAhead));
    this.route = routeAhead;
    return lines;
  }

  /** For a log: the words that have come since the last call. */
  newThought({ thought = '' }: AssistantStatus): string[] {
    const whole = wholeWordsOf(thought);
    const words = whole.startsWith(this.thought) ? whole.slice(this.thought.length) : whole;
    this.thought = whole;
    return words.trim() === '' ? [] : [`thinks  ${printableLine(words.trim())}`];
  }

  /** For a terminal, which redraws them. */
  liveLines({ routeAhead = [], thought }: AssistantStatus, width: number, stream: NodeJS.WriteStream): string[] {
    const thinking = thought === undefined ? [] : wrapped(thought || 'Deciding…', width).slice(-MAX_LIVE_THOUGHT_LINES);
    const route = routeAhead.length > 0 ? [shortened(routeText(routeAhead), width)] : [];
    return [...thinking.map((line) => paint('cyan', line, stream)), ...route.map((line) => paint('dim', line, stream))];
  }
}
