import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { CHECKOUT } from '../support/workspace.mjs';
import { serve } from './serve.ts';

const PAGE = join(CHECKOUT, 'docs/mcp.md');
const REFERENCE = /(?<=<!-- tools -->\n)[\s\S]*(?=<!-- \/tools -->)/;

function itemOf({ name, description, inputSchema: { properties, required = [] }, annotations }) {
  const names = Object.entries(properties)
    .filter(([key]) => key !== 'projectRoot' && key !== 'project_path')
    .map(([key, { type }]) => `${key}${type === 'array' ? '[]' : ''}${required.includes(key) ? '' : '?'}`);
  const effect = annotations.readOnlyHint ? '' : annotations.destructiveHint ? ' (destructive)' : ' (adds)';
  return `- \`${name}(${names.join(', ')})\`${effect}: ${description.split(/\.(?: |$)|, (?:with|so that) /)[0]}.`;
}

test('the reference in docs/mcp.md is what the server lists; UPDATE_DOCS=1 rewrites it', async () => {
  const workspace = sandbox();
  const sets = /Use any of: (.*), all/.exec(workspace.mixai(['mcp', '--tools', '?']).stderr)[1].split(', ');
  const listed = new Set();
  const lists = [];
  for (const set of sets) {
    const { tools } = await (await serve(workspace, { args: ['--tools', set] })).client.listTools();
    const again = tools.filter(({ name }) => listed.has(name)).map(({ name }) => `- \`${name}\`, above.`);
    const items = tools.filter(({ name }) => !listed.has(name)).map(itemOf);
    for (const { name } of tools) listed.add(name);
    lists.push(`\n### \`${set}\`\n\n${[...items, ...again].join('\n')}\n`);
  }
  const reference = `\nUnmarked tools are read-only.\n${lists.join('')}\n`;
  const read = () => readFileSync(PAGE, 'utf8');
  if (process.env.UPDATE_DOCS)
    writeFileSync(
      PAGE,
      read().replace(REFERENCE, () => reference),
    );
  expect(REFERENCE.exec(read())[0]).toBe(reference);
  expect(workspace.mixai(['mcp', '--help']).stdout.replace(' (the default)', '')).toContain(`${sets.join(', ')}, all`);
});
