/** AssemblyScript. `../../kernels.ts` says what each function does and how its arrays are laid out. */
export { factor } from './factor';
export { multiplyRows, orthogonalise } from './krylov';
export { round } from './rounded';
export { packRow, sumOverCells } from './sensitivities';
export { solve } from './solve';
