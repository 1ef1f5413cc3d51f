// Times the server through the SDK's client, on the records of memory.bench.mjs. Tokens are characters over four. Where
// the server cannot watch the store, as on macOS and Windows, a warm search also checks every file.
import { syntheticRecords } from '../memory/synthetic.mjs';
import { connectMcp } from '../support/mcp.mjs';
import { bareTime, inWorkspace, median } from './measure.mjs';

export const isScaled = true;

const QUERIES = [
  'why does the payment retry time out in the worker queue?',
  'cache invalidation after a deploy',
  'how is the session token stored',
];

/** The median time of `work` over that of `node -e 0`, taken in turns. `between` runs after each round, untimed. */
async function timed(workspace, name, { runs, atMost, work, between }) {
  const [ours, theirs] = [[], []];
  for (let round = 0; round < runs; round++) {
    theirs.push(bareTime(workspace));
    const start = performance.now();
    const result = await work(round);
    ours.push(performance.now() - start);
    await between?.(result, round);
  }
  return { name: `MCP: ${name}`, value: median(ours) / median(theirs), unit: '×', atMost, ms: median(ours) };
}

/** The SDK's own minute is too short for the first index of a large store on a busy machine. */
const PATIENT = { timeout: 600_000 };

async function search({ client }, round) {
  const request = { name: 'memory_search', arguments: { query: QUERIES[round % QUERIES.length] } };
  const { structuredContent } = await client.callTool(request, undefined, PATIENT);
  if (!structuredContent?.hits.length) throw new Error('The search found nothing, so it measures nothing.');
}

async function* measure(workspace, scale) {
  const stop = ({ client }) => client.close();
  const startAndSearch = async (round) => {
    const server = await connectMcp(workspace);
    await search(server, round).catch((error) => stop(server).then(() => Promise.reject(error)));
    return server;
  };
  const records = syntheticRecords(10_000 * scale);
  const paths = Object.keys(records);
  workspace.write(records);
  const runs = scale > 1 ? 3 : 7;
  const start = { runs, work: startAndSearch, between: stop };
  yield await timed(workspace, 'start to `initialize`', { ...start, work: () => connectMcp(workspace) });
  yield await timed(workspace, 'start to first search, no cache yet', { ...start, runs: 1 });
  yield await timed(workspace, 'start to first search, 10,000 records', { ...start, atMost: 25 });
  const server = await startAndSearch(0);
  try {
    const warm = { runs: 3 * runs, work: (round) => search(server, round) };
    yield await timed(workspace, 'warm search', { ...warm, atMost: 1.5 });
    const change = (_, round) => workspace.write({ [paths[round]]: `# Changed in round ${round}\n` });
    yield await timed(workspace, 'warm search after an edit', { ...warm, between: change });
    const save = (round) => server.call('memory_save', { text: `${QUERIES[0]} Round ${round}.` });
    yield await timed(workspace, 'warm save', { runs, work: save });
    const listing = JSON.stringify(await server.client.listTools());
    if (scale === 1)
      yield { name: 'MCP: default `tools/list`', value: listing.length / 4, unit: ' tokens', atMost: 1600 };
  } finally {
    await stop(server);
  }
}

export default (_, scale) => inWorkspace({}, (workspace) => measure(workspace, scale));
