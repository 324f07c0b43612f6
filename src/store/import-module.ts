import { createRequire } from 'node:module';
import { packageFile } from './locations';

/** A real `import()`, which can load any ES module. The build turns those in our own code into `require()`. */
export function importModule<Module>(specifier: string): Promise<Module> {
  const load = createRequire(import.meta.url)(packageFile('dist', 'import.js')) as (id: string) => Promise<Module>;
  return load(specifier);
}
