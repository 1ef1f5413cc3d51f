// --replay=DIR[@TIP],… anchors records to the code of each checkout as it was --commits before its tip, and runs `check --fix` after
// each commit since. Every `moved` and `gone` is held against the commit's own diff, by rules that share no code with
// mixai. --doubts=FILE gets those that the diff does not plainly confirm, for a reader to judge.
//
// It goes back 200 first-parent commits by default, and anchors each source file that they change, with up to 20 of its
// definitions. The target is under 2% false. A `gone` counts as true where the code became a local variable or a
// nameless closure, which no anchor can name. The figure in docs/benchmarks.md is of BloopAI/vibe-kanban@d58211f,
// charmbracelet/crush@b4b3207, browser-use/browser-use@52ebd3a and webpro-nl/knip@032ecca, with the doubts
// model-labelled. The rules were developed on other commits of those repositories, but for one that was written with
// these in view.
import { appendFileSync } from 'node:fs';
import { basename } from 'node:path';
import { bundleRooms } from '../support/bundle.mjs';
import { Workspace } from '../support/workspace.mjs';

const SOURCE = /\.(?:[cm]?[jt]sx?|py|go|rs)$/;
const DEFINITIONS_PER_FILE = 20;

const linesOf = (text) => text.split('\n').flatMap((line) => line.replace(/\s+/g, '').match(/.{12,}/) ?? []);

function shareIn(lines, text) {
  const others = new Set(linesOf(text));
  return lines.filter((line) => others.has(line)).length / (lines.length || 1);
}

function definesName(text, symbol) {
  const [name, owner = ''] = symbol.replaceAll('$', '\\$').split('.').reverse();
  if (!text.toLowerCase().includes(owner.toLowerCase())) return false;
  const keyword = `\\b(?:function|def|fn|func|class|interface|type|enum|struct|trait|const|let|var|static|mod)\\b[^=\\n]*?\\b${name}\\b(?![.,}])`;
  return new RegExp(`^(?!\\s*import)(?:.*${keyword}|\\s*(?:\\w+ )*${name}\\s*(?:[=:] |[<(].*[{(]$))`, 'm').test(text);
}

/** What the commit added, by file. */
function additions(workspace, commit) {
  const patch = workspace.git('diff', '--no-renames', '--unified=0', '--no-prefix', `${commit}^`, commit);
  const files = `\n${patch}`.split('\ndiff --git ').slice(1);
  const added = (file) => (file.match(/^\+(?!\+\+).*/gm) ?? []).map((line) => line.slice(1)).join('\n');
  return new Map(files.map((file) => [/^\+\+\+ ([^\t\n]*)/m.exec(file)?.[1], added(file)]));
}

/** A move is plain when most of the old lines were added at the new place. A loss, when neither they nor the name were added anywhere. */
function isPlain({ code, text, fix }, old, added, workspace) {
  const [[path, symbol], lines] = [text.split('#'), linesOf(old)];
  if (code === 'ANCHOR_MOVED') {
    const [newPath, newSymbol] = fix.split('#');
    const there = newPath === path ? workspace.read(path) : (added.get(newPath) ?? '');
    const isNew = !symbol || newPath === path || definesName(there, newSymbol);
    return isNew && newSymbol === symbol && shareIn(lines, there) >= 0.5;
  }
  if (workspace.exists(path) && (!symbol || definesName(workspace.read(path), symbol))) return false;
  const mayBeIt = ([file, text]) =>
    SOURCE.test(file ?? '') &&
    ((lines.length > 2 && shareIn(lines, text) >= 0.5) || (symbol && definesName(text, symbol)));
  return ![...added].some(mayBeIt);
}

async function* replay([source, tip = 'HEAD'], { commits = 200, doubts }) {
  const workspace = new Workspace({ git: false });
  try {
    const { CodeView, anchorsAt, openProject, processHost } = await import(await bundleRooms(workspace));
    workspace.git('clone', '--quiet', '--shared', '--no-checkout', source, '.');
    // A partial clone may lack the pictures.
    workspace.git('sparse-checkout', 'set', '--no-cone', '/*', '!*.png', '!*.gif', '!*.jpg', '!*.mp4');
    const [start, ...later] = workspace
      .git('rev-list', '--first-parent', `-${Number(commits) + 1}`, tip)
      .split('\n')
      .reverse();
    const changedIn = (...range) => workspace.git('diff', '--name-only', '--no-renames', ...range).split('\n');
    workspace.git('checkout', '--quiet', start);
    const project = openProject({
      ...processHost(() => {}),
      cwd: workspace.root,
      env: workspace.env,
      home: workspace.home,
    });

    const records = new Map();
    const view = new CodeView(project);
    for (const path of changedIn(start, later.at(-1)).filter((file) => SOURCE.test(file) && workspace.exists(file))) {
      // By hash, which is as good as at random, and the same in each run.
      const symbols = (await view.symbols(path))
        .filter(({ kind, isSecondary }) => kind !== 'field' && !isSecondary)
        .sort((a, b) => a.hash.localeCompare(b.hash));
      for (const symbol of [undefined, ...symbols.slice(0, DEFINITIONS_PER_FILE).map(({ name }) => name)]) {
        const [{ hash }] = await anchorsAt(view, { path, symbol });
        const [file, place] = [`.mixai/decisions/${records.size}.md`, symbol ? `${path}#${symbol}` : path];
        workspace.write({ [file]: `---\nanchors:\n  - ${place}${hash ? `@${hash}` : ''}\n---\nA decision.\n` });
        records.set(file, place);
      }
    }
    workspace.write({ '.git/info/exclude': '.mixai/\n' });

    const total = records.size;
    const counts = { ANCHOR_MOVED: { plain: 0, doubtful: 0 }, ANCHOR_GONE: { plain: 0, doubtful: 0 } };
    for (const commit of later) {
      const changed = new Set(changedIn(`${commit}^`, commit));
      const due = [...records].filter(([, place]) => changed.has(place.split('#')[0])).map(([file]) => file);
      workspace.git('checkout', '--quiet', '--force', commit);
      if (due.length === 0) continue;
      const { issues, fixed } = workspace.json(['check', '--fix', ...due]);
      const found = [...fixed, ...issues].filter(({ code }) => code in counts);
      const added = found.length > 0 && additions(workspace, commit);
      const before = new CodeView(project, { commit: workspace.git('rev-parse', `${commit}^`) });
      for (const issue of found) {
        const [path, name] = issue.text.split('#');
        const { start: from, end } = (await before.symbols(path)).find((symbol) => symbol.name === name) ?? {};
        const old = before.read(path)?.slice(from, end) ?? '';
        const verdict = isPlain(issue, old, added, workspace) ? 'plain' : 'doubtful';
        counts[issue.code][verdict]++;
        if (doubts && verdict === 'doubtful')
          appendFileSync(doubts, `${JSON.stringify({ source, commit, ...issue, old })}\n`);
        if (issue.fixable) records.set(issue.file, issue.fix);
        else records.delete(issue.file);
      }
    }
    for (const [code, { plain, doubtful }] of Object.entries(counts)) {
      const note = `${doubtful} more need reading; ${total} anchors, ${later.length} commits up to ${later.at(-1).slice(0, 7)}`;
      yield { name: `${code}, confirmed by the diff, in ${basename(source)}`, value: plain, note };
    }
  } finally {
    workspace.remove();
  }
}

export default async function* measure(options) {
  for (const source of options.replay?.split(',') ?? []) yield* replay(source.split('@'), options);
}
