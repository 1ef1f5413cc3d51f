import picomatch from 'picomatch';
import { memoize } from '../util/index.ts';
import type { Finding } from './contract.ts';
import type { Page } from './pages/page.ts';

interface Silence {
  start: number;
  end: number;
  /** Checker ids and codes. None means all. */
  names: string[];
}

const DIRECTIVE = /^<!--\s*mixai-ignore(?:-(?<reach>start|end|file))?(?<rest>(?:[\s:]|--)[\s\S]*)?-->$/;

/** In code, any of the language's comments will do. */
const CODE_DIRECTIVE = /^\W*mixai-ignore(?:-(?<reach>start|end|file))?(?![\w-])(?<rest>[\s\S]*)$/;

/** What `<!-- mixai-ignore -->` covers: its own line, or when it stands alone the next line or code block. */
function lineOrNext({ visible, blocks }: Page, { start, end }: Page['comments'][number]): [number, number] {
  const lineEnd = (offset: number): number => (visible.indexOf('\n', offset) + 1 || visible.length + 1) - 1;
  const lineStart = visible.lastIndexOf('\n', start) + 1;
  if (/[^\s>{}]/.test(visible.slice(lineStart, lineEnd(end)))) return [lineStart, lineEnd(end)];
  const next = blocks.find((block) => block.end > end);
  if (next?.kind === 'code') return [end, next.end];
  return [end, lineEnd(end + Math.max(0, visible.slice(end).search(/\S/)))];
}

function silencesIn(page: Page): Silence[] {
  const silences: Silence[] = [];
  let open: Silence | undefined;
  for (const comment of page.comments) {
    const { reach, rest = '' } = (page.kind === 'code' ? CODE_DIRECTIVE : DIRECTIVE).exec(
      page.text.slice(comment.start, comment.end),
    )?.groups ?? {
      reach: 'none',
    };
    // A reason may follow a colon or two hyphens.
    const names = rest.split(/:|--/)[0]?.match(/[\w-]+/g) ?? [];
    if (reach === 'file') silences.push({ start: 0, end: page.text.length, names });
    else if (reach === 'end' && open) [open.end, open] = [comment.start, undefined];
    else if (reach === 'start') {
      open = { start: comment.end, end: page.text.length, names };
      silences.push(open);
    } else if (reach === undefined) {
      const [start, end] = lineOrNext(page, comment);
      silences.push({ start, end, names });
    }
  }
  return silences;
}

/** Tells whether a comment in the page, or one of the checker's `ignore` globs, silences a finding. */
export function silencer(): (finding: Finding, checker: string, globs: string[]) => boolean {
  const silences = memoize(silencesIn);
  return ({ page, offset, text, code }, checker, globs) => {
    const covers = ({ start, end, names }: Silence): boolean =>
      offset >= start && offset <= end && (names.length === 0 || names.includes(checker) || names.includes(code));
    const isIgnored = (name: string): boolean =>
      globs.includes(name) || (globs.length > 0 && picomatch.isMatch(name, globs, { dot: true }));
    return silences(page).some(covers) || isIgnored(text) || isIgnored(page.path);
  };
}
