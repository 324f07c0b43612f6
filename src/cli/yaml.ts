/** Imported lazily. A bundled CommonJS package keeps its named exports only behind a module of ours. */
export { parse } from 'yaml';
