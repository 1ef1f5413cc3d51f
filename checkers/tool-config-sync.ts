import { AGENTS, instructionPlaces } from '../src/agents/index.ts';
import { atTopOf, type Checker, type Finding, type Page } from '../src/drift/index.ts';
import { escapeRegExp } from '../src/util/index.ts';

/** Files that share this much of their wording began as copies. */
const COPY = 0.6;
const OUR_BLOCK = /<!-- mixai:(\S+) -->[\s\S]*?<!-- \/mixai:\1 -->/g;
const NAMES = AGENTS.flatMap(({ id, name }) => [name, id].map(escapeRegExp));
const AGENT_NAME = new RegExp(`\\b(?:agents?|${NAMES.join('|')})\\b`, 'gi');

/** A line without the parts that each copy is expected to word differently. */
const neutral = (line: string): string => line.replace(' (claude.ai/code)', '').replace(AGENT_NAME, 'agent');

/** The lines with content, but for the title and mixai's own blocks. */
function linesOf({ blocks, visible, text }: Page): string[] {
  const ours = [...text.matchAll(OUR_BLOCK)];
  const body = blocks
    .filter(
      ({ level, start }) =>
        level !== 1 && !ours.some(({ index, 0: block }) => start > index && start < index + block.length),
    )
    .map(({ start, end }) => visible.slice(start, end));
  return body.map((text) => text.replace(/\s+/g, ' ').trim()).filter(Boolean);
}

/** The lines that the other copy lacks. Letter case counts only in code spans. */
function onlyIn(lines: string[], others: string[]): string[] {
  const fold = (line: string): string =>
    neutral(line).replace(/(`[^`]*`)|[^`]+/g, (text, code) => code ?? text.toLowerCase());
  const known = new Set(others.map(fold));
  return lines.filter((line) => !known.has(fold(line)));
}

function overlap(a: string[], b: string[]): number {
  const pairsOf = (lines: string[]): Set<string> =>
    new Set(
      lines
        .map(neutral)
        .join(' ')
        .split(' ')
        .map((word, index, words) => (words.length > 60 ? `${words[index - 1]} ${word}` : word)),
    );
  const [first, second] = [pairsOf(a), pairsOf(b)];
  return [...first].filter((pair) => second.has(pair)).length / Math.max(first.size, second.size, 1);
}

export const toolConfigSync: Checker = {
  id: 'tool-config-sync',
  severity: 'warning',
  why: 'When one copy of the instructions is edited and another is not, two agents follow different rules.',
  codes: { TOOL_CONFIG_DRIFT: "Two agents' root instruction files are copies of each other, and differ" },
  samples: {
    pass: [
      { 'CLAUDE.md': 'This guides Claude Code (claude.ai/code) here.', 'GEMINI.md': 'This guides Gemini here.' },
      { 'AGENTS.md': 'Indent with tabs.', 'CLAUDE.md': '@AGENTS.md' },
      { 'AGENTS.md': '# Agents\nIndent with tabs.', '.cursorrules': '# Cursor\n\nIndent with tabs.' },
      { 'AGENTS.md': 'Keep commits small. Push to Gitlab.', '.cursorrules': 'Keep commits small. Push to GitLab.' },
    ],
    fail: [
      { 'AGENTS.md': 'Keep commits small. Push to `Main`.', '.cursorrules': 'Keep commits small. Push to `main`.' },
      {
        'AGENTS.md': 'Keep commits small. Indent with tabs.',
        '.cursorrules': 'Keep commits small. Indent with spaces.',
      },
    ],
  },
  async *check({ pages }): AsyncIterable<Finding> {
    const { files } = await instructionPlaces();
    const pointsElsewhere = ({ visible, path }: Page): boolean =>
      files.some(
        (other) =>
          other !== path &&
          (visible.includes(`@${other}`) ||
            visible.includes(`@./${other}`) ||
            (visible.length < 500 && visible.includes(other))),
      );
    const copies = files
      .flatMap((path) => pages.find((page) => page.path === path && !page.unreadable && !pointsElsewhere(page)) ?? [])
      .map((page) => ({ page, lines: linesOf(page) }))
      .filter(({ page, lines }) => lines.length > 0 || !page.text.includes('<!-- mixai:'));
    for (const [index, { page, lines }] of copies.entries()) {
      const earlier = copies.slice(0, index);
      const original = earlier.find((other) => overlap(other.lines, lines) >= COPY);
      const reference = original ?? earlier[0];
      if (!reference) continue;
      const differing = [...onlyIn(lines, reference.lines), ...onlyIn(reference.lines, lines)];
      if (differing.length === 0) continue;
      const message = `it differs from ${reference.page.path}, first at "${differing[0]?.slice(0, 60)}"`;
      yield { ...atTopOf(page), code: 'TOOL_CONFIG_DRIFT', message, suspicious: !original };
    }
  },
};
