import { existsSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { agentOfClient } from '../agents/index.ts';
import { slugify } from '../memory/index.ts';
import { isProjectFolder, openProject, type Project } from '../project/index.ts';
import { projectOfTask, rememberProject } from '../tasks/index.ts';
import { expandHome, type Host, isFolder, isInside, only, realPath, UserError, unlessFailed } from '../util/index.ts';
import type { Context } from './tool.ts';

export interface ServerOptions {
  /** The tool sets to serve. */
  sets: string[];
  /** True when `host.cwd` was chosen with `--cwd`, and so takes precedence over the client's roots. */
  isCwdChosen: boolean;
  /** Who the client is, for one that mixai does not know by its name. */
  agent?: string;
}

/** What the server can learn from the other end. */
export interface Client {
  name(): string | undefined;
  /** The URIs of the folders that it has open. */
  roots(): Promise<string[]>;
}

const HOW_TO_NAME = "Pass the project's absolute path as projectRoot, or start the server with --cwd DIR.";

function pathOfUri(uri: string): string | undefined {
  return unlessFailed(() => fileURLToPath(uri));
}

/** One client's connection. It remembers no project between requests, so it cannot mix two. */
export class Session {
  constructor(
    readonly host: Host,
    private readonly options: ServerOptions,
    private readonly client: Client,
  ) {}

  /** The context of one request. Settings are read afresh. Messages for the user go into `warnings`. */
  async open(projectRoot?: string, warnings = new Set<string>()): Promise<Context> {
    const warn = (message: string): void => {
      warnings.add(message);
      this.host.warn(message);
    };
    const host = { ...this.host, warn, isLongRunning: true };
    const found = projectRoot ? await this.named(host, projectRoot) : await this.usual(host);
    // Paths in arguments are from the project's root, wherever the server was started.
    const known = found instanceof UserError ? undefined : { ...found, host: { ...host, cwd: found.root } };
    if (known) rememberProject(known);
    const where = { host, project: known };
    const project = (): Project => {
      if (!known) throw found;
      return known;
    };
    const projectOf = (task: string | undefined): Project =>
      (task && !projectRoot && projectOfTask(where, task)) || project();
    return { host, caller: this.caller(), where, project, projectOf };
  }

  private caller(): string | undefined {
    const name = this.options.agent ?? this.client.name() ?? '';
    return agentOfClient(name)?.id ?? (slugify(name) || undefined);
  }

  /** A wrong folder is an error even for a tool that needs no project. */
  private async named(host: Host, given: string): Promise<Project> {
    const path = expandHome(pathOfUri(given) ?? given, host.home);
    const base = isAbsolute(path) ? { root: path } : await this.usual(host);
    if (base instanceof UserError) throw new UserError(`"${given}" is not an absolute path.`, HOW_TO_NAME);
    const cwd = resolve(base.root, path);
    if (!isFolder(cwd)) throw new UserError(`${cwd} is not a folder.`, HOW_TO_NAME);
    const project = openProject({ ...host, cwd });
    if (isProjectFolder(project)) return project;
    throw new UserError(`${project.root} is not a project, so nothing was created there.`, HOW_TO_NAME);
  }

  /** The project of `--cwd`, else the client's roots, else the working directory. */
  private async usual(host: Host): Promise<Project | UserError> {
    const uris = this.options.isCwdChosen ? [] : await this.client.roots();
    const folders = uris.flatMap((uri) => pathOfUri(uri) ?? []).filter(isFolder);
    const rooted = folders.map((cwd) => openProject({ ...host, cwd })).filter(isProjectFolder);
    const candidates = [...new Map(rooted.map((project) => [project.root, project])).values()];
    if (candidates.length > 0) return chooseAmong(candidates, realPath(host.cwd));
    const project = isFolder(host.cwd) ? openProject(host) : undefined;
    if (project && isProjectFolder(project)) return project;
    return new UserError(`No project is known: the server runs in ${host.cwd}. Nothing was created.`, HOW_TO_NAME);
  }
}

/** Chooses among open folders the one that the server was started in, else the only one with a memory. */
function chooseAmong(projects: Project[], cwd: string): Project | UserError {
  const around = projects.filter(({ root }) => isInside(root, cwd)).sort((a, b) => b.root.length - a.root.length);
  const plausible = projects.length === 1 ? projects : projects.filter(({ store }) => existsSync(store));
  const chosen = around[0] ?? only(plausible);
  const roots = projects.map(({ root }) => root).join(', ');
  return chosen ?? new UserError(`Several projects are open: ${roots}.`, 'Pass one of them as projectRoot.');
}
