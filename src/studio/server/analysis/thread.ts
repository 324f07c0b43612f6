/** The work on a whole survey that takes seconds. The server goes on saving edits meanwhile. */
import { letThreadEndSafely } from '../../../store/threads';

export { estimates } from './estimates';
export { flags } from './flags';
export { reportAsPdf as pdf } from '../../../client/delivery/report-pdf';

letThreadEndSafely();
