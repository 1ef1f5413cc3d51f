// Search with the built-in model, on the records of memory.bench.mjs and, with its --locomo, on the same questions.
//
// --cache=FOLDER is an XDG_CACHE_HOME into which `mixai setup --semantic` has put the model.
import { syntheticRecords } from '../memory/synthetic.mjs';
import { connectMcp } from '../support/mcp.mjs';
import { bareTime, inWorkspace, median, memoryRow, timeAndMemory, timed } from './measure.mjs';
import { retrieval, SEARCH } from './memory.bench.mjs';

async function* speed(workspace, count) {
  const size = `${count.toLocaleString('en')} records`;
  workspace.write(syntheticRecords(count));
  const { ms, mib } = timeAndMemory(workspace, ['memory', 'reindex']);
  yield { name: `First embedding, ${size}`, value: ms / 1000, unit: ' s' };
  yield memoryRow(`First embedding, ${size}`, mib);
  yield* timed(workspace, `Search by meaning, ${size}`, SEARCH, { atMost: 30, memory: 300 });
  const { call, client } = await connectMcp(workspace);
  const [ours, theirs] = [[], []];
  try {
    for (let round = 0; round < 21; round++) {
      theirs.push(bareTime(workspace));
      const start = performance.now();
      const { semantic } = await call('memory_search', { query: SEARCH.at(-1) });
      ours.push(performance.now() - start);
      if (!semantic) throw new Error('No model took part. Is there one in the folder of --cache?');
    }
  } finally {
    await client.close();
  }
  const name = `MCP: warm search by meaning, ${size}`;
  yield { name, value: median(ours) / median(theirs), unit: '×', ms: median(ours), atMost: 3 };
}

export default async function* ({ cache, locomo, records = 1000 }) {
  if (!cache) return;
  const withModel = (workspace) => {
    Object.assign(workspace.env, { MIXAI_EMBEDDINGS: '', XDG_CACHE_HOME: cache });
    return workspace;
  };
  yield* inWorkspace({}, (workspace) => speed(withModel(workspace), Number(records)));
  const goals = { name: 'Retrieval by meaning', recall: 0.68 };
  if (locomo) yield* inWorkspace({ git: false }, (workspace) => retrieval(withModel(workspace), locomo, goals));
}
