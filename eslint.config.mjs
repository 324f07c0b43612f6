import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import reactHooks from 'eslint-plugin-react-hooks';
import globals from 'globals';
import path from 'node:path';
import typescript from 'typescript-eslint';

/** Which folders each folder may import. docs/architecture.md gives the reasons. */
const PURE = ['src/kernels', 'src/mt', 'src/formats', 'src/figures', 'src/report', 'src/plan'];
const MAY_IMPORT = {
  'src/kernels': [],
  'src/mt': ['src/kernels'],
  'src/plan': [],
  'src/store': [],
  'src/llm': [],
  'src/formats': ['src/mt'],
  'src/figures': ['src/mt', 'src/plan'],
  'src/report': ['src/mt', 'src/plan', 'src/figures'],
  'src/agents': [...PURE, 'src/store', 'src/llm'],
  workflows: ['src/plan', 'type:activities'],
  'src/trust': ['src/plan', 'src/store'],
  'activities/registry': ['src/agents', 'src/llm', 'src/store', 'src/plan'],
  activities: ['activities/registry', 'src/agents', 'src/llm', 'src/trust', 'src/store', 'src/plan'],
  worker: ['activities', 'src/trust', 'src/plan'],
  'src/host': ['worker', 'src/trust', 'src/store', 'src/plan'],
  'src/client': ['src/host', 'worker', 'activities/registry', 'src/trust', 'src/store', 'src/plan', 'type:src/mt'],
  'src/studio/shared': PURE,
  'src/studio/server': ['src/studio/shared', 'src/client', 'src/store', ...PURE],
  'src/studio/app': ['src/studio/shared', ...PURE, 'type:src/studio/server', 'type:src/client'],
  'src/cli': ['src/client', 'src/studio/server', ...PURE, 'src/store', 'src/llm'],
};

/** A thread's entry exports what its pool calls. */
const ENTRY_POINTS = ['activities/execution/agent-thread.ts'].map((file) => path.join(import.meta.dirname, file));

const WITHOUT_NODE = [...PURE, 'workflows', 'src/studio/shared', 'src/studio/app'];

/** Packages that only some folders may use. */
const ONLY_IN = [
  [/^@anthropic-ai\//, ['src/llm']],
  [/^@aws-sdk\//, ['src/store']],
  [/^@temporalio\//, ['workflows', 'activities', 'worker', 'src/client']],
  [/^node:/, Object.keys(MAY_IMPORT).filter((folder) => !WITHOUT_NODE.includes(folder))],
];

const folderOf = (file) =>
  Object.keys(MAY_IMPORT).find((folder) =>
    path
      .relative(import.meta.dirname, `${file}/x`)
      .replaceAll('\\', '/')
      .startsWith(`${folder}/`),
  );

const arrows = {
  create(context) {
    const from = folderOf(context.filename);
    const folderNamedBy = (source) =>
      source.startsWith('.') ? folderOf(path.resolve(path.dirname(context.filename), source)) : undefined;

    function checkImport(node) {
      const source = node.source?.value;
      if (!from || typeof source !== 'string') return;
      const to = folderNamedBy(source);
      const allowed =
        !to ||
        to === from ||
        MAY_IMPORT[from].includes(to) ||
        (node.importKind === 'type' && MAY_IMPORT[from].includes(`type:${to}`));
      const misplaced = ONLY_IN.some(([pattern, folders]) => pattern.test(source) && !folders.includes(from));
      if (!allowed || misplaced) context.report({ node, message: `${from} may not import ${to ?? source}.` });
    }

    /** The modules whose names an export passes on, at once or after importing them. */
    function sourcesOf(node) {
      if (node.source) return [node.source.value];
      const { set: variables } = context.sourceCode.getScope(node);
      const declarations = node.specifiers.map(({ local }) => variables.get(local.name)?.defs[0]?.parent);
      return declarations.flatMap((declaration) => declaration?.source?.value ?? []);
    }

    /** A re-export would hand a folder to those that may not import it. */
    function checkExport(node) {
      checkImport(node);
      if (!from || ENTRY_POINTS.includes(context.filename)) return;
      const others = sourcesOf(node)
        .map(folderNamedBy)
        .filter((to) => to && to !== from);
      for (const to of others) context.report({ node, message: `${from} may not re-export ${to}.` });
    }

    return {
      ImportDeclaration: checkImport,
      ImportExpression: checkImport,
      ExportNamedDeclaration: checkExport,
      ExportAllDeclaration: checkExport,
    };
  },
};

export default defineConfig(
  { ignores: ['dist', 'out', 'mtflow-out', 'test/fixtures'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ['test/**'], languageOptions: { globals: globals.jest } },
  { files: ['{test,bench}/**/*.ts'], extends: [typescript.configs.recommended] },
  {
    files: ['{src,workflows,activities,worker}/**/*.{ts,tsx}'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    plugins: { layout: { rules: { arrows } } },
    rules: { 'layout/arrows': 'error' },
  },
  {
    files: ['src/studio/app/**/*.{ts,tsx}'],
    plugins: { 'react-hooks': reactHooks },
    rules: { 'react-hooks/rules-of-hooks': 'error', 'react-hooks/exhaustive-deps': 'error' },
  },
  // AssemblyScript's number types are all one to TypeScript, but its casts between them convert.
  { files: ['src/kernels/assembly/**/*.ts'], rules: { '@typescript-eslint/no-unnecessary-type-assertion': 'off' } },
);
