import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Plan, planText } from '../../edits/index.ts';
import { git } from '../../git/index.ts';
import type { Project } from '../../project/index.ts';
import { findSecrets } from '../../secrets/index.ts';
import {
  confine,
  dig,
  isInside,
  normalizeNewlines,
  oneLine,
  readText,
  relativePath,
  renderTemplate,
  stripControls,
  UserError,
  unlessFailed,
} from '../../util/index.ts';
import { scanProject } from '../scan/scan.ts';

export const WORKFLOW = '.github/workflows/mixai.yml';
const PACKAGE_LINE = /(?<=^ +MIXAI_PACKAGE: ).*/m;
// The workflow avoids `npx`, which would fetch whatever has this name on the registry.
const LOCAL_PROGRAM = 'node_modules/.bin/mixai';
const INSTALL_BUN = 'npm install --global --allow-scripts=bun bun';
/** What differs between the workflows that releases have written, or that Dependabot has updated since. */
const VERSIONED = / --allow-\w+=\w+|(?<=uses: actions\/[\w-]+)@.*/g;

interface Manager {
  lockFiles: string[];
  /** Installs exactly what the lock file says. */
  frozen: string;
  unlocked: string;
  program?: string;
}

const NPM: Manager = {
  lockFiles: ['package-lock.json', 'npm-shrinkwrap.json'],
  frozen: 'npm ci',
  unlocked: 'npm install',
};
const MANAGERS: Record<string, Manager> = {
  pnpm: {
    lockFiles: ['pnpm-lock.yaml'],
    frozen: 'corepack enable && pnpm install --frozen-lockfile',
    unlocked: 'corepack enable && pnpm install --no-frozen-lockfile',
  },
  yarn: {
    lockFiles: ['yarn.lock'],
    frozen: 'corepack enable && yarn install --frozen-lockfile',
    unlocked: 'corepack enable && yarn install',
    // Yarn's Plug'n'Play has no node_modules.
    program: 'yarn run --silent mixai',
  },
  bun: {
    lockFiles: ['bun.lock', 'bun.lockb'],
    frozen: `${INSTALL_BUN} && bun install --frozen-lockfile`,
    unlocked: `${INSTALL_BUN} && bun install`,
  },
};

/** The spec as a YAML string that npm will read as meant. */
function quoteSpec({ root, host }: Project, spec: string): string {
  const nextStep = 'Give what "npm install" takes, such as git+https://HOST/mixai.git#COMMIT or ./vendor/mixai.tgz.';
  // GitHub would evaluate an expression wherever in the file it stood.
  if (!spec || spec !== oneLine(stripControls(spec)) || /^-|\$\{\{/.test(spec))
    throw new UserError(`--install cannot be "${spec}".`, nextStep);
  if (findSecrets(spec).length > 0)
    throw new UserError('--install holds a credential, and the workflow is committed.', 'Give the address without it.');
  if (/^mixai(?:@[^:/]*)?$/.test(spec))
    host.warn('mixai is not published on npm. Unless CI has a registry of your own, that name may be another project.');
  // npm takes `vendor/mixai` for a repository on GitHub.
  const path = join(root, spec);
  const isLocal = spec.includes('/') && isInside(root, path) && existsSync(path);
  return JSON.stringify(isLocal ? `./${relativePath(root, path)}` : spec);
}

/** How the workflow installs mixai, and how it then calls it. */
interface Steps {
  install: string;
  mixai: string;
}

function packageSteps(spec: string): Steps {
  return { install: renderTemplate('ci/install-package.yml', { spec }), mixai: 'mixai' };
}

/** npm 12 fetches from git, or from an address, only when told that it may. Older versions accept the flags. */
function allowanceFor(range = ''): string {
  if (/^https?:(?!.*\.git(?:#|$))/.test(range)) return ' --allow-git=all --allow-remote=all';
  return /^(?:git|https?:|bitbucket:|\w[\w.-]*\/)/.test(range) ? ' --allow-git=all' : '';
}

function dependencySteps(manager: Manager, isLocked: boolean, range?: string): Steps {
  const { frozen, unlocked, program = LOCAL_PROGRAM } = manager;
  const command = (isLocked ? frozen : unlocked) + (manager === NPM ? allowanceFor(range) : '');
  return { install: renderTemplate('ci/install-dependencies.yml', { command }), mixai: program };
}

function renderWorkflow({ install, mixai }: Steps): string {
  return renderTemplate('ci/github.yml', { install: install.trimEnd(), mixai });
}

/** Where package.json says that mixai comes from. The scan keeps only ranges of versions. */
function declaredRange({ root }: Project): string | undefined {
  const manifest: unknown = unlessFailed(() => JSON.parse(readText(confine(root, 'package.json')) ?? ''));
  const groups = ['dependencies', 'devDependencies', 'optionalDependencies', 'peerDependencies'];
  return groups.map((group) => dig(manifest, group, 'mixai')).find((range) => typeof range === 'string');
}

async function fromDependencies(project: Project): Promise<Steps> {
  const { packages } = await scanProject(project);
  const top = packages.find(({ ecosystem, folder }) => ecosystem === 'node' && folder === '');
  const range = declaredRange(project);
  if (!top || range === undefined)
    throw new UserError(
      'The workflow has no mixai to run: it is not a dependency in package.json, and is not published on npm.',
      'Add it as a dependency, or say where CI gets it: --install git+https://HOST/mixai.git#COMMIT.',
    );
  const manager = MANAGERS[top.packageManager] ?? NPM;
  const isLocked = manager.lockFiles.some((file) => existsSync(join(project.root, file)));
  if (!isLocked) project.host.warn('There is no lock file, so only package.json pins the mixai that CI runs.');
  return dependencySteps(manager, isLocked, range);
}

/** An existing workflow is the user's. Only its package changes, and an install line that npm 12 would refuse. */
function planUpdate(project: Project, spec: string | undefined): Plan {
  const install = /npm install .*/.exec(packageSteps('').install)?.[0] ?? '';
  return planText(project, WORKFLOW, (saved = '') => {
    const text = saved.replace(install.replace(VERSIONED, ''), () => install);
    if (spec === undefined) return text;
    if (PACKAGE_LINE.test(text)) return text.replace(PACKAGE_LINE, () => spec);
    throw new UserError(
      `${WORKFLOW} exists, and gets mixai in another way than --install.`,
      'Edit it, or delete it to have it written again.',
    );
  });
}

/** Whether setup can offer a workflow: only to a project on GitHub that has none of ours, or one that is out of date. */
export function workflowReadiness(project: Project): 'ready' | 'needs source' | undefined {
  const { root, repository } = project;
  if (repository?.root !== root) return undefined;
  if (existsSync(join(root, WORKFLOW)))
    return unlessFailed(() => planUpdate(project, undefined).length) ? 'ready' : undefined;
  if (!existsSync(join(root, '.github/workflows')) && !git(project, ['remote', '-v'])?.includes('github'))
    return undefined;
  return declaredRange(project) === undefined ? 'needs source' : 'ready';
}

/** The GitHub Actions workflow. It installs the package `install`, or else runs the project's own dependency. */
export async function planWorkflow(project: Project, install: string | undefined): Promise<Plan> {
  const { root, repository } = project;
  if (!repository) throw new UserError('--ci needs a git repository.', 'Run "git init" first.');
  if (repository.root !== root)
    throw new UserError(
      'GitHub reads workflows only at the top of the checkout, which is outside this project.',
      `Run "mixai setup --ci" there, and add --cwd ${relativePath(repository.root, root)} to the workflow's two commands.`,
    );
  const spec = install === undefined ? undefined : quoteSpec(project, install);
  if (existsSync(join(root, WORKFLOW))) return planUpdate(project, spec);
  const steps = spec ? packageSteps(spec) : await fromDependencies(project);
  return planText(project, WORKFLOW, () => renderWorkflow(steps));
}

function isAsWritten(saved: string): boolean {
  const ways = [NPM, ...Object.values(MANAGERS)].flatMap((manager) =>
    [true, false].map((isLocked) => dependencySteps(manager, isLocked)),
  );
  const spec = PACKAGE_LINE.exec(saved)?.[0] ?? '';
  const essence = (text: string): string => text.replace(VERSIONED, '').trim();
  return [packageSteps(spec), ...ways].some((steps) => essence(renderWorkflow(steps)) === essence(saved));
}

/** Deletes the workflow, unless the user has changed it: other jobs may be in it, or depend on ours. */
export function planWorkflowRemoval(project: Project): { edits: Plan; warnings: string[] } {
  const warnings: string[] = [];
  const edits = planText(project, WORKFLOW, (saved) => {
    if (saved === undefined || isAsWritten(normalizeNewlines(saved))) return undefined;
    warnings.push(`${WORKFLOW} was edited, so it stays. Delete it, or the steps in it that run mixai.`);
    return saved;
  });
  return { edits, warnings };
}
