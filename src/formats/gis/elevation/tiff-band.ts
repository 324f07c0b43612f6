/** The numbers in a TIFF's first band, with every kind of gap marked. */
import type { GeoTIFF, GeoTIFFImage, Pool } from 'geotiff';
import { isNoData } from './raster';

type BlockLayout = Parameters<Pool['bindParameters']>[1];

const HORIZONTAL_PREDICTOR = 2;
const FLOAT_PREDICTOR = 3;
const FLOAT_SAMPLES = 3;
const LERC = 34887;
const BANDS_APART = 2;
const MASK_SUBFILE = 4;
const ALPHA_SAMPLES = [1, 2];

/** What is packed in a way that would be read wrongly, in words; null for any other. */
function unsafePacking(image: GeoTIFFImage, compression: number, { predictor }: BlockLayout): string | null {
  // libtiff long wrote these with their bytes reversed, and nothing in a file says whether it did.
  if (predictor === FLOAT_PREDICTOR && !image.littleEndian) return 'it is big-endian with predictor 3';
  if (compression !== LERC) return null;
  // The library gives 0 for NaN, and misreads the narrowest samples.
  if (Number.isNaN(image.getGDALNoData())) return 'it is packed by LERC with NaN for its gaps';
  const leastBits = image.getSampleFormat() === FLOAT_SAMPLES ? 32 : 16;
  return image.getBitsPerSample() < leastBits ? `it is packed by LERC with under ${leastBits} bits` : null;
}

/** Each sample is stored as its difference from the one to its left. They are added a byte at a time, to suit any size. */
function addDifferences(bytes: Uint8Array, image: GeoTIFFImage): void {
  const sampleBytes = image.getSampleByteSize(0);
  const pixelBytes = image.planarConfiguration === BANDS_APART ? sampleBytes : image.getBytesPerPixel();
  const rowBytes = image.getTileWidth() * pixelBytes;
  for (let start = 0; start < bytes.length; start += sampleBytes) {
    if (start % rowBytes < pixelBytes) continue;
    let carry = 0;
    for (let k = 0; k < sampleBytes; k++) {
      const at = start + (image.littleEndian ? k : sampleBytes - 1 - k);
      const sum = bytes[at]! + bytes[at - pixelBytes]! + carry;
      bytes[at] = sum;
      carry = sum >> 8;
    }
  }
}

/** The library undoes differences as if every file were little-endian. */
async function decodeBlock(image: GeoTIFFImage, compression: number, layout: BlockLayout, packed: ArrayBufferLike) {
  const problem = unsafePacking(image, compression, layout);
  if (problem) throw new Error(problem);
  const { getDecoder } = await import('../tiff-libraries');
  const isHorizontal = layout.predictor === HORIZONTAL_PREDICTOR;
  const decoder = await getDecoder(compression, isHorizontal ? { ...layout, predictor: 1 } : layout);
  const block = await decoder.decode(packed);
  if (isHorizontal) addDifferences(new Uint8Array(block), image);
  return block;
}

async function readBand(image: GeoTIFFImage, band: number): Promise<ArrayLike<number>> {
  const pool = {
    bindParameters: (compression: number, layout: BlockLayout) => ({
      decode: (packed: ArrayBufferLike) => decodeBlock(image, compression, layout, packed),
    }),
  };
  return image.readRasters({ samples: [band], interleave: true, pool: pool as unknown as Pool });
}

/** An alpha band, or a mask that is an image of its own. It is 0 in the gaps. */
async function readMask(tiff: GeoTIFF, image: GeoTIFFImage): Promise<ArrayLike<number> | null> {
  const [extra = 0] = (await image.fileDirectory.loadValue('ExtraSamples')) ?? [];
  if (ALPHA_SAMPLES.includes(extra)) return readBand(image, 1);
  const nImages = await tiff.getImageCount();
  for (let i = 1; i < nImages; i++) {
    const other = await tiff.getImage(i);
    if (other.fileDirectory.getValue('NewSubfileType') === MASK_SUBFILE) return readBand(other, 0);
  }
  return null;
}

/** A sparse file leaves out the blocks that hold only its marker of gaps. */
async function markAbsentBlocks(values: Float32Array, image: GeoTIFFImage): Promise<void> {
  const sizes = (await image.fileDirectory.loadValue(image.isTiled ? 'TileByteCounts' : 'StripByteCounts')) ?? [];
  const nColumns = image.getWidth();
  const blockWidth = image.getTileWidth();
  const blocksAcross = Math.ceil(nColumns / blockWidth);
  for (let row = 0; row < image.getHeight(); row++) {
    const firstBlock = Math.floor(row / image.getTileHeight()) * blocksAcross;
    const ofRow = values.subarray(row * nColumns, (row + 1) * nColumns);
    for (let k = 0; k < blocksAcross; k++) {
      if (Number(sizes[firstBlock + k]) === 0) ofRow.fill(NaN, k * blockWidth, (k + 1) * blockWidth);
    }
  }
}

/** Row by row, with NaN in the gaps. */
export async function readFirstBand(tiff: GeoTIFF, unscale: (stored: number) => number): Promise<Float32Array> {
  const image = await tiff.getImage();
  const marker = image.getGDALNoData();
  const stored = await readBand(image, 0);
  const mask = await readMask(tiff, image);
  const values = new Float32Array(stored.length);
  for (let i = 0; i < stored.length; i++) {
    values[i] = mask?.[i] === 0 || isNoData(stored[i]!, marker) ? NaN : unscale(stored[i]!);
  }
  if (marker !== null) await markAbsentBlocks(values, image);
  return values;
}
