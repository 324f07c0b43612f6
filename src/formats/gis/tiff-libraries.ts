/** These are large. The build makes a file of its own of this one, so import it only with `import()`, or for types. */
export { fromArrayBuffer, getDecoder, writeArrayBuffer } from 'geotiff';
export { toProj4 } from 'geotiff-geokeys-to-proj4';
