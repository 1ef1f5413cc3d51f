import { expect, onTestFinished, test } from 'vitest';
import { COMMIT_FORMAT, PLAIN_DIFF, parseChanges, RAW_DIFF } from '../../src/git/index.ts';
import { logPaths } from '../../src/git/log.ts';
import { Workspace } from '../support/workspace.mjs';

test('the log of very many paths, taken in runs, is what git gives for them at once', async () => {
  const workspace = new Workspace();
  onTestFinished(() => workspace.remove());
  const pages = Array.from({ length: 150 }, (_, index) => `docs/page [${index}].md`);
  const commit = (day, files, text) => {
    workspace.write(Object.fromEntries(files.map((file) => [file, text])));
    workspace.commit(`Day ${day}`, `2026-01-0${day}T12:00:00Z`);
  };
  commit(1, [...pages, 'src/a/b.js', 'other.js'], 'loadAll\n');
  commit(2, ['other.js'], 'loadEach\n');
  commit(3, pages.slice(0, 70), 'loadEach\n');
  commit(4, ['src/a/b.js', 'other.js', pages[149]], 'loadNone\n');
  commit(5, pages.slice(60, 140), null);
  const place = { root: workspace.root, host: { env: workspace.env, platform: process.platform, cwd: workspace.root } };
  const paths = [...pages, 'src'];
  const recent = `--max-age=${Date.parse('2026-01-03') / 1000}`;
  const last = ['--sparse', '--topo-order', '--max-count=3'];
  for (const args of [
    [...RAW_DIFF, ...last],
    RAW_DIFF,
    [...RAW_DIFF, '-GloadEach', recent],
    ['--patch', ...PLAIN_DIFF],
  ]) {
    const atOnce = workspace.run('git', ['--literal-pathspecs', 'log', COMMIT_FORMAT, ...args, '--', ...paths]);
    const { output, complete } = await logPaths(place, 'HEAD', args, paths);
    expect(atOnce.stdout).toContain('page [69].md');
    const read = args.includes('--raw') ? parseChanges : String;
    expect({ log: read(output), complete }).toEqual({ log: read(Buffer.from(atOnce.stdout)), complete: true });
  }
});
