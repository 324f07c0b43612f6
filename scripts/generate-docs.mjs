// Writes the two pages that are made from the code. With --check it only says whether they are up to date.
import { build } from 'esbuild';
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import ts from 'typescript';

const NOTE = '<!-- Made by `npm run docs`. Change the code, not this page. -->';

async function load(source) {
  const outfile = `node_modules/.cache/docs/${source.replace(/\W/g, '-')}.cjs`;
  await build({
    entryPoints: [source],
    outfile,
    bundle: true,
    platform: 'node',
    external: ['./commands/*', '*/registry/registry'],
    define: { 'import.meta.url': JSON.stringify(import.meta.url) },
    logLevel: 'error',
  });
  return createRequire(import.meta.url)(`../${outfile}`);
}

function inputRow({ key, type, defaultValue, required, description }) {
  return [key, type, defaultValue ?? (required ? 'required' : ''), description];
}

function wiringText({ step, requires = {}, produces = {} }) {
  const listed = (products) => [...new Set(products)].map((product) => `\`${product}\``).join(', ') || 'nothing';
  const products = `it requires ${listed(Object.values(requires))} and produces ${listed(Object.keys(produces))}`;
  return ` Its usual step is \`${step}\`. As a tool ${products}.`;
}

async function agentReference() {
  const { describeFields } = await load('src/plan/definition/schema-text.ts');
  const { agents } = JSON.parse(readFileSync('dist/catalogue.json', 'utf8'));
  const row = (cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  const table = (heading, rows) =>
    [heading, heading.map(() => '---'), ...rows.map(([key, ...rest]) => [`\`${key}\``, ...rest])].map(row).join('\n');
  const sections = agents.map(({ name, description, wiring, input, output }) => [
    `## ${name}`,
    description + (wiring ? wiringText(wiring) : ''),
    table(['input', 'type', 'default', ''], describeFields(input).map(inputRow)),
    table(
      ['output', 'type', ''],
      describeFields(output).map(({ key, type, description }) => [key, type, description]),
    ),
  ]);
  return [
    '# Agent reference',
    NOTE,
    '`mtflow agents NAME` prints the same. Set any input with `--set STEP.KEY=VALUE`.',
    ...sections.flat(),
  ];
}

/** Every export of an entry point, with the declaration that users' code is compiled against. */
function declarations(entry) {
  const program = ts.createProgram([entry], { types: [], noLib: true, module: ts.ModuleKind.Preserve });
  const checker = program.getTypeChecker();
  const printer = ts.createPrinter({ removeComments: true });
  const exports = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entry)));
  return exports
    .sort((a, b) => a.name.localeCompare(b.name, 'en'))
    .flatMap((symbol) => {
      const target = symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
      return (target.declarations ?? []).map((node) => {
        const text = ts.isSourceFile(node)
          ? 'module'
          : printer.printNode(ts.EmitHint.Unspecified, node, node.getSourceFile());
        // The agents' and the contract's schemas are in the agent reference and in the JSON Schemas.
        return /z\.Zod\w+<\{|z\.core\.Zod/.test(text) ||
          text === 'module' ||
          /^export declare class \w+Agent extends/.test(text)
          ? `export { ${symbol.name} };`
          : text.replace(/^\s+private .*\n/gm, '');
      });
    });
}

async function apiReport() {
  const program = (await load('src/cli/program.ts')).createProgram(() => undefined);
  const help = [program, ...program.commands].map((command) =>
    command.configureHelp({ helpWidth: 120 }).helpInformation(),
  );
  const entries = { mtflow: 'index', 'mtflow/contract': 'contract', 'mtflow/serverless': 'serverless' };
  const library = Object.entries(entries).flatMap(([name, file]) => [
    `## ${name}`,
    `\`\`\`ts\n${declarations(`dist/${file}.d.ts`).join('\n')}\n\`\`\``,
  ]);
  return [
    '# Command line and library',
    NOTE,
    'The public surface. A change to this page is a change that users see.',
    '## Commands',
    `\`\`\`text\n${help.join('\n')}\`\`\``,
    ...library,
  ];
}

for (const [file, parts] of [
  ['docs/agents.md', await agentReference()],
  ['docs/api.md', await apiReport()],
]) {
  const text = `${parts.join('\n\n')}\n`;
  if (!process.argv.includes('--check')) writeFileSync(file, text);
  else if (readFileSync(file, 'utf8') !== text) throw new Error(`${file} is out of date. Run: npm run docs`);
}
