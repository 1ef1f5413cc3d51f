import type { Checker, Finding } from '../src/drift/index.ts';

const MARKER =
  /(?<![\w`"'/.-])(?:TODO|FIXME)(?![\w`"'/-]|\.\w| (?:comments?|lists?|markers?|sections?|items?|and|or)\b)/g;
const OPENS_A_NOTE = /(?:^|[\n>*([|-])[ \t]*$/;
/** Matches a note that is empty or asks for more text. Any other is about the code, and the page may mean to keep it. */
const ASKS_FOR_TEXT =
  /^\W*$|^\W*(?:\(\w+\)\W*)?(?:describe|document|explain|fill|write|list|add (?:\w+ ){0,2}(?:here|details|description|examples?))\b|\bthis (?:section|page|file|is wrong)\b/i;

export const todoFixme: Checker = {
  id: 'todo-fixme',
  severity: 'warning',
  why: 'An agent takes an unfinished page for a finished one.',
  codes: { TODO_FIXME: 'A `TODO` or `FIXME` was left in a scaffold page or in instructions' },
  samples: {
    pass: [
      'Leave no TODO comments in a commit.',
      '```js\n// TODO: yours\n```',
      'Search for `FIXME`.',
      '- **TODO section** comes last.',
      '## TODO backlog',
      '## TODO: later work',
      '- TODO: move the carts to Redis.',
    ],
    fail: ['TODO: describe the deploy.', '<!-- FIXME this is wrong -->'],
  },
  *check({ pages }): Iterable<Finding> {
    for (const page of pages.filter(
      ({ kind }) => kind === 'scaffold' || kind === 'instructions' || kind === 'document',
    )) {
      for (const { 0: text, index } of page.text.matchAll(MARKER)) {
        const before =
          page.text
            .slice(Math.max(0, index - 200), index)
            .split('\n')
            .at(-1) ?? '';
        const inCode =
          before.split('`').length % 2 === 0 ||
          page.blocks.some(({ kind, start, end }) => kind === 'code' && start <= index && index < end);
        // Other pages may well talk about such markers.
        const [after = ''] = page.text.slice(index + text.length, index + 200).split('\n', 1);
        const isNote = page.kind === 'scaffold' || OPENS_A_NOTE.test(before) || /^[:(]/.test(after);
        const suspicious = page.kind === 'instructions' && (before.startsWith('#') || !ASKS_FOR_TEXT.test(after));
        if (isNote && !inCode)
          yield {
            page,
            offset: index,
            text,
            code: 'TODO_FIXME',
            message: `a ${text} was left in the page`,
            suspicious,
          };
      }
    }
  },
};
