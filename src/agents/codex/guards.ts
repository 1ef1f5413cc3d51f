import { unique } from '../../util/index.ts';
import { COMMON_EVENTS, LATER_EVENTS } from '../claude/guards.ts';
import { type Guards, type HookFormat, ownSettings, sameNames } from '../guards.ts';
import {
  asPrefix,
  DECISIONS,
  mapSpelling,
  type PermissionFile,
  type Spelling,
  type StatedPermission,
} from '../permissions/permission.ts';
import { filesInProject } from '../reading/project-files.ts';
import { readOnlySwitch } from '../subagents.ts';

const WORDS = { deny: 'forbidden', ask: 'prompt', allow: 'allow' };
const TOKEN = /#.*|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\w+|[^\s,]/g;
const MAX_FORMS = 64;

const isQuoted = (token = ''): boolean => /^["']./.test(token);
const unquoted = (token: string): string => token.slice(1, -1).replace(/\\(.)/g, '$1');

/** Each command of a `pattern`, in which a list stands for any of its words. None if it is not all literals. */
function commandsOf(tokens: string[]): string[] {
  if (tokens[0] !== '[') return [];
  let commands = [''];
  for (let index = 1; tokens[index] !== ']'; index++) {
    const end = tokens[index] === '[' ? tokens.indexOf(']', index) : index;
    const words = end > index ? tokens.slice(index + 1, end) : [tokens[index] ?? ''];
    if (!words.every(isQuoted) || commands.length * words.length > MAX_FORMS) return [];
    commands = commands.flatMap((start) => words.map((word) => `${start}${unquoted(word)} `));
    index = end;
  }
  return commands;
}

/** The file is Starlark, of which only calls with literal arguments are understood. */
function readRules(text: string): StatedPermission[] {
  return text.split(/^[ \t]*(?=prefix_rule\s*\()/m).flatMap((call): StatedPermission[] => {
    const tokens = (call.match(TOKEN) ?? []).filter((token) => !token.startsWith('#'));
    if (tokens[0] !== 'prefix_rule') return [];
    const after = (name: string): string[] => (tokens.includes(name) ? tokens.slice(tokens.indexOf(name) + 2) : []);
    const [word = '"allow"'] = after('decision');
    const decision = DECISIONS.find((each) => WORDS[each] === unquoted(word));
    const commands = commandsOf(tokens[2] === '[' ? tokens.slice(2) : after('pattern'));
    const written = tokens.slice(0, tokens.indexOf(')') + 1).join(' ');
    const entry = { line: /^.*\)(?=\s*$)/m.exec(call.split(/\r?\n/)[0] ?? '')?.[0] ?? written };
    if (!decision || commands.length === 0)
      return [{ name: written, entry, decision: decision ?? 'deny', kind: 'other', pattern: written }];
    return commands.map((command) => ({
      name: command.trim(),
      entry,
      decision,
      kind: 'command',
      pattern: `${command}*`,
    }));
  });
}

// https://developers.openai.com/codex/rules
export const rulesFile = (path: string): PermissionFile => ({
  path,
  allowNote: 'the command now runs outside the sandbox.',
  read: ({ text }) => readRules(text()),
  write({ kind, decision, pattern }): Spelling | undefined {
    // Codex matches a program's arguments after shell parsing, so a pattern cannot have shell syntax.
    if (kind !== 'command' || /["'|&;<>`$\\()]/.test(pattern)) return undefined;
    return mapSpelling(asPrefix(pattern), (words) => ({
      line: `prefix_rule(pattern = ["${words.split(/\s+/).join('", "')}"], decision = "${WORDS[decision]}")`,
    }));
  },
});

const hookFile: HookFormat = {
  path: '.codex/hooks.json',
  key: ['hooks'],
  events: sameNames(...COMMON_EVENTS, ...LATER_EVENTS, 'PostCompact'),
  tools: { shell: 'Bash', edit: 'apply_patch | Edit Write' },
  isGrouped: () => true,
  isLikeClaude: true,
  note: 'approve it when Codex starts. Until then "codex exec" skips it in silence.',
};

export const guards: Guards = {
  subagents: [
    {
      path: '.codex/agents',
      extension: '.toml',
      bodyKey: 'developer_instructions',
      reserved: ['default', 'worker', 'explorer'],
      limits: readOnlySwitch('sandbox_mode', 'read-only'),
    },
  ],
  permissions: (root) =>
    unique(['.codex/rules/synced.rules', ...filesInProject(root, '.codex/rules', '.rules')]).map(rulesFile),
  permissionHint: 'Its rules match only the first words of a command.',
  hooks: () => [hookFile, { ...hookFile, path: '.codex/config.toml', isAlternative: true }],
  ownSettings: ownSettings('permission', '.codex/config.toml', 'approval_policy', 'sandbox_mode', 'permissions'),
};
