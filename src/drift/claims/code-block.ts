import type { Block } from '../../markdown/index.ts';
import { stanceAt, weakest } from '../../wording/index.ts';
import type { ClaimContext } from './claim.ts';
import { namesInSample } from './names.ts';
import { isCommandLine, ShellSession } from './shell.ts';
import { readTree } from './trees.ts';

const SHELL = /^(?:sh|bash|zsh|fish|shell|shellscript|powershell|pwsh|ps1|cmd|bat)$/;
const PLAIN = /^(?:|text|txt|plain|plaintext|tree|console|terminal|shell-session)$/;
const NOT_CODE = /^(?:md|mdc|markdown|diff|patch|mermaid|json[c5l]?|ya?ml|toml|ini|xml|html|http|log|output|csv)$/;

export const isShell = ({ language = '' }: Block): boolean => SHELL.test(language);

export const mayHoldCommands = ({ language = '' }: Block): boolean => SHELL.test(language) || PLAIN.test(language);

export function readCodeBlock({ start, end, language = '' }: Block, context: ClaimContext): void {
  const code = context.page.text.slice(start, end);
  if (NOT_CODE.test(language)) return;
  if (!SHELL.test(language) && !PLAIN.test(language)) {
    for (const claim of namesInSample(code, start, context)) context.page.claims.names.push(claim);
    return;
  }
  const lines = [...code.matchAll(/.+/g)].map(({ 0: text, index }) => ({ text, offset: start + index }));
  if (readTree(lines, context)) return;
  const session = new ShellSession();
  let comment = '';
  let heredocEnd: string | undefined;
  for (const { text, offset } of lines) {
    if (heredocEnd) {
      if (text.trim() === heredocEnd) heredocEnd = undefined;
      continue;
    }
    heredocEnd = /<<-? ?["']?([A-Z_]+)/.exec(text)?.[1];
    const note = /(?:^|\s)#.*/.exec(text)?.[0];
    if (note) comment = note;
    if (SHELL.test(language) || isCommandLine(text)) {
      // In a plain block, "make sure that…" is a sentence.
      const isSentence = !SHELL.test(language) && /^\s*(?:make|just|task) \w+ [a-z]/i.test(text);
      const stance = weakest(
        context.stance,
        stanceAt(comment, comment.length, comment.length) === 'asserted' ? 'asserted' : 'tentative',
      );
      if (!isSentence) session.read(text, offset, { ...context, stance });
    }
  }
}
