import { requireAgent } from '../../src/agents/index.ts';
import { applySync, planSync } from '../../src/workspace/index.ts';
import { projectOf, sandbox } from '../support/sandbox.ts';

export const servers = (entries, key = 'mcpServers') => JSON.stringify({ [key]: entries }, null, 2);
export const skill = (name, body = 'Steps.') => `---\nname: ${name}\ndescription: About ${name}\n---\n${body}\n`;

/** A committed project, and a sync that runs in process. `paths` are those of agents' files that it changed. */
export function scene(files, options = {}) {
  const workspace = sandbox({ files, ...options });
  const sync = async (to, { from, ...rest } = {}) => {
    const project = projectOf(workspace);
    const agents = (list) => list?.split(',').map(requireAgent);
    const planned = await planSync(project, { to: agents(to), from: agents(from), ...rest });
    applySync(project, planned);
    const paths = planned.result.changes.map(({ path }) => path).filter((path) => !path.includes('mixai/'));
    return { ...planned.result, paths: paths.sort(), said: planned.result.warnings.join('\n') };
  };
  return { workspace, sync, json: (file) => JSON.parse(workspace.read(file)) };
}

/** One of everything, in the formats of five agents. */
export const MIXED = {
  'CLAUDE.md': '# Shop\n\nPrices are in cents.\n',
  '.mcp.json': servers({ db: { command: 'db-server', args: ['--safe'], env: { DB_USER: '${DB_USER}' } } }),
  '.claude/rules/api.md': '---\npaths:\n  - "src/api/**/*.{ts,tsx}"\n---\nValidate every input.\n',
  '.claude/skills/deploy/SKILL.md': skill('deploy'),
  '.claude/skills/deploy/scripts/run.sh': 'echo deploy\n',
  '.claude/commands/fix.md': '---\ndescription: Fix an issue\n---\nFix issue $ARGUMENTS.\n',
  '.cursor/mcp.json': servers({
    docs: { url: 'https://docs.example/mcp', headers: { Authorization: 'Bearer ${env:DOCS}' } },
  }),
  '.cursor/rules/css.mdc': '---\ndescription:\nglobs: *.css,*.scss\nalwaysApply: false\n---\nName classes by role.\n',
  '.cursor/rules/migrations.mdc':
    '---\ndescription: When: changing tables\nalwaysApply: false\n---\nWrite a down step.\n',
  '.windsurf/rules/release.md': '---\ntrigger: manual\n---\nTag first.\n',
  '.windsurf/workflows/triage.md': '---\ndescription: Sort bugs\n---\n1. Read the report.\n',
  '.codex/config.toml': '# mine\nmodel = "x"\n\n[mcp_servers.logs]\ncommand = "logs"\nenv_vars = ["LOG_LEVEL"]\n',
  '.github/instructions/sql.instructions.md': '---\napplyTo: "**/*.sql"\n---\nName every column.\n',
};

/** Why an agent does not get the thing of this name, or not all of it. */
export const reasonsOf = ({ leftBehind }, name, agent) =>
  leftBehind
    .filter((each) => each.name === name && (each.agents.length === 0 || each.agents.includes(agent)))
    .map(({ reason }) => reason)
    .join('\n');
