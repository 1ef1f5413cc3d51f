import { countWord } from '../src/code/index.ts';
import type { Checker, Finding } from '../src/drift/index.ts';

const LIFECYCLE = /^(?:(?:pre|post)?(?:install|uninstall|pack|publish|version)|prepare|prepublishOnly|dependencies)$/;

export const scriptCoverage: Checker = {
  id: 'script-coverage',
  severity: 'warning',
  why: 'An agent that does not know of a script does the job some other way.',
  codes: { UNDOCUMENTED_SCRIPT: 'The project has a scaffold, and no page names a script of the root package.json' },
  samples: {
    pass: [{ '.mixai/ROUTER.md': 'Run `pnpm build`, `pnpm test` and `pnpm check`.' }, 'Run `pnpm build`.'],
    fail: [{ '.mixai/ROUTER.md': 'Run `pnpm build` and `pnpm test`.' }],
  },
  *check({ pages, repo, isWhole }): Iterable<Finding> {
    const scaffold = pages.filter(({ kind }) => kind === 'scaffold');
    const page =
      scaffold.find(({ path }) => path.endsWith('/context/setup.md')) ??
      scaffold.find(({ path }) => path.endsWith('/ROUTER.md')) ??
      scaffold[0];
    if (!page || !isWhole) return;
    const scripts = repo.manifests().find(({ path }) => path === 'package.json')?.scripts ?? new Map();
    const isNamed = (name: string): boolean =>
      pages.some(({ kind, visible }) => kind !== 'handoff' && countWord(visible, name) > 0);
    for (const name of scripts.keys()) {
      const isHook =
        LIFECYCLE.test(name) || (/^(?:pre|post)/.test(name) && scripts.has(name.replace(/^(?:pre|post)/, '')));
      // `test` covers `test:unit`, and a name such as "// build" is a comment.
      if (isHook || !/^\w/.test(name) || isNamed(name.split(':')[0] ?? name)) continue;
      yield {
        page,
        offset: 0,
        text: name,
        code: 'UNDOCUMENTED_SCRIPT',
        message: `no page names the script "${name}" of package.json`,
      };
    }
  },
};
