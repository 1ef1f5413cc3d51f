import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { define, flagName, nameOf } from '../../src/cli/help.ts';
import { shortName } from '../../src/cli/names.ts';
import { CATEGORIES, COMMANDS } from '../../src/cli/registry.ts';
import { CHECKOUT } from '../support/workspace.mjs';

const PAGE = join(CHECKOUT, 'docs/commands.md');
const REFERENCE = /(?<=<!-- commands -->\n)[\s\S]*(?=<!-- \/commands -->)/;
const EVERYWHERE = ['--cwd', '--json', '--help'];

const modules = await Promise.all(Object.values(COMMANDS).map((load) => load()));
const defined = [...new Set(modules.flatMap((module) => Object.values(module)))].map(define);
const definitions = Object.keys(COMMANDS).map((name) => defined.find((definition) => nameOf(definition) === name));
const byEveryName = definitions.flatMap((one) => [one, { ...one, path: `mixai ${shortName(nameOf(one))}` }]);

function itemOf(definition) {
  const { usage, description, options } = definition;
  const name = nameOf(definition);
  const flags = options.map(flagName).filter((flag) => !EVERYWHERE.includes(flag.split(' ')[0]));
  const shown = flags.map((flag) => ` \`${flag.replace(/^-\w,|,-\w\b/, '').replace(' VALUE', '=…')}\``);
  const short = shortName(name) === name ? '' : `, or \`${shortName(name)}\``;
  return `- \`${usage.replace('mixai ', '')}\`${short}: ${description}.${shown.join('')}`;
}

test('the reference in docs/commands.md is what the commands say of themselves; UPDATE_DOCS=1 rewrites it', () => {
  const lists = Object.entries(CATEGORIES).map(([category, names]) => {
    const items = definitions.filter((definition) => nameOf(definition) in names).map(itemOf);
    return `\n## ${category}\n\n${items.join('\n')}\n`;
  });
  const reference = `${lists.join('')}\n`;
  const read = () => readFileSync(PAGE, 'utf8');
  if (process.env.UPDATE_DOCS)
    writeFileSync(
      PAGE,
      read().replace(REFERENCE, () => reference),
    );
  expect(REFERENCE.exec(read())[0]).toBe(reference);
});

/** What is wrong with a command line, if anything. */
function faultOf(line) {
  const words = line
    .replace(/"[^"]*"|'[^']*'/g, 'TEXT')
    .split(/ (?:--|#|\||&&|>>?|<)(?: |$)/)[0]
    .split(/ +/);
  const matching = byEveryName.filter(({ path }) => `${words.join(' ')} `.startsWith(`${path} `));
  const isGroup = words.length < 3 && definitions.some(({ path }) => path.startsWith(`${words.join(' ')} `));
  if (matching.length === 0)
    return isGroup || /^mixai (?:[A-Z…]|--|\S+ \S+\\?\|)/.test(line) ? undefined : 'no such command';
  const known = matching.flatMap(({ options }) =>
    options.flatMap((option) => `${option.definition} ${flagName(option)}`.split(/[ ,]/)),
  );
  return words
    .flatMap((word) => /^\[?(--[\w-]+)/.exec(word)?.[1] ?? [])
    .find((flag) => ![...known, ...EVERYWHERE].includes(flag));
}

test('every command and flag that the manual or a template gives exists', () => {
  expect(['mixai memory serach x', 'mixai check --fxi'].map(faultOf)).toEqual(['no such command', '--fxi']);
  const pages = ['docs', 'templates'].flatMap((folder) =>
    readdirSync(join(CHECKOUT, folder), { recursive: true }).flatMap((file) =>
      /\.md$/.test(file) ? join(folder, file) : [],
    ),
  );
  const faults = ['README.md', ...pages].flatMap((page) => {
    const text = readFileSync(join(CHECKOUT, page), 'utf8');
    const blocks = (text.match(/^```(?:sh|console)\n[\s\S]*?^```/gm) ?? []).join('\n');
    const lines = [
      ...(text.match(/(?<=`)mixai [^`\n]+(?=`)/g) ?? []),
      ...(blocks.match(/(?<=^(?:\$ )?)mixai .+/gm) ?? []),
    ];
    return lines.flatMap((line) => (faultOf(line) ? `${page}: ${line}: ${faultOf(line)}` : []));
  });
  expect(faults).toEqual([]);
});
