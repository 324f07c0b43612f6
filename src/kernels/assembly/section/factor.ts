import { COMPLEX } from './complex';
import { invert } from './invert';
import { DOWN, NODE, SELF, subtractFromLeft } from './stencil';

function addTo(address: usize, z: v128): void {
  v128.store(address, f64x2.add(v128.load(address), z));
}

function transposeNegated(matrix: usize, size: usize): void {
  for (let i: usize = 0; i < size; i++) {
    for (let j: usize = 0; j <= i; j++) {
      const lower = matrix + (i * size + j) * COMPLEX;
      const upper = matrix + (j * size + i) * COMPLEX;
      const z = v128.load(lower);
      v128.store(lower, f64x2.neg(v128.load(upper)));
      v128.store(upper, f64x2.neg(z));
    }
  }
}

export function factor(stencils: usize, inverses: usize, nColumns: usize, nRows: usize, work: usize): void {
  const stride = nRows * COMPLEX;
  const blockBytes = nRows * stride;
  for (let column: usize = 0; column < nColumns; column++) {
    const nodes = stencils + column * nRows * NODE;
    const block = inverses + column * blockBytes;
    memory.fill(block, 0, blockBytes);
    if (column > 0) {
      // The Schur complement of the columns to the left is −BᵀGB, where G is the last inverse.
      const leftNodes = nodes - nRows * NODE;
      memory.fill(work, 0, blockBytes);
      subtractFromLeft(work, block - blockBytes, leftNodes, nRows, stride, false);
      transposeNegated(work, nRows);
      subtractFromLeft(block, work, leftNodes, nRows, stride, true);
    }
    for (let row: usize = 0; row < nRows; row++) {
      const diagonal = block + row * stride + row * COMPLEX;
      addTo(diagonal, v128.load(nodes + row * NODE + SELF));
      if (row + 1 < nRows) addTo(diagonal + stride, v128.load(nodes + row * NODE + DOWN));
    }
    invert(block, nRows, work);
  }
}
