import { atTopOf, type Checker, type Finding, type Page } from '../src/drift/index.ts';
import { dateField, textField } from '../src/markdown/index.ts';
import { matchType, RECORD_TYPES } from '../src/memory/index.ts';
import { isIndex } from './index-sync.ts';

const CONFLICT_START = /^<{7}(?= |$).*/gm;

/** An unreadable value counts as missing, so a page may never turn stale and a record may expire. */
function* unreadableFields(page: Page): Iterable<Finding> {
  const finding = (text: string, message: string): Finding => ({
    page,
    offset: Math.max(0, page.text.indexOf(text)),
    text,
    code: 'UNREADABLE_FIELD',
    severity: 'warning',
    message,
  });
  for (const key of page.kind === 'record' || page.kind === 'scaffold' ? ['date', 'last_updated'] : []) {
    const text = textField(page.data, key) ?? '';
    if (/\d/.test(text) && !dateField(page.data, key))
      yield finding(text, `${text} is no date, or could be either of two: write it as YYYY-MM-DD`);
  }
  const type = page.kind === 'record' ? textField(page.data, 'type') : undefined;
  if (type && !matchType(type, RECORD_TYPES)) yield finding(type, `there is no type "${type}", so the folder decides`);
}

export const wellFormed: Checker = {
  id: 'well-formed',
  severity: 'error',
  why: 'A damaged page is skipped or misread, and nothing else says so.',
  codes: {
    UNREADABLE_PAGE:
      'A page cannot be opened, is not text, is over 1 MiB, is nested too deeply or takes over a minute to parse',
    BROKEN_FRONT_MATTER: 'The front matter of a scaffold page, a record or a document is not valid YAML',
    UNREADABLE_FIELD: "A date is ambiguous or does not exist, or a decision's type is unknown",
    CONFLICT_MARKER: 'A page holds a merge conflict',
  },
  samples: {
    pass: [
      { '.cursor/rules/style.mdc': '---\nglobs: *.ts\n---\nUse tabs.' },
      { '.mixai/decisions/tabs.md': '---\ntype: Trade off\ndate: 25.03.2026\n---\n# Use tabs' },
      '```\n<<<<<<< ours\n=======\n>>>>>>> theirs\n```',
    ],
    fail: [
      { '.mixai/context/stack.md': '---\nedges: [oops\n---\n# Stack' },
      { '.mixai/decisions/tabs.md': '---\ndate: 01/03/2026\n---\n# Use tabs' },
      { '.mixai/decisions/tabs.md': '---\ntype: desicion\n---\n# Use tabs' },
      '<<<<<<< HEAD\nUse tabs.\n=======\nUse spaces.\n>>>>>>> main',
    ],
  },
  *check({ pages }): Iterable<Finding> {
    for (const page of pages) {
      const { unreadable, frontMatterProblem: problem, text, blocks } = page;
      if (unreadable) {
        yield {
          ...atTopOf(page),
          offset: unreadable.offset,
          code: 'UNREADABLE_PAGE',
          message: `the page was not checked: ${unreadable.message}`,
        };
        continue;
      }
      if (problem) {
        // Agents read their own rule files more leniently than YAML does: `globs: *.ts` is common.
        const suspicious =
          (page.kind === 'instructions' || page.kind === 'skill') && !problem.message.includes('no closing');
        yield { ...atTopOf(page), ...problem, code: 'BROKEN_FRONT_MATTER', suspicious };
      }
      yield* unreadableFields(page);
      const lastEnd = text.lastIndexOf('\n>>>>>>>');
      for (const { 0: marker, index } of isIndex(page) ? [] : text.matchAll(CONFLICT_START)) {
        // A page may show what a conflict looks like, but git calls our side HEAD.
        const isSample = !marker.endsWith(' HEAD') || /conflict/i.test(text.slice(Math.max(0, index - 500), index));
        const inCode = blocks.some(({ kind, start, end }) => kind === 'code' && start <= index && index < end);
        if (index < lastEnd && !(inCode && isSample))
          yield {
            page,
            offset: index,
            text: marker,
            code: 'CONFLICT_MARKER',
            message: 'the page holds a merge conflict',
          };
      }
    }
  },
};
