/** Imported lazily. A bundled CommonJS package keeps its named exports only behind a module of ours. */
export { loadClientConnectConfig } from '@temporalio/envconfig';
