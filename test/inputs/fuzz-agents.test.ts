// What agents write is a private format, in which any field may one day hold anything.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { AGENTS, readHookEvent, requireAgent } from '../../src/agents/index.ts';
import { projectFolders } from '../../src/project/index.ts';
import { capturedPayloads } from '../hooks/support.ts';
import { projectOf, sandbox } from '../support/sandbox.ts';
import { STORES } from './stores.ts';

const RUNS = Number(process.env.FUZZ_RUNS ?? 25);

const ODD_VALUES = [
  ...[null, true, -1, 0.5, 1e300, [], {}, [null], [[]]],
  ...['', 'constructor', '__proto__', 'toString', '\0', '\ud800', '%', '{', 'null', '{"toString":0}'],
  // String() throws on this one.
  { toString: 0 },
];

/** The path to every value, the root included. */
const pathsIn = (value, path = []) => [
  path,
  ...Object.entries(value && typeof value === 'object' ? value : {}).flatMap(([key, inner]) =>
    pathsIn(inner, [...path, key]),
  ),
];

function replaced(value, [key, ...rest], odd) {
  if (key === undefined) return odd;
  if (!value || typeof value !== 'object') return value;
  return Object.assign(Array.isArray(value) ? [...value] : { ...value }, { [key]: replaced(value[key], rest, odd) });
}

/** The value, with about one part in thirty replaced. */
function damaged(value) {
  const paths = pathsIn(value).slice(1);
  const change = fc.tuple(fc.noBias(fc.nat(paths.length - 1)), fc.constantFrom(...ODD_VALUES));
  return fc
    .array(change, { minLength: 1, maxLength: 3 + Math.floor(paths.length / 15), size: 'max' })
    .map((changes) => changes.map(([index, odd]) => [paths[index], odd]));
}

const applied = (value, changes) => changes.reduce((result, [path, odd]) => replaced(result, path, odd), value);

const TEXTS_OF = {
  user: ['text'],
  assistant: ['text'],
  summary: ['text'],
  command: ['command', 'output'],
  edit: ['path'],
  tool: ['name', 'input', 'output'],
  answer: ['question', 'answer'],
  todos: [],
  'goal-cleared': [],
  'unknown-format': [],
  stop: ['endedBy'],
};

function isWellFormed(event) {
  const texts = [...TEXTS_OF[event.kind].map((key) => event[key]), ...(event.todos ?? []).map(({ text }) => text)];
  const optional = [event.at, event.message, event.error].filter((text) => text !== undefined);
  return [...texts, ...optional].every((text) => typeof text === 'string') && !Number.isNaN(event.resetsAt?.getTime());
}

test.each(STORES)('%s, %s: a field of the wrong kind costs at most its record', async (agent, _, makeStore) => {
  const workspace = sandbox({ git: false });
  const { records, save } = makeStore(workspace);
  const project = projectOf(workspace);
  const { host } = project;
  const transcripts = await requireAgent(agent).transcripts();
  const list = () => transcripts.list(host, projectFolders(project));
  const read = async (conversations) => {
    const events = [];
    for (const conversation of conversations) {
      await transcripts.read(host, conversation, (event) => events.push(event));
      await transcripts.usage?.(host, conversation);
    }
    return events;
  };
  save(records);
  const conversations = await list();
  expect((await read(conversations)).map(({ kind }) => kind)).toContain('user');

  const property = fc.asyncProperty(damaged(records), async (changes) => {
    save(applied(records, changes));
    for (const { id, title, cwd, updatedAt } of await list())
      expect([id, title, cwd, updatedAt.toISOString()].map((text) => typeof text)).toEqual(Array(4).fill('string'));
    await transcripts.allowance?.(host);
    const events = await read(conversations).catch((error) => {
      // A reader may give up on a whole file, and say why.
      if (error.constructor === Error && error.message.includes('damaged')) return [];
      throw error;
    });
    expect(events.filter((event) => !isWellFormed(event))).toEqual([]);
    expect(host.warnings.splice(0).join()).not.toMatch(/Cannot (?:read|convert)|is not a function|Invalid time|URI/);
  });
  await fc.assert(property, { seed: 31, numRuns: RUNS });
});

/** The fields that the agents with no captured payloads are documented to send. */
const DOCUMENTED_PAYLOAD = {
  conversation_id: 'c1',
  conversationId: 'c1',
  trajectory_id: 'c1',
  workspace_roots: ['/shop'],
  workspacePaths: ['/shop'],
  status: 'error',
  prompt: 'Fix it.',
  text: 'Fixed.',
  command: 'npm test',
  output: '2 failing',
  file_path: 'a.js',
  tool_name: 'bash',
  tool_input: { command: 'npm test' },
  tool_response: { output: '2 failing', exit_code: 1 },
  tool_info: { user_prompt: 'Fix it.', file_path: 'a.js', command_line: 'npm test', response: 'Fixed.' },
};

test.each(AGENTS.filter(({ hooks }) => hooks))('$id: a damaged hook payload is read or passed over', async (agent) => {
  const workspace = sandbox({ git: false });
  const { host } = projectOf(workspace);
  const isCaptured = ['claude', 'codex', 'copilot', 'gemini'].includes(agent.id);
  const payloads = isCaptured
    ? capturedPayloads(workspace, agent.id).map(({ payload }) => payload)
    : [DOCUMENTED_PAYLOAD];
  const names = (await agent.hooks()).events.map(({ name }) => name);
  const cases = fc.oneof(...payloads.map((payload) => fc.tuple(fc.constant(payload), damaged(payload))));
  let understood = 0;
  const property = fc.asyncProperty(cases, fc.constantFrom(...names), async ([payload, changes], name) => {
    const event = await readHookEvent(host, agent, applied(payload, changes), name);
    if (!event) return;
    understood++;
    expect([event.session, event.cwd ?? '', event.transcript ?? ''].map((text) => typeof text)).toEqual(
      Array(3).fill('string'),
    );
    expect(event.steps.filter((step) => !isWellFormed(step))).toEqual([]);
  });
  await fc.assert(property, { seed: 32, numRuns: RUNS * 10 });
  expect(understood).toBeGreaterThan(RUNS);
});
