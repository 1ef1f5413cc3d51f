import { slugify } from '../../memory/index.ts';
import type { Project } from '../../project/index.ts';
import { type MaskedValue, maskForSharing } from '../../secrets/index.ts';
import { escapeRegExp, groupBy, lineNumberAt } from '../../util/index.ts';

/** A place where a text has `[redacted KIND]`. It has no `original` if that was removed before the text was stored. */
export type Mask = Omit<MaskedValue, 'original'> & { original?: string };

const MARK = /\\?\[redacted ([^\]\n\\]+)\\?\]/g;
/** A shorter value is too likely to be part of other words. */
const MIN_REPEAT_CHARS = 6;
const MIN_CLIPPED_CHARS = 3;
/** Bounds the search for repeats in a transcript full of hashes. */
const MAX_REPEATED_VALUES = 500;

export const slugWithoutMasks = (title: string): string => slugify(title.replace(MARK, ' '));

const withoutEscapes = (text: string): string => text.replace(/\\(?=[!-/:-@[-`{-~])/g, '');

/** Matches the text with or without markdown's escapes. */
const loosely = (text: string): string =>
  [...text].map((char) => (/[!-/:-@[-`{-~]/.test(char) ? `\\\\?${escapeRegExp(char)}` : char)).join('');

/**
 * Masks texts that are shared together. A password is known by the words around it, so once one text has shown
 * what it is, it is also masked where it stands alone or is cut short, as in a title.
 */
export class Masker {
  private readonly found = new Map<string, ReturnType<typeof maskForSharing>>();
  private readonly values = new Map<string, MaskedValue>();

  /** `keep` holds the originals that the user wants left as they are. */
  constructor(
    private readonly project: Project,
    texts: string[],
    private readonly keep: string[] = [],
  ) {
    for (const value of texts.flatMap((text) => this.find(text).masked)) {
      const plain = withoutEscapes(value.original);
      const isRepeatable = plain.length >= MIN_REPEAT_CHARS && !plain.includes('\n') && !this.values.has(plain);
      if (isRepeatable && this.values.size < MAX_REPEATED_VALUES) this.values.set(plain, value);
    }
  }

  mask(given: string): { text: string; masks: Mask[] } {
    const { text, masked } = this.find(given);
    const findings = [...masked];
    const plain = withoutEscapes(text);
    const repeated = [...this.values.keys()].filter((value) => plain.includes(value));
    const repeats = new RegExp(
      [MARK.source, ...repeated.sort((a, b) => b.length - a.length).map(loosely)].join('|'),
      'g',
    );
    const lines = text.split('\n').map((line, index) => {
      const hide = (match: string, value: MaskedValue | undefined): string => {
        if (value) findings.push({ ...value, line: index + 1 });
        return value ? `[redacted ${value.kind}]` : match;
      };
      const whole = line.replace(repeats, (match) => hide(match, this.values.get(withoutEscapes(match))));
      return whole.includes('…')
        ? whole.replace(/(?<!\S)\S{1,200}(?=…)/g, (end) => hide(end, this.valueCutTo(end)))
        : whole;
    });
    return { text: lines.join('\n'), masks: listMasks(lines, findings) };
  }

  /** The first line of a text that must stay as it is, such as a patch, with a value that is masked elsewhere. */
  firstRepeatIn(text: string): number | undefined {
    const places = [...this.values.keys()].map((value) => text.indexOf(value)).filter((at) => at >= 0);
    return places.length > 0 ? lineNumberAt(text, Math.min(...places)) : undefined;
  }

  private find(text: string): ReturnType<typeof maskForSharing> {
    // One value is written with escapes in a page and without them in a transcript.
    const result =
      this.found.get(text) ?? maskForSharing(this.project, text, [...this.keep, ...this.keep.map(withoutEscapes)]);
    this.found.set(text, result);
    return result;
  }

  private valueCutTo(end: string): MaskedValue | undefined {
    const start = withoutEscapes(end).replace(/^.*[=:"'`(]/, '');
    if (start.length < MIN_CLIPPED_CHARS) return undefined;
    return [...this.values].find(([value]) => value.startsWith(start))?.[1];
  }
}

function listMasks(lines: string[], findings: MaskedValue[]): Mask[] {
  const byLine = groupBy(findings, ({ line }) => line);
  return lines.flatMap((text, index) => {
    const unlisted = byLine.get(index + 1) ?? [];
    return [...text.matchAll(MARK)].map(([, kind = '']): Mask => {
      const at = unlisted.findIndex((finding) => finding.kind === kind);
      return { line: index + 1, kind, original: at < 0 ? undefined : unlisted.splice(at, 1)[0]?.original };
    });
  });
}
