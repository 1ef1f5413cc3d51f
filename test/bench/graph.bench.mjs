// Times the graph on generated entities, each with five observations and one relation. An import mostly waits for its
// files to be flushed to disk.
import { CLI } from '../support/workspace.mjs';
import { inWorkspace, timeRatio, wallTime } from './measure.mjs';

const ENTITIES = 1000;

function linesOf(id) {
  const observations = Array.from({ length: 5 }, (_, index) => `Fact ${index} about module ${id}`);
  return [
    { type: 'entity', name: `module-${id}`, entityType: 'module', observations },
    { type: 'relation', from: `module-${id}`, to: `module-${(id * 7) % ENTITIES}`, relationType: 'uses' },
  ].map((line) => JSON.stringify(line));
}

function* measureIn(workspace) {
  workspace.write({
    'memory.jsonl': Array.from({ length: ENTITIES }, (_, id) => linesOf(id))
      .flat()
      .join('\n'),
  });
  const importing = wallTime(workspace, process.execPath, [CLI, 'import', 'server-memory']);
  yield { name: '`import server-memory`, 1,000 entities', value: importing / 1000, unit: ' s' };
  const { ratio, ms } = timeRatio(workspace, ['memory', 'graph', '--json'], { runs: 7 });
  yield { name: '`memory graph`, 1,000 entities', value: ratio, unit: '×', ms };
}

export default () => inWorkspace({}, measureIn);
