import { AGENTS } from '../src/agents/index.ts';
import {
  atTopOf,
  type Checker,
  type Finding,
  folderOf,
  foldersUpFrom,
  joinPath,
  nameOf,
  type Page,
  type Repo,
} from '../src/drift/index.ts';

const LIMITS = AGENTS.flatMap(({ name, loadLimit }) => (loadLimit ? { ...loadLimit, reader: name } : []));

const encoder = new TextEncoder();

function overflow(page: Page, { reader, size, unit }: (typeof LIMITS)[number], repo: Repo): Finding | undefined {
  // The files from the root down to this one share one budget.
  const above = nameOf(page.path) === 'AGENTS.md' ? foldersUpFrom(folderOf(page.path)).slice(1) : [];
  const spent = above.reduce((sum, folder) => sum + encoder.encode(repo.read(joinPath(folder, 'AGENTS.md'))).length, 0);
  const room = Math.max(0, size - spent);
  const offset = unit === 'bytes' ? encoder.encodeInto(page.text, new Uint8Array(room)).read : room;
  if (!page.text.slice(offset).trim()) return undefined;
  const message = `${reader} loads only ${size} ${unit}${spent > 0 ? ' of this file and the AGENTS.md above it' : ''}: nothing from this line on`;
  return { ...atTopOf(page), offset, code: 'OVER_LOAD_BUDGET', message };
}

function hidden(page: Page, repo: Repo): Finding | undefined {
  const candidates = ['CLAUDE.md', '.claude/CLAUDE.md'].map((name) => joinPath(folderOf(page.path), name));
  const hiders = candidates.filter((path) => repo.files.has(path));
  const texts = hiders.map((path) => repo.read(path) ?? '');
  if (hiders.length === 0 || hiders.some((path) => repo.isLink(path)) || repo.isLink(page.path)) return undefined;
  // Where git cannot make links, it writes the target's name.
  if (texts.some((text) => /(?<![\w`])@(?:\.{1,2}\/)?AGENTS\.md|^AGENTS\.md\s*$(?![\s\S])/.test(text)))
    return undefined;
  const lines = page.visible
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => /^[^#]/.test(line));
  const repeated = new Set(texts.flatMap((text) => text.split('\n')).map((line) => line.trim()));
  const isCopied = lines.filter((line) => repeated.has(line)).length >= lines.length * 0.8;
  const isPointer = page.visible.length < 1000 && page.visible.includes('CLAUDE.md');
  if (isCopied || isPointer) return undefined;
  const message = `Claude Code does not load this file while ${hiders[0]} exists: add the line "@${hiders[0] === candidates[0] ? '' : '../'}AGENTS.md" there`;
  return {
    ...atTopOf(page),
    code: 'HIDDEN_INSTRUCTIONS',
    message,
    suspicious: texts.some((text) => text.includes('AGENTS.md')),
  };
}

export const loadBudget: Checker = {
  id: 'load-budget',
  severity: 'warning',
  why: 'A rule that an agent never loads looks, to its author, like a rule that the agent ignores.',
  codes: {
    OVER_LOAD_BUDGET: 'Text lies past the size at which an agent stops reading',
    HIDDEN_INSTRUCTIONS: 'A CLAUDE.md keeps Claude Code from loading the AGENTS.md beside it',
  },
  samples: {
    pass: [{ 'AGENTS.md': 'Indent with tabs.', 'CLAUDE.md': '@AGENTS.md' }],
    fail: [
      { 'AGENTS.md': 'Indent with tabs.', 'CLAUDE.md': 'Keep commits small.' },
      { '.windsurf/rules/all.md': 'Be brief. '.repeat(1300) },
    ],
  },
  *check({ pages, repo }): Iterable<Finding> {
    for (const page of pages.filter(({ kind, unreadable }) => kind === 'instructions' && !unreadable)) {
      const cap = LIMITS.find(({ files }) => files.test(page.path));
      const findings = [cap && overflow(page, cap, repo), nameOf(page.path) === 'AGENTS.md' && hidden(page, repo)];
      yield* findings.flatMap((finding) => finding || []);
    }
  },
};
