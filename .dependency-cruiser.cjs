// Refuses circles of imports, those of types included. eslint.config.mjs says which folder may import which.
module.exports = {
  forbidden: [
    // The workflows' index names its own exports, as a type.
    { name: 'no-circle-of-files', severity: 'error', from: { pathNot: '^workflows/index' }, to: { circular: true } },
    {
      name: 'no-circle-of-subjects',
      scope: 'folder',
      severity: 'error',
      from: { path: '^src/mt/(section/)?[^/]+$' },
      to: { circular: true },
    },
  ],
  options: {
    includeOnly: '^(src|workflows|activities|worker)/',
    tsPreCompilationDeps: true,
    skipAnalysisNotInRules: true,
  },
};
