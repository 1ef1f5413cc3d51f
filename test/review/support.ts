import { remark } from 'remark';
import remarkGfm from 'remark-gfm';
import { sandbox } from '../support/sandbox.ts';
import { ClaudeTranscript, CodexTranscript } from '../support/transcripts.mjs';

export const GOAL = 'Add discount codes to the cart.';

const SHOP = {
  'package.json': '{ "name": "shop", "scripts": { "test": "node --test" } }\n',
  'AGENTS.md': '# Shop\n\nPrices are formatted in `src/money.js`.\n',
  'src/cart.js': 'export function total(items) {\n  return items.reduce((sum, { cents }) => sum + cents, 0);\n}\n',
  'src/money.js': 'export function format(cents) {\n  return (cents / 100).toFixed(2);\n}\n',
  'src/checkout.js': 'export function checkout() {}\n',
  'src/tax.js': 'export const RATE = 0.2;\n',
};

/** A small project on `main`. */
export const shop = (files = {}) => sandbox({ files: { ...SHOP, ...files } });

export function shopOnBranch(files) {
  const workspace = shop(files);
  workspace.git('switch', '--quiet', '--create', 'discounts');
  return workspace;
}

/** Changes files as an agent would: on the disk, and in its transcript. */
export function edit(transcript, files) {
  transcript.workspace.write(files);
  for (const file of Object.keys(files)) transcript.edits(file);
  return transcript;
}

export const claude = (workspace, goal = GOAL) => new ClaudeTranscript(workspace).user(goal);

export const codexAfter = (workspace, handoff) =>
  new CodexTranscript(workspace).user(`[mixai handoff ${handoff.id}] Read ${handoff.path}. [end of mixai handoff]`);

export function exportOf(transcript, ...flags) {
  const { workspace, id } = transcript.save();
  const agent = transcript instanceof ClaudeTranscript ? 'claude' : 'codex';
  return workspace.json(['export', '--share', '--from', agent, '--session', id, ...flags]);
}

/** Claude Code edits the files, sees the tests pass, and is done. */
export const finishedWork = (workspace, files = { 'src/discount.js': 'export const CODES = {};\n' }) =>
  exportOf(edit(claude(workspace), files).runs('npm test').says('Done.'));

/** Every node of the markdown, as a GFM parser reads it. */
export function nodesOf(markdown) {
  const flatten = (node) => [node, ...(node.children ?? []).flatMap(flatten)];
  return flatten(remark().use(remarkGfm).parse(markdown));
}

/** What GitHub would act on: it looks at the text outside code. */
export const liveText = (markdown) =>
  nodesOf(markdown)
    .filter(({ type }) => type === 'text')
    .map(({ value }) => value)
    .join('\n');

export const MENTION_OR_REFERENCE = /@|#\d|GH-\d|:\/\/|www\./i;
