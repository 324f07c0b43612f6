/** The work on a whole survey that takes seconds. The server goes on saving edits meanwhile. */
import { reportAsPdf } from '../../../client/delivery/report-pdf';
import { letThreadEndSafely } from '../../../store/threads';

export { estimates } from './estimates';
export { flags } from './flags';

letThreadEndSafely();

export const pdf = reportAsPdf;
