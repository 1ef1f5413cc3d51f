import { existsSync, statSync } from 'node:fs';
import { isAbsolute, join, posix } from 'node:path';
import { AGENTS, type Folder } from '../../agents/index.ts';
import { editablePath, modeOf, shownPath, textLinkOn } from '../../edits/index.ts';
import { isProjectFolder, type Project, projectPath } from '../../project/index.ts';
import {
  asUserError,
  decodeWhole,
  listFolder,
  MEBIBYTE,
  normalizeNewlines,
  realPath,
  stateFolder,
  sum,
  UserError,
  unlessFailed,
} from '../../util/index.ts';
import { Draft } from '../editing/draft.ts';
import type { Files, Item, Reader } from './item.ts';
import { Visibility } from './visibility.ts';

/** Files that tools leave in a folder. They are never copied, and do not count as an edit of a copy. */
const TOOL_LEFTOVERS = /^(?:\.git|node_modules|__pycache__|\.venv|\.env(?:\.local)?|\.DS_Store|Thumbs\.db)$/i;
const MAX_FOLDER_BYTES = 20 * MEBIBYTE;
const MAX_TEXT_BYTES = MEBIBYTE;

/** A file or folder that agents load, under its real name. */
export interface LoadedPath<T> {
  path: string;
  format: T;
  readers: Reader[];
}

export const userRecordsFile = ({ host }: Project): string => join(stateFolder(host), 'synced.json');

export async function openAgentFiles(project: Project, global: boolean): Promise<AgentFiles> {
  if (!isProjectFolder(project)) {
    throw new UserError(`${project.root} is not a project.`, 'Run this in a project, or name one with --cwd.');
  }
  const inProject = await Promise.all(
    AGENTS.map(async (agent) => ({
      agent,
      layout: await agent.layout(),
      guards: (await agent.guards?.()) ?? {},
      isUser: false,
    })),
  );
  // Of the user's own set-up, only the MCP servers are synced.
  const asUser = ({ agent, layout: { mcp } }: Reader): Reader => ({ agent, layout: { mcp }, guards: {}, isUser: true });
  const inHome = global ? inProject.map(asUser) : [];
  const userFiles = inHome.map(({ layout }) => layout.mcp.user(project.host).path);
  const draft = new Draft(project, global ? [...userFiles, userRecordsFile(project)] : []);
  return new AgentFiles(project, draft, [...inProject, ...inHome]);
}

/** The agents' files in a project, as one scan or sync reads them. */
export class AgentFiles {
  readonly warnings = new Set<string>();
  private readonly unreadable: string[] = [];
  private readonly notes = new Map<string, { subject: string; note: string; agents: Set<string> }>();
  private readonly answers = new Map<string, unknown>();
  readonly visibility: Visibility;
  /** The hand-written rules, once they are found. They share the space in an instruction file. */
  readonly sourceRules: Item[] = [];

  constructor(
    readonly project: Project,
    readonly draft: Draft,
    readonly readers: Reader[],
  ) {
    this.visibility = new Visibility(project);
  }

  /** One name for a file and every link to it. Only a file of the user's is given by an absolute path. */
  realName(path: string): string {
    const { project } = this;
    return this.once(`name of ${path}`, () =>
      isAbsolute(path) ? shownPath(project, realPath(path)) : projectPath(project, editablePath(project, path)),
    );
  }

  /** Caches the answer to a question about the files on disk, which stay as they are until the plan is applied. */
  once<T>(question: string, answer: () => T): T {
    if (!this.answers.has(question)) this.answers.set(question, answer());
    return this.answers.get(question) as T;
  }

  exists(path: string): boolean {
    return this.once(`existence of ${path}`, () => existsSync(join(this.project.root, path)));
  }

  /** A problem with one file becomes a warning, and only that file is skipped. */
  attempt<T>(path: string, work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      const known = asUserError(error);
      if (!known) throw error;
      this.warnings.add(known.message.replaceAll(this.project.root, 'the project'));
      this.unreadable.push(isAbsolute(path) ? shownPath(this.project, path) : path);
      return undefined;
    }
  }

  /** Adds a note for an agent. One that holds for several agents is shown once. */
  noteFor({ agent }: Reader, subject: string, note: string): void {
    const known = this.notes.get(subject + note) ?? { subject, note, agents: new Set() };
    this.notes.set(subject + note, known);
    known.agents.add(agent.name);
  }

  allWarnings(): string[] {
    const notes = [...this.notes.values()].map(
      ({ subject, note, agents }) => `${subject} for ${[...agents].join(', ')}: ${note}`,
    );
    return [...this.warnings, ...notes];
  }

  /** True for what could not be read, and so must not count as deleted. */
  isUnreadable(path: string): boolean {
    return this.unreadable.some((broken) => `${path}/`.startsWith(`${broken}/`));
  }

  /** Each place that any reader loads, once, even where several agents' folders are links to one. */
  places<T extends { path: string; extension?: string }>(formatsOf: (reader: Reader) => T[]): LoadedPath<T>[] {
    const places = new Map<string, LoadedPath<T>>();
    for (const reader of this.readers) {
      for (const format of formatsOf(reader)) {
        const path = this.attempt(format.path, () => this.realName(format.path));
        if (path === undefined) continue;
        const key = `${path}\0${format.extension}`;
        const place = places.get(key) ?? { path, format, readers: [] };
        places.set(key, place);
        place.readers.push(reader);
      }
    }
    return [...places.values()];
  }

  /** The readers that load what is written to `path`, which is one of `places`. */
  readersOf(places: LoadedPath<unknown>[], path: string): Reader[] {
    const real = this.realName(path);
    return places.flatMap((place) => (place.path === real ? place.readers : []));
  }

  /** The file's text, with `\n` line endings. */
  text(path: string): string | undefined {
    const real = editablePath(this.project, path);
    if (existsSync(real) && statSync(real).size > MAX_TEXT_BYTES) {
      throw new UserError(`${path} is larger than 1 MiB, so it was left out.`, 'Split it.');
    }
    const bytes = this.draft.bytes(path);
    return bytes && normalizeNewlines(decodeWhole(path, bytes));
  }

  /** The result of `read` for each rule, command or subagent in these folders. An unreadable file is skipped. */
  readEach<T extends Folder>(
    places: LoadedPath<T>[],
    read: (path: string, name: string, place: LoadedPath<T>) => Item | undefined,
  ): Item[] {
    return places.flatMap((place) =>
      this.namedFiles(place).flatMap(({ path, name }) => this.attempt(path, () => read(path, name, place)) ?? []),
    );
  }

  private namedFiles({ path: folder, format }: LoadedPath<Folder>): { path: string; name: string }[] {
    const { extension } = format;
    const isWanted = (name: string): boolean => name.toLowerCase().endsWith(extension);
    const { files, links } = this.attempt(folder, () => this.walk(folder)) ?? { files: [], links: [] };
    const inLinked = (link: string): string[] => {
      const real = this.attempt(posix.join(folder, link), () => this.realName(posix.join(folder, link)));
      if (real === undefined) return [];
      // A link to any other kind of file could bring a private one into a copy.
      if (!statSync(join(this.project.root, real), { throwIfNoEntry: false })?.isDirectory())
        return /\.(?:mdc?|toml)$/i.test(real) ? [link] : [];
      const isAbove = `${folder}/`.startsWith(`${real}/`) || real === '.' || real === '';
      return isAbove ? [] : this.walk(real).files.map((name) => posix.join(link, name));
    };
    return [...files, ...links.flatMap(inLinked)].filter(isWanted).map((name) => ({
      path: posix.join(folder, name),
      name: name.slice(0, -extension.length),
    }));
  }

  /** A skill's files, without links and without what git ignores in it. A source's links to markdown count as files. */
  filesIn(path: string, isSource = false): Files {
    const folder = this.realName(path);
    const { files, links } = this.walk(folder);
    for (const link of isSource ? links : []) {
      const real = unlessFailed(() => this.realName(posix.join(folder, link))) ?? '';
      const isPage = /\.md$/i.test(real) && this.exists(real) && this.visibility.ignoredAmong([real]).length === 0;
      if (isPage) files.push(link);
      else this.warnings.add(`${posix.join(folder, link)} is a link, so copies of its folder lack it.`);
    }
    const kept = this.withoutIgnored(folder, files).map((name) => posix.join(folder, name));
    const onDisk = (file: string): string => join(this.project.root, this.realName(file));
    if (sum(kept.map((file) => statSync(onDisk(file)).size)) > MAX_FOLDER_BYTES) {
      throw new UserError(`${folder} is larger than 20 MiB, so it was left out.`, 'Have git ignore its large files.');
    }
    const found: Files = new Map();
    for (const file of kept) {
      const bytes = this.draft.bytes(file);
      if (bytes) found.set(posix.relative(folder, file), { bytes, mode: modeOf(onDisk(file)) });
    }
    return found;
  }

  /** The files of a folder that git would commit. If git ignores the whole folder, all its files are kept. */
  withoutIgnored(folder: string, names: string[]): string[] {
    const ignored = new Set(this.visibility.ignoredAmong(names.map((name) => posix.join(folder, name))));
    return ignored.size === names.length ? names : names.filter((name) => !ignored.has(posix.join(folder, name)));
  }

  private walk(folder: string): { files: string[]; links: string[] } {
    const [files, links, pending]: [string[], string[], string[]] = [[], [], ['']];
    for (const below of pending) {
      for (const entry of listFolder(join(this.project.root, folder, below))) {
        if (TOOL_LEFTOVERS.test(entry.name)) continue;
        const name = posix.join(below, entry.name);
        const path = join(this.project.root, folder, name);
        const isTextLink = entry.isFile() && this.once(`link at ${path}`, () => textLinkOn(this.project, path));
        if (entry.isSymbolicLink() || isTextLink) links.push(name);
        else if (entry.isDirectory()) pending.push(name);
        else if (entry.isFile()) files.push(name);
      }
    }
    return { files: files.sort(), links: links.sort() };
  }
}
