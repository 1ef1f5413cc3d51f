// Times `code outline` and `code refs` on generated files.
import { inWorkspace, timeRatio } from './measure.mjs';

const FILES = 2000;
const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join('\n');
const python = (id) => lines(100, (index) => `def f${id}_${index}(a):\n    return shared${id % 100}(a)  # call`);

function* measureIn(workspace) {
  workspace.write(Object.fromEntries(Array.from({ length: FILES }, (_, id) => [`src/m${id}.py`, python(id)])));
  workspace.write({ 'a.ts': lines(200, (index) => `export function f${index}(a: number) { return a; }`) });
  const cases = [
    ['`code outline`, 200 lines of Python', ['outline', 'src/m0.py']],
    ['`code outline`, 200 lines of TypeScript', ['outline', 'a.ts']],
    ['`code refs`, in 20 of 2,000 Python files', ['refs', 'shared7']],
  ];
  for (const [name, args] of cases) {
    const { ratio, ms } = timeRatio(workspace, ['code', ...args], { runs: 7 });
    yield { name, value: ratio, unit: '×', ms };
  }
}

export default () => inWorkspace({}, measureIn);
