// What the `rule` and `conflict` checkers add to a check after an edit, with one rule for every hundred records.
// Real records have more numbers and negations than these, and cost more.
import { syntheticRecords } from '../memory/synthetic.mjs';
import { inWorkspace, timeRatio } from './measure.mjs';

const SOURCE = Array.from(
  { length: 60 },
  (_, line) => `export const value${line} = load(${line}); // one of many\n`,
).join('');
const OFF = JSON.stringify({ check: { checkers: { rule: { severity: 'off' }, conflict: { severity: 'off' } } } });

function* measureIn(workspace, count) {
  const files = syntheticRecords(count);
  for (let index = 0; index < 500; index++) files[`src/part${index % 20}/file${index}.js`] = SOURCE;
  for (let index = 0; index < count / 100; index++) {
    const fields = `type: constraint\napplies: src/part${index % 20}/**\nforbid: legacy${index}(`;
    files[`.mixai/decisions/rule-${index}.md`] = `---\n${fields}\n---\n# Do not call legacy${index}\n`;
  }
  workspace.write(files);
  workspace.commit('Remember');
  workspace.mixai(['check']);
  const timeWith = (config) => {
    const before = (round) =>
      workspace.write({ '.mixai/config.json': config, '.mixai/notes/new.md': `# Round ${round}\n` });
    return timeRatio(workspace, ['check'], { runs: 5, before }).ms;
  };
  const [without, ms] = [timeWith(OFF), timeWith('{}')];
  const name = `\`check\` with rules and conflicts over one without, ${count.toLocaleString('en')} records`;
  yield { name, value: ms / without, ms, atMost: 1.2 };
}

export default async function* () {
  for (const count of [1000, 10_000]) yield* inWorkspace({}, (workspace) => measureIn(workspace, count));
}
