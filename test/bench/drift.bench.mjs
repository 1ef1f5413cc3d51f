// Times a full `check` in public repositories, with no cache and again with nothing changed, and scores its findings.
//
// --clones=FOLDER holds one checkout in each subfolder; without it, their rows are left out.
// --large=CLONE is one with about a hundred pages and a long history. The runs after its first are timed in a copy.
// --ctxlint="COMMAND" and --mex="COMMAND" run in each checkout, mex only where there is a .mex/. --cap=SECONDS stops them (6).
// --labels=FILE holds { repos: [{ repo, commit, files, claims: [{ file, line, kind, text, label }] }] }, where a label
// is drift, unsure or fine. The checkout of owner/name is FOLDER/owner+name.
//
// The labels are model-labelled, on instruction files at pinned commits, and the rules were developed on them. An error
// or warning about a path, link, edge, command, dependency or symbol is right when it matches a claim on its line that
// is marked as drift.
//
// Two figures in docs/benchmarks.md are not repeated here. Recall is on claims that maintainers later corrected,
// selected by a model and checked at the commit before the correction. For precision, a model read every error, warning
// and edit of `--fix` at the newest commit of 15 repositories that no rule was written for. The last draw was
// bitwarden/android, brainlid/langchain, conductor-oss/conductor, coollabsio/coolify, dagu-org/dagu, git-town/git-town,
// gitpod-io/memo, gotalab/cc-sdd, gradio-app/trackio, Humanizr/Humanizer, mpfaffenberger/code_puppy, pacphi/sindri,
// recyclarr/recyclarr, shader-slang/slangpy and tobymao/sqlglot. Each has at least 10 KB of instructions, and three had
// no finding. For dead names, a script listed those that did not resolve, and a model labelled them before `check` ran.
import { appendFileSync, cpSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { CLI, systemProgram } from '../support/workspace.mjs';
import { inWorkspace, median, Peer, timeRatio, wallTime } from './measure.mjs';

const CLAIM_CHECKERS = ['path', 'broken-link', 'edges', 'command', 'dependency', 'symbol'];

function* speed(workspace, { clones, ctxlint, mex, cap = 6 }) {
  const env = { DO_NOT_TRACK: '1', PATH: [workspace.bin, dirname(systemProgram('sh'))].join(':') };
  const folders = readdirSync(clones).map((name) => resolve(clones, name));
  const [ratios, unchanged] = [[], []];
  for (const cwd of folders.filter((folder) => existsSync(join(folder, '.git')))) {
    // Git takes every file of a copied or linked checkout for changed, until its index is refreshed.
    workspace.run('git', ['update-index', '-q', '--refresh'], { cwd });
    const peers = Object.entries({ ctxlint, mex: existsSync(join(cwd, '.mex')) && mex })
      .filter(([, command]) => command)
      .map(([name, command]) => new Peer(name, command, Number(cap)));
    const before = () => {
      rmSync(join(cwd, '.git/mixai/cache'), { recursive: true, force: true });
      for (const peer of peers) peer.run(workspace, { cwd, env });
    };
    const { ratio, ms } = timeRatio(workspace, ['check'], { cwd, env, runs: 5, before });
    ratios.push(ratio);
    unchanged.push(timeRatio(workspace, ['check'], { cwd, env, runs: 5 }).ratio);
    const name = `\`check\` in ${basename(cwd).replace('+', '/')}`;
    yield { name, value: ratio, unit: '×', ms, peers };
  }
  yield { name: `\`check\`, median of those ${ratios.length}`, value: median(ratios), unit: '×', atMost: 30 };
  yield { name: '`check` when nothing has changed, median', value: median(unchanged), unit: '×', atMost: 10 };
}

async function* laterRuns(workspace, clone) {
  const cwd = join(workspace.base, 'large');
  cpSync(clone, cwd, { recursive: true, verbatimSymlinks: true });
  rmSync(join(cwd, '.git/mixai'), { recursive: true, force: true });
  const git = (...args) => workspace.git('-C', cwd, ...args);
  // Nothing is cached about a file that changed in the last two seconds.
  await setTimeout(2100);
  workspace.run('git', ['update-index', '-q', '--refresh'], { cwd });
  const seconds = () => wallTime(workspace, process.execPath, [CLI, 'check'], { cwd, timeout: 600_000 }) / 1000;
  const name = `\`check\` in ${basename(resolve(clone)).replace('+', '/')}`;
  yield { name: `${name}, first run`, value: seconds(), unit: 's' };
  const files = git('ls-files').split('\n');
  const sources = files.filter((path) => /\.(?:tsx?|py|go|rs|java)$/.test(path));
  const source = sources[sources.length >> 1];
  const page = files.find((path) => /^(?:AGENTS|CLAUDE)\.md$/.test(path));
  const changes = {
    'second run, after an edit of code': () => appendFileSync(join(cwd, source), '\n'),
    'after a commit': () => {
      git('add', '--', source);
      // `git commit` refuses in a clone that lacks some of its large files.
      git('update-ref', 'HEAD', git('commit-tree', '-p', 'HEAD', '-m', 'Edit', git('write-tree', '--missing-ok')));
    },
    'after a page gains a new name': () => appendFileSync(join(cwd, page), '\nCall `nameThatNoFileHas()`.\n'),
    // The run after an edit may come too soon to be cached.
    'when nothing has changed': () => setTimeout(2100).then(seconds),
  };
  for (const [when, change] of Object.entries(changes)) {
    await change();
    yield { name: `${name}, ${when}`, value: seconds(), unit: 's', atMost: 5.5 };
  }
}

const share = (items, isCounted) => {
  const count = items.filter(isCounted).length;
  return { value: count / items.length, note: `${count} of ${items.length}` };
};

function* accuracy(workspace, { clones, labels }) {
  const [findings, marks] = [[], []];
  for (const { repo, commit, files, claims } of JSON.parse(readFileSync(labels, 'utf8')).repos) {
    const cwd = resolve(clones, repo.replace('/', '+'));
    if (workspace.git('-C', cwd, 'rev-parse', 'HEAD') !== commit) throw new Error(`${repo} is not at ${commit}.`);
    const reported = workspace
      .json(['check', ...files], { cwd })
      .issues.filter((one) => CLAIM_CHECKERS.includes(one.checker) && one.severity !== 'info');
    const issues = [...new Map(reported.map((one) => [[one.file, one.line, one.text].join(), one])).values()];
    const agree = (a, b) =>
      a.file === b.file && a.line === b.line && (a.text.includes(b.text) || b.text.includes(a.text));
    for (const issue of issues) findings.push(claims.filter((claim) => agree(claim, issue)).map(({ label }) => label));
    for (const claim of claims.filter(({ label }) => label === 'drift'))
      marks.push({ kind: claim.kind, isFound: issues.some((issue) => agree(claim, issue)) });
  }
  const judged = findings.filter((found) => found.includes('drift') || !found.includes('unsure'));
  const places = marks.filter(({ kind }) => kind === 'path' || kind === 'link');
  yield { name: "Drift's precision", ...share(judged, (found) => found.includes('drift')), atLeast: 0.9 };
  yield { name: "Drift's recall", ...share(marks, ({ isFound }) => isFound), atLeast: 0.55 };
  yield { name: "Drift's recall on paths and links", ...share(places, ({ isFound }) => isFound), atLeast: 0.85 };
}

export default (options) =>
  inWorkspace({}, async function* (workspace) {
    if (options.large) yield* laterRuns(workspace, options.large);
    if (!options.clones) return;
    yield* speed(workspace, options);
    if (options.labels) yield* accuracy(workspace, options);
  });
