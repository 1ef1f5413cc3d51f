import { AGENTS } from '../src/agents/index.ts';
import {
  atTopOf,
  type CheckContext,
  type Checker,
  type Finding,
  folderOf,
  foldersUpFrom,
  isUnder,
  joinPath,
  nameOf,
  type Page,
  type Repo,
} from '../src/drift/index.ts';

const LIMITS = AGENTS.flatMap(({ name, loadLimit }) => (loadLimit ? { ...loadLimit, reader: name } : []));

/** The agents that load a `fallback` file only while none of their own `files` exists. */
const FALLBACKS = AGENTS.flatMap(({ name, instructions }) =>
  instructions?.fallback ? { reader: name, files: instructions.files, fallback: instructions.fallback } : [],
);

/** A shorter text is a note or a pointer, and not a guide. */
const GUIDE_CHARS = 1000;

const encoder = new TextEncoder();

function overflow(
  page: Page,
  { reader, size: usual, unit, setting }: (typeof LIMITS)[number],
  { repo, isWhole }: CheckContext,
): Finding | undefined {
  const chosen = setting && new RegExp(`^${setting.key} *= *([\\d_]+)`, 'm').exec(repo.read(setting.file) ?? '')?.[1];
  const size = chosen ? Number(chosen.replaceAll('_', '')) : usual;
  // The files from the root down to this one share one budget.
  const above = nameOf(page.path) === 'AGENTS.md' ? foldersUpFrom(folderOf(page.path)).slice(1) : [];
  const spent = above.reduce((sum, folder) => sum + encoder.encode(repo.read(joinPath(folder, 'AGENTS.md'))).length, 0);
  // The parent file is too long by itself, and its own finding already says so.
  if (spent > size && isWhole) return undefined;
  const room = Math.max(0, size - spent);
  const offset = unit === 'bytes' ? encoder.encodeInto(page.text, new Uint8Array(room)).read : room;
  if (!page.text.slice(offset).trim()) return undefined;
  const isAbove =
    nameOf(page.path) === 'AGENTS.md' &&
    repo.files.endingWith('AGENTS.md').some((path) => path !== page.path && isUnder(folderOf(page.path), path));
  const message = `${reader} loads only ${size} ${unit}${spent > 0 ? ' of this file and the AGENTS.md above it' : ''}: nothing from this line on${isAbove ? ', and no AGENTS.md in a folder below' : ''}`;
  return { ...atTopOf(page), offset, code: 'OVER_LOAD_BUDGET', message };
}

/** True when a text imports the file, or is what git writes for a link to it where it cannot make links. */
function leadsTo(text: string, file: string): boolean {
  const imports = text.matchAll(/(?<![\w`])@(?:\.{1,2}\/)?/g);
  const isImported = [...imports].some(({ 0: mark, index }) => text.startsWith(file, index + mark.length));
  return isImported || text.trimEnd() === file;
}

function hidden(page: Page, { reader, files, fallback }: (typeof FALLBACKS)[number], repo: Repo): Finding | undefined {
  const beside = (file: string): string => joinPath(folderOf(page.path), file);
  const present = files.filter((file) => repo.files.has(beside(file)));
  const [hider] = present;
  if (!hider || [page.path, ...present.map(beside)].some((path) => repo.isLink(path))) return undefined;
  const texts = present.map((file) => repo.read(beside(file)) ?? '');
  if (texts.some((text) => leadsTo(text, fallback))) return undefined;
  const lines = page.visible
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => /^[^#]/.test(line));
  const repeated = new Set(texts.flatMap((text) => text.split('\n')).map((line) => line.trim()));
  const isCopied = lines.filter((line) => repeated.has(line)).length >= lines.length * 0.8;
  const isPointer = page.visible.length < GUIDE_CHARS && page.visible.includes(nameOf(hider));
  if (isCopied || isPointer) return undefined;
  // A project that keeps a full guide for each agent may mean them to differ.
  const hasOwnGuide = texts.join('').length >= Math.max(GUIDE_CHARS, page.visible.length / 2);
  // A page that opens by sending its reader to the other is a summary for other agents.
  const isSummary = page.visible.slice(0, 300).includes(nameOf(hider));
  const importLine = `@${hider.includes('/') ? '../' : ''}${fallback}`;
  return {
    ...atTopOf(page),
    code: 'HIDDEN_INSTRUCTIONS',
    message: `${reader} does not load this file while ${beside(hider)} exists: add the line "${importLine}" there`,
    suspicious: hasOwnGuide || isSummary || texts.some((text) => text.includes(fallback)),
  };
}

export const loadBudget: Checker = {
  id: 'load-budget',
  severity: 'warning',
  why: 'A rule that an agent never loads looks, to its author, like a rule that the agent ignores.',
  codes: {
    OVER_LOAD_BUDGET: 'Text lies past the size at which an agent stops reading',
    HIDDEN_INSTRUCTIONS: FALLBACKS.map(
      ({ reader, files, fallback }) => `A ${files[0]} keeps ${reader} from loading the ${fallback} beside it`,
    ).join('; '),
  },
  samples: {
    pass: [
      { 'AGENTS.md': 'Be brief. '.repeat(3400), '.codex/config.toml': 'project_doc_max_bytes = 65_536' },
      { 'AGENTS.md': 'Indent with tabs.', 'CLAUDE.md': '@AGENTS.md' },
      { 'AGENTS.md': `The guide is CLAUDE.md. ${'Be brief. '.repeat(200)}`, 'CLAUDE.md': 'Keep commits small.' },
      { 'AGENTS.md': 'Indent with tabs.', 'CLAUDE.md': 'Keep commits small. '.repeat(60) },
    ],
    fail: [
      { 'AGENTS.md': 'Indent with tabs. '.repeat(200), 'CLAUDE.md': 'Keep commits small. '.repeat(60) },
      { 'AGENTS.md': 'Indent with tabs.', 'CLAUDE.md': 'Keep commits small.' },
      { 'AGENTS.md': 'Be brief. '.repeat(3400), 'web/AGENTS.md': 'Use hooks.' },
      { '.windsurf/rules/all.md': 'Be brief. '.repeat(1300) },
    ],
  },
  *check(context): Iterable<Finding> {
    const { pages, repo } = context;
    for (const page of pages.filter(({ kind, unreadable }) => kind === 'instructions' && !unreadable)) {
      const cap = LIMITS.find(({ files }) => files.test(page.path));
      const rule = FALLBACKS.find(({ fallback }) => fallback === nameOf(page.path));
      const findings = [cap && overflow(page, cap, context), rule && hidden(page, rule, repo)];
      yield* findings.flatMap((finding) => finding ?? []);
    }
  },
};
