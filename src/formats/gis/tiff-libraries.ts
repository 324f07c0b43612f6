/** It is large. The build makes a file of its own of this one, so import it only with `import()`, or for types. */
export { fromArrayBuffer, getDecoder, writeArrayBuffer } from 'geotiff';
