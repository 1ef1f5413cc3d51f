import {
  at,
  borrowedPages,
  type Checker,
  type Finding,
  findMissingPaths,
  hasFileName,
  isMadeByPage,
  type LinkClaim,
  nameOf,
  type Repo,
} from '../src/drift/index.ts';
import { escapeRegExp, groupBy, only } from '../src/util/index.ts';
import { looksInvented } from '../src/wording/index.ts';
import { isIndexEntry } from './index-sync.ts';

const EXAMPLE = /\b(?:example:|e\.g\.,?) \[[^\]]*\]\((?:mdc:)?$/i;
/** Pages and pictures that a site serves from a folder of its own. */
const SITE_PATH = /\.html?$|^\/.*\.(?:png|jpe?g|gif|svg)$/;

const letters = (anchor: string): string => anchor.replace(/[^\p{L}\p{N}]/gu, '');

const groupedAnchors = new WeakMap<Set<string>, Map<string, string[]>>();

function withSameLetters(anchors: Set<string>, fragment: string): string[] {
  const groups = groupedAnchors.get(anchors) ?? groupBy(anchors, letters);
  groupedAnchors.set(anchors, groups);
  return groups.get(letters(fragment)) ?? [];
}

function checkAnchor(link: LinkClaim, repo: Repo): Finding | undefined {
  const target = link.path ? repo.resolve(link) : link.page.path;
  const { fragment, page } = link;
  if (!fragment || !target || !/\.(?:md|markdown)$/i.test(target) || /^(?:L\d|top$|user-content-|:~:)/.test(fragment))
    return undefined;
  const anchors = repo.fragmentsIn(target);
  if (!anchors || anchors.has(fragment.toLowerCase())) return undefined;
  // Each site makes its own slugs, so a difference in punctuation alone may work somewhere.
  const near = only(withSameLetters(anchors, fragment.toLowerCase()));
  const offset = page.text.indexOf('#', link.offset);
  const text = /^#[^\s)>"']*/.exec(page.text.slice(offset, offset + 500))?.[0] ?? '#';
  const message = `${target} has no heading #${fragment}${near ? `: on GitHub it is #${near}` : ''}`;
  return { page, offset, text, code: 'BROKEN_LINK', severity: 'warning', message, suspicious: near !== undefined };
}

export const brokenLink: Checker = {
  id: 'broken-link',
  severity: 'error',
  why: 'A link that leads nowhere hides the page that it was meant to bring in.',
  codes: { BROKEN_LINK: 'A local link leads to no file, or to no heading in it (a warning, as is any in `patterns/`)' },
  samples: {
    pass: [
      'Read the [guide](docs/guide.md#first-run).',
      '<!-- [Example](docs/none.md) -->',
      'Write links as `[text](docs/none.md)`.',
      { '.claude/skills/plan/SKILL.md': '- [ ] [Backend](task-01-backend.md)' },
    ],
    fail: ['Read the [guide](docs/intro.md).', 'Read the [guide](docs/guide.md#deploying).'],
  },
  async *check({ pages, repo }): AsyncIterable<Finding> {
    const links = pages.flatMap((page) => page.claims.links);
    for (const link of links) {
      const finding = checkAnchor(link, repo);
      if (finding) yield finding;
    }
    const isBorrowed = borrowedPages(repo);
    for (const { claim, kind, evidence, fix, isGuess } of await findMissingPaths(
      repo,
      links.filter((link) => link.path && !isIndexEntry(link)),
    )) {
      const { page, path, stance } = claim;
      // `[text](url)` is a sample, and `/pricing` or `../../issues` a page of a site.
      const namesAFile = hasFileName(path) || (/^\w.*\/|^\.\//.test(claim.text) && page.kind !== 'skill');
      const isSample = looksInvented(path) && (stance !== 'asserted' || page.kind === 'skill' || /path\/to/.test(path));
      const lead = page.visible.slice(Math.max(0, claim.offset - 200), claim.offset);
      // A skill needs its own files, wherever it came from.
      const isOwnFile = page.kind === 'skill' && !/^(?:\.\.)?\//.test(path);
      const isGeneric =
        (page.kind === 'skill' && stance !== 'asserted') ||
        EXAMPLE.test(lead) ||
        (kind === 'never' && !isOwnFile && isBorrowed(page));
      const suspicious =
        kind === 'never' && (!namesAFile || isSample || isGeneric || SITE_PATH.test(path) || isMadeByPage(claim));
      const severity = page.scaffold && page.path.startsWith(`${page.scaffold}/patterns/`) ? 'warning' : undefined;
      const message = `the link to ${path} leads nowhere${evidence}`;
      const finding = { ...at(claim), code: 'BROKEN_LINK', severity, message, fix, isGuess, suspicious } as const;
      const labelled = lead.search(/\[[^[\]]*\]\((?:mdc:)?$/);
      yield { ...finding, labelStart: labelled < 0 ? undefined : claim.offset - lead.length + labelled };
      // A label that is the file's old name would go on misleading.
      const [name, newName] = [nameOf(claim.text), nameOf(fix ?? claim.text)];
      const label = lead.search(new RegExp(String.raw`(?<=\[)${escapeRegExp(name)}\]\((?:mdc:)?$`));
      if (label >= 0 && name !== newName)
        yield { ...finding, offset: claim.offset - lead.length + label, text: name, fix: newName };
    }
  },
};
