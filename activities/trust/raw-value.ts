/**
 * The SDK knows a `RawValue` by `instanceof`, so it must be the class of the worker's copy, and not of a bundled one.
 * Where the build bundles the worker too, it puts the package in this file's place.
 */
import { createRequire } from 'node:module';
import type * as Common from '@temporalio/common';

const workerPackage = createRequire(import.meta.url).resolve('@temporalio/worker');

export const { RawValue } = createRequire(workerPackage)('@temporalio/common') as typeof Common;
