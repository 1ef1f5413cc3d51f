import {
  at,
  type Checker,
  type Finding,
  findChangedValues,
  findLapsed,
  manifestsFor,
  type Page,
  type Repo,
  valueClaims,
} from '../src/drift/index.ts';
import { listField } from '../src/markdown/index.ts';

/** Finds flags that a comment shows for a script, as in `make test  # go test -count=3`, and that it no longer has. */
async function droppedFlags(pages: Page[], repo: Repo): Promise<Finding[]> {
  const claims = pages
    .flatMap((page) => page.claims.scripts)
    .flatMap((script) => {
      const [, gap = '', comment = ''] =
        /^(\S+ +#|\S+` *[-–—:|(])(.*)/.exec(script.page.text.slice(script.offset, script.offset + 200)) ?? [];
      const flags = script.part ? [] : [...comment.matchAll(/(?<=[\s`(])--?[a-z][\w-]+(?:[= ]\d+\b|=[\w.]*\w)?/g)];
      return flags.map(({ 0: text, index }) => ({
        ...script,
        text,
        offset: script.offset + gap.length + index,
        script,
      }));
    });
  const lapsed = await findLapsed(repo, claims, {
    key: ({ text, script, kind, folders, workspace, page }) => [
      'flag',
      text,
      script.text,
      kind,
      folders,
      workspace,
      page.scope,
    ],
    words: ({ script }) => [script.text],
    ask: async (tree, { text, script }) =>
      manifestsFor(script, await tree.manifests(), tree.files)?.find(({ scripts }) =>
        scripts.get(script.text)?.includes(text),
      )?.path,
  });
  return [...lapsed].flatMap(([claim, { fact }]) => {
    const body = repo
      .manifests()
      .find(({ path }) => path === fact)
      ?.scripts.get(claim.script.text);
    // A variable, another script or a file of the project's may pass the flag now.
    if (!body || /\$|\b(?:run|make|just) |\.(?:sh|py|[cm]?[jt]s)\b/.test(body) || repo.read(fact)?.includes(claim.text))
      return [];
    return {
      ...at(claim),
      code: 'CHANGED_VALUE',
      message: `"${claim.script.text}" in ${fact} no longer passes ${claim.text}`,
    };
  });
}

export const value: Checker = {
  id: 'value',
  severity: 'warning',
  why: 'An agent that is given an old port, default or limit writes code and tests around it.',
  codes: { CHANGED_VALUE: 'A value stood in the code when the line was written, and another stands there now' },
  samples: {
    pass: [
      '`MAX_ITEMS` is 80.',
      '`MAX_ITEMS` was 50 before the redesign.',
      'Keep `MAX_ITEMS` under 200.',
      '- `MAX_ITEMS`, e.g. `50`, caps a cart.',
      '`CART_TTL_MS` is 5 minutes.',
      '```sh\nMAX_ITEMS=50 pnpm test\n```',
    ],
    fail: [
      'A cart holds 50 items (`MAX_ITEMS`).',
      '| Name | Default |\n| - | - |\n| `MAX_ITEMS` | 50 |',
      'Open localhost:3000.',
    ],
  },
  async *check({ pages, notes, repo }): AsyncIterable<Finding> {
    const [changed, dropped] = await Promise.all([
      findChangedValues(repo, valueClaims(pages, notes)),
      droppedFlags(pages, repo),
    ]);
    yield* dropped;
    for (const { claim, path, now } of changed) {
      // The `anchor` checker reports a value that a record lists as quoted.
      if (listField(claim.page.data, 'quotes').some((quote) => quote.split('=').at(-1) === claim.text)) continue;
      const subject = claim.setting?.text ?? (claim.isPort ? 'the port' : 'the value');
      const message = now
        ? `${subject} is now ${now} in ${path}, not ${claim.text}`
        : `the key ${claim.text} is gone from ${path}`;
      // Nothing is repaired, since the rest of the sentence may rest on the old value.
      yield { ...at(claim), code: 'CHANGED_VALUE', message };
    }
  },
};
