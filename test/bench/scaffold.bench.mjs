// Times `setup`, and measures routing on projects whose mex scaffold is brought over with `import mex`. The tasks are
// the subjects of their last 40 commits. Tokens are tokenx estimates, against loading every page and current record;
// the pointer, which every session has, counts on neither side. The share of routes that hold a page which the commit
// edited is optimistic, since the page now has words from that commit.
//
// --repos=DIR,DIR: git repositories to time setup on. --filled=DIR,DIR: ones with a filled .mex/, to measure routing on.
// Both are cloned, and never changed.
import { basename, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { estimateTokenCount } from 'tokenx';
import { bundleRooms } from '../support/bundle.mjs';
import { inWorkspace, median, timed, timeRatio } from './measure.mjs';

const TASKS = 40;
const PAGE = /^\.mex\/(?:context|patterns)\/(?!INDEX|README|decisions)[^/]+\.md$/;
/** A commit that edits more pages than this is about the scaffold, not about a task. */
const MAX_EDITED_PAGES = 3;

async function* inClones(list, measure) {
  for (const source of list ? list.split(',') : []) {
    yield* inWorkspace({ git: false }, (workspace) => {
      workspace.git('clone', '--quiet', '--shared', '--no-checkout', resolve(source), '.');
      // A partial clone may lack some files.
      workspace.git('read-tree', 'HEAD');
      workspace.run('git', ['checkout-index', '--all', '--index']);
      return measure(
        workspace,
        `${basename(source).replace('+', '/')} \`${workspace.git('rev-parse', '--short=7', 'HEAD')}\``,
      );
    });
  }
}

function* timeSetup(workspace, name) {
  const args = ['setup', '--yes', '--agent', 'claude,codex'];
  const { score } = workspace.json(args);
  const { ratio, ms } = timeRatio(workspace, args, { runs: 3, before: () => workspace.json(['setup', '--undo']) });
  yield { name: `\`setup --yes\`, ${name}`, value: ratio, unit: '×', ms, note: `score ${score}` };
}

/** Each commit's subject is a task. The pages that the commit edited are taken to be ones that the task needed. */
async function* measureRouting(workspace, name) {
  workspace.json(['import', 'mex']);
  const commits = workspace
    .git('log', '--no-merges', '--no-renames', '--name-only', '--format=%x00%s')
    .split('\0')
    .filter(Boolean)
    .map((entry) => {
      const [task, ...files] = entry.split('\n');
      const pages = files.filter((file) => PAGE.test(file) && workspace.exists(file));
      return { task, pages: pages.map((file) => file.replace('.mex', '.mixai')) };
    });
  const { openProject, routeTask } = await import(pathToFileURL(await bundleRooms(workspace)));
  const { root: cwd, home, env } = workspace;
  const project = openProject({
    cwd,
    home,
    env,
    platform: process.platform,
    now: () => new Date(),
    warn: console.error,
  });
  const route = (task) => routeTask(project, task);
  const routes = commits.slice(0, TASKS).map(({ task }) => route(task));
  const [tokens, total] = [median(routes.map((one) => one.tokens)), routes[0].totalTokens];
  const note = `median ${tokens} of ${total} tokens, ${routes[0].pages[0].tokens} of them the router's`;
  yield { name: `Fewer tokens when routed, ${name}`, value: 100 * (1 - tokens / total), unit: '%', atLeast: 60, note };

  const labelled = commits.filter(({ pages }) => pages.length > 0 && pages.length <= MAX_EDITED_PAGES).slice(0, TASKS);
  const hits = labelled.filter(({ task, pages }) => route(task).pages.some(({ path }) => pages.includes(path)));
  const counts = `${hits.length} of ${labelled.length} commits`;
  yield {
    name: `Routes that hold a page which the commit edited, ${name}`,
    value: (100 * hits.length) / labelled.length,
    unit: '%',
    note: counts,
  };
}

export default async function* ({ repos, filled }) {
  const files = { 'package.json': '{"name":"shop","scripts":{"test":"node --test"}}' };
  yield* inWorkspace({ files }, function* (workspace) {
    yield* timeSetup(workspace, 'a project of one file');
    const anchor = estimateTokenCount(workspace.read('.mixai/AGENTS.md'));
    yield { name: 'Its anchor, AGENTS.md', value: anchor, unit: ' tokens', atMost: 250 };
    yield* timed(workspace, '`route`, a fresh scaffold', ['route', 'Upgrade the test library'], { runs: 5 });
  });
  yield* inClones(repos, timeSetup);
  yield* inClones(filled, measureRouting);
}
