import { COMMANDS } from '../../src/cli/registry.ts';
import { hookCall } from './support.ts';

/** They read no project, or are driven apart. */
const NOT_LISTED = ['demo', 'completion', 'telemetry', 'mcp', 'hook'];

/** Every command, those that take things away last. One that has no line here runs first, with no argument. */
export function everyCommand({ record, task, handoff, file }) {
  const lines = [
    ...[
      'continue --apply',
      'review --since HEAD~1',
      'route walrus',
      `handoffs ${handoff}`,
      'config list',
      'config get brief.maxChars',
    ],
    ...['memory search walrus', 'memory list', `memory show ${record}`, `memory timeline ${record}`, 'memory review'],
    ...['memory retention', 'memory stats', 'memory savings', 'memory spend', 'memory graph', 'memory reindex'],
    ...[`impact ${file}`, `anchor ${record} ${file}#walrus`],
    ...['task list', `task show ${task}`, `code outline ${file}`, 'code refs walrus', 'workspace scan', 'hooks status'],
    ...['check --fix', 'sync --no-launch', 'watch --once', 'import adr', 'config schema'],
    ...['workspace undo --yes', 'integrate --undo --yes', 'memory forget --undo'],
    ...['export', 'share --yes', 'export --share', 'switch codex --no-launch', 'fork codex --no-launch', 'run walrus'],
    ...['memory add Walruses', `memory edit ${record} --tag tusk`, 'log Walruses', 'pattern add walrus'],
    ...['task start Walruses', 'task progress Walruses', `task update ${task} --step two`, `task done ${task}`],
    ...['setup --yes --agent claude', 'integrate --yes --agent claude', 'workspace sync --yes --to codex'],
    ...['hooks install --yes --agent codex', 'hooks uninstall --yes', 'config set brief.maxChars 5000'],
    ...['config unset brief.maxChars', 'memory compact', `memory forget ${record} --yes`, `task delete ${task} --yes`],
    'uninstall --yes',
  ];
  const isListed = (name) => NOT_LISTED.includes(name) || lines.some((line) => `${line} `.startsWith(`${name} `));
  return [...Object.keys(COMMANDS).filter((name) => !isListed(name)), ...lines].map((line) => line.split(' '));
}

export const everyHook = (workspace) => [
  hookCall(workspace, 'SessionStart', { source: 'startup' }),
  hookCall(workspace, 'UserPromptSubmit', { prompt: 'Never feed the walrus. What do we know of the walrus?' }),
  hookCall(workspace, 'PostToolUse', { tool_name: 'Bash', tool_input: { command: 'npm test' }, tool_response: {} }),
  hookCall(workspace, 'Stop', { last_assistant_message: 'We decided to use a walrus, because it is large.' }),
];

/** Calls every tool of a server, with a value for each argument that it has a use for. Gives the answers by tool. */
export async function callEveryTool({ client }, { record, task, file, page }) {
  const relation = { from: 'Walrus', to: 'Walrus', relationType: 'likes' };
  const values = {
    ...{ query: 'walrus', text: 'Walruses swim.', goal: 'Count walruses', symbol: 'walrus', request: 'walrus' },
    ...{ id: record, ids: [record], session_id: task, path: file, file: page, confirm: true },
    ...{ target: 'codex', to: ['codex'], action: 'apply', names: ['Walrus'], entityNames: ['Walrus'] },
    entities: [{ name: 'Walrus', entityType: 'animal', observations: ['Large'] }],
    observations: [{ entityName: 'Walrus', contents: ['Heavy'] }],
    deletions: [{ entityName: 'Walrus', observations: ['Large'] }],
    relations: [relation],
  };
  const { tools } = await client.listTools();
  const isLast = ({ name }) => name.startsWith('delete_');
  const answers = {};
  for (const { name, inputSchema } of [...tools.filter((tool) => !isLast(tool)), ...tools.filter(isLast)]) {
    const { properties, required = [] } = inputSchema;
    const isGiven = (key) => key in properties && (key !== 'file' || required.includes(key));
    const given = [
      ...required.map((key) => [key, 'walrus']),
      ...Object.entries(values).filter(([key]) => isGiven(key)),
    ];
    const input = Object.fromEntries(given);
    answers[name] = await client.callTool({ name, arguments: input });
  }
  return answers;
}
