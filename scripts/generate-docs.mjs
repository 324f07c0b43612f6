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

function fieldText({ key, type, defaultValue, required, description }, isInput) {
  const given = defaultValue === undefined ? required && 'required' : `default ${defaultValue}`;
  const facts = [type.replaceAll(' | ', '/'), isInput && given].filter(Boolean).join(', ');
  return `\`${key}\` (${facts})${description ? `: ${description}` : ''}`;
}

/** Items that an earlier owner has word for word are only named. `firstOwners` remembers who had each text first. */
function withoutRepeats(owner, items, firstOwners) {
  const own = [];
  const keysByOwner = new Map();
  for (const { key, text } of items) {
    const first = firstOwners.get(text);
    if (first) {
      keysByOwner.set(first, [...(keysByOwner.get(first) ?? []), key]);
    } else {
      firstOwners.set(text, owner);
      own.push(text);
    }
  }
  return { own, repeats: [...keysByOwner] };
}

function fieldList(agent, fields, isInput, firstOwners) {
  const items = fields.map((field) => ({ key: `\`${field.key}\``, text: fieldText(field, isInput) }));
  const { own, repeats } = withoutRepeats(agent, items, firstOwners);
  const asElsewhere = repeats.map(([first, keys]) => `as [${first}](#${first.toLowerCase()}): ${keys.join(', ')}`);
  return [...own, ...asElsewhere].map((text) => `- ${text}`).join('\n');
}

function wiringText({ step, requires = {}, produces = {} }) {
  const listed = (products) => [...new Set(products)].map((product) => `\`${product}\``).join(', ') || 'nothing';
  return ` Step \`${step}\`: from ${listed(Object.values(requires))} to ${listed(Object.keys(produces))}.`;
}

async function agentReference() {
  const { describeFields } = await load('src/plan/definition/schema-text.ts');
  const { agents } = JSON.parse(readFileSync('dist/catalogue.json', 'utf8'));
  const firstOwners = { input: new Map(), output: new Map() };
  const sections = agents.map(({ name, description, wiring, input, output }) => [
    `## ${name}`,
    description + (wiring ? wiringText(wiring) : ''),
    'Inputs:',
    fieldList(name, describeFields(input), true, firstOwners.input),
    'Outputs:',
    fieldList(name, describeFields(output), false, firstOwners.output),
  ]);
  return [
    '# Agent reference',
    NOTE,
    '`mtflow agents NAME` prints one agent in full. Set any input with `--set STEP.KEY=VALUE`. Each has its usual step, with the products that an [assistant](../recipes/assistants.md) gives it and gets.',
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

function commandText(command, firstOwners) {
  const help = command.createHelp();
  const options = command.options.filter(({ hidden }) => !hidden);
  const items = options.map((one) => ({ key: one.long, text: `${one.flags}  ${help.optionDescription(one)}` }));
  const { own, repeats } = withoutRepeats(command.name(), items, firstOwners);
  const asElsewhere = repeats.map(([first, flags]) => `as ${first}: ${flags.join(' ')}`);
  const usage = help.commandUsage(command).replace(' [options]', '');
  return [usage, command.description(), ...own, ...asElsewhere].join('\n    ');
}

async function apiReport() {
  const program = (await load('src/cli/program.ts')).createProgram(() => undefined);
  const firstOwners = new Map();
  const help = program.commands.map((command) => commandText(command, firstOwners));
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
    `\`\`\`text\n${help.join('\n\n')}\n\`\`\``,
    ...library,
  ];
}

for (const [file, parts] of [
  ['docs/reference/agents.md', await agentReference()],
  ['docs/reference/api.md', await apiReport()],
]) {
  const text = `${parts.join('\n\n')}\n`;
  if (!process.argv.includes('--check')) writeFileSync(file, text);
  else if (readFileSync(file, 'utf8') !== text) throw new Error(`${file} is out of date. Run: npm run docs`);
}
