import { join, posix } from 'node:path';
import {
  type Generator,
  generatorOf,
  markdownMarkers,
  moveAddedLinesOut,
  type Plan,
  planText,
  readMarkedBlock,
  textLinkOn,
  withMarkedBlock,
  withoutMarkedBlock,
} from '../../edits/index.ts';
import { gitIgnored } from '../../git/index.ts';
import { rawFrontMatter } from '../../markdown/index.ts';
import { type Project, projectPath } from '../../project/index.ts';
import type { Agent, Instructions } from '../agent.ts';
import { AGENTS } from '../registry.ts';
import { diskReader, loadedFiles, type ReadFile, realName, soughtFiles } from './loaded.ts';

/** Text that agents should load once each. */
export interface InstructionBlock {
  /** The name goes into the block's markers, so that several blocks can share a file. */
  name: string;
  text: string;
  /** A file of the project that says the same, for agents that can import it. */
  source?: string;
  /** Other texts that mixai may have put in this block. Any line that is in none of them is the user's. */
  earlier?(): string[];
}

/** What each file's block should hold; undefined where a file should have none. */
type Placement = Map<string, string | undefined>;

/** The file that most agents read. It holds the text whenever more than one file is involved. */
const SHARED = 'AGENTS.md';
const BLOCK_START = /^<!-- mixai:([\w-]+) -->/gm;

const importLine = (from: string, target: string): string => `@${posix.relative(posix.dirname(from), target)}`;

const imports = (inner: string | undefined, from: string, target: string): boolean =>
  inner?.split('\n').includes(importLine(from, target)) ?? false;

/** Each file that holds this block, by its real name, with the agent that is likeliest to own it. */
function filesWithBlock(project: Project, name: string): Map<string, { inner: string; owner: Instructions }> {
  const read = diskReader(project);
  const found = new Map<string, { inner: string; owner: Instructions }>();
  const all = AGENTS.flatMap(({ instructions }) => instructions ?? []);
  for (const owner of [...all.filter(({ expandsImports }) => expandsImports), ...all]) {
    for (const path of [...soughtFiles(owner, read), ...owner.files]) {
      const file = realName(project, path);
      const inner = file && readMarkedBlock(read(file) ?? '', markdownMarkers(name), file);
      if (file && inner !== undefined && !found.has(file)) found.set(file, { inner, owner });
    }
  }
  return found;
}

/** The file through which an agent is best reached. */
export function instructionFileFor(instructions: Instructions, read: ReadFile, withBlock: string[]): string {
  const sought = soughtFiles(instructions, read);
  const existing = sought.filter((path) => read(path) !== undefined);
  return [SHARED, ...withBlock, ...existing, ...sought].find((path) => sought.includes(path)) ?? SHARED;
}

/** The files as they would be without this block. An empty one is absent, since it looks no different once it has the block. */
function readerWithout(project: Project, name: string): ReadFile {
  const read = diskReader(project);
  return (path) => {
    const text = read(path);
    return (text && withoutMarkedBlock(text, markdownMarkers(name), path)) || undefined;
  };
}

/** Finds another of the owner's files for the import, if another agent may load the text twice from `file`. */
function otherFileForImport(project: Project, file: string, owner: Instructions, agents: Agent[]): string | undefined {
  const repeats = ({ instructions }: Agent): boolean => instructions?.repeatsImportsIn?.includes(file) ?? false;
  const other = AGENTS.some(repeats) ? owner.files.find((path) => path !== file) : undefined;
  const home = other && realName(project, other);
  if (!home || agents.some(repeats)) return home;
  // Nothing records for whom an earlier run wrote AGENTS.md, so it may have been for such an agent.
  const hasBlock = (path: string): boolean => (diskReader(project)(path) ?? '').search(BLOCK_START) >= 0;
  return hasBlock(SHARED) && !hasBlock(file) && gitIgnored(project, [home]).length === 0 ? home : undefined;
}

function placeBlock(project: Project, block: InstructionBlock, agents: Agent[]): Placement {
  const read = diskReader(project);
  const present = filesWithBlock(project, block.name);
  const readOwn = readerWithout(project, block.name);
  const owners = new Map([...present].map(([file, { owner }]) => [file, owner]));
  for (const { name, instructions } of agents) {
    const path = instructions && instructionFileFor(instructions, read, [...present.keys()]);
    const file = path && realName(project, path);
    if (file) owners.set(file, instructions);
    else if (path) project.host.warn(`${path} is a link that leaves the project, so ${name} gets no instructions.`);
  }
  const shared = realName(project, SHARED);
  if (!shared) return new Map([...owners.keys()].map((file) => [file, block.text]));

  const others = [...owners].filter(([file]) => file !== shared);
  const loadsShared = (owner: Instructions): boolean => loadedFiles(project, owner, readOwn).has(shared);
  const usesShared = owners.has(shared) || others.length !== 1 || others.some(([, owner]) => loadsShared(owner));
  if (!usesShared) return new Map(others.map(([file]) => [file, block.text]));

  const placed = new Map<string, string | undefined>([[shared, block.text]]);
  for (const [file, owner] of others) {
    placed.set(file, undefined);
    if (loadsShared(owner) && readOwn(file) !== undefined) continue;
    // Someone else's AGENTS.md may repeat this file, so it is imported only where it was loaded before, or is all ours.
    const importsShared = loadsShared(owner) || !readOwn(shared) || imports(present.get(file)?.inner, file, SHARED);
    const target = owner.expandsImports && (importsShared ? SHARED : block.source);
    const home = (target && otherFileForImport(project, file, owner, agents)) || file;
    placed.set(home, target ? importLine(home, target) : block.text);
  }
  return placed;
}

/** A file's text with `content` in the block, or with no block. Lines that the user put in the block go below it. */
export function withInstructionBlock(
  { host }: Project,
  file: string,
  saved: string,
  block: InstructionBlock,
  content: string | undefined,
): string {
  const markers = markdownMarkers(block.name);
  if (readMarkedBlock(saved, markers, file) === content?.trim()) return saved;
  const text = moveAddedLinesOut(saved, markers, file, () => [
    block.text,
    ...[SHARED, block.source ?? SHARED].map((target) => importLine(file, target)),
    ...(block.earlier?.() ?? []),
  ]);
  if (text !== saved)
    host.warn(`${file} has lines in the block mixai:${block.name} that are not mixai's. They are kept, outside it.`);
  if (!content) return withoutMarkedBlock(text, markers, file);
  const front = rawFrontMatter(text);
  // The block goes at the top, because Codex cuts the end off a long file. It must start a line.
  return withMarkedBlock(text, markers, file, content, front.endsWith('\n') ? front.length : 0);
}

function planBlock(project: Project, file: string, block: InstructionBlock, content: string | undefined): Plan {
  return planText(project, file, (text) => {
    if (!content && !text) return text;
    return withInstructionBlock(project, file, text ?? '', block, content) || undefined;
  });
}

const generatorOfFile = (project: Project, file: string): Generator | undefined =>
  generatorOf(project, join(project.root, file), diskReader(project)(file));

/** The source of a generated file, if it can hold a block. */
function editableSource(project: Project, generator: Generator | undefined): string | undefined {
  const source = generator?.source?.endsWith('.md') ? realName(project, generator.source) : undefined;
  return source && !generatorOfFile(project, source) ? source : undefined;
}

/** A generated file gets its block through its source. Where that is unknown, the user is told what to add. */
function throughSources(project: Project, block: InstructionBlock, placed: Placement): Placement {
  const editable: Placement = new Map();
  const read = diskReader(project);
  for (const [file, content] of placed) {
    const generator = generatorOfFile(project, file);
    if (!generator && !editable.has(file)) editable.set(file, content);
    if (!generator || !content) continue;
    const source = editableSource(project, generator);
    const { tool, command } = generator;
    const markers = markdownMarkers(block.name);
    if (source) editable.set(source, block.text);
    const isThere = [content, block.text].some(
      (text) => readMarkedBlock(read(file) ?? '', markers, file) === text.trim(),
    );
    if (isThere) continue;
    const nextStep = source
      ? `mixai's text goes in ${source}. To pass it on, run ${command ? `"${command}"` : 'that tool'}.`
      : `it was left alone. Add this to ${generator.source ?? 'its source'}:\n${withMarkedBlock('', markers, file, content)}`;
    project.host.warn(`${file} is generated by ${tool}, so ${nextStep}`);
  }
  return editable;
}

/** mixai edits such a link's target, but the agent on this machine reads only the target's name. */
function warnOfTextLinks(project: Project, agents: Agent[]): void {
  for (const path of new Set(agents.flatMap(({ instructions }) => instructions?.files ?? []))) {
    const found = textLinkOn(project, join(project.root, path));
    if (!found) continue;
    const [link, target] = [found.link, found.target].map((one) => projectPath(project, one));
    project.host.warn(
      `${link} is a link that git checked out as text, so in this clone it does not lead agents to ${target}. Run "git config core.symlinks true" (on Windows, in Developer Mode), delete ${link} and check it out again.`,
    );
  }
}

/** Gets a text to each of these agents once, and brings its copies up to date. With no agent, it goes to AGENTS.md. */
export function planInstructions(project: Project, block: InstructionBlock, agents: Agent[]): Plan {
  warnOfTextLinks(project, agents);
  const placed = throughSources(project, block, placeBlock(project, block, agents));
  return [...placed].flatMap(([file, content]) => planBlock(project, file, block, content));
}

/** Another block in AGENTS.md that reaches an agent only through this block's import, and so must take it over. */
function blockNeedingImport(project: Project, name: string, file: string, owner: Instructions): string | undefined {
  const read = readerWithout(project, name);
  if (loadedFiles(project, owner, read).has(realName(project, SHARED) ?? SHARED)) return undefined;
  const others = [...(read(SHARED) ?? '').matchAll(BLOCK_START)].map(([, other = '']) => other);
  return others.find((other) => !read(file)?.includes(markdownMarkers(other).start));
}

/** Takes a block out of the instruction files that none of `keptFor` loads, and deletes a file that held nothing else. */
export function planInstructionRemoval(project: Project, block: InstructionBlock, keptFor: Agent[] = []): Plan {
  const { name } = block;
  const kept = keptFor.flatMap(({ instructions }) =>
    instructions ? [...loadedFiles(project, instructions, diskReader(project))] : [],
  );
  const present = filesWithBlock(project, name);
  const sourcesOf = (files: string[]): string[] =>
    files.flatMap((file) => editableSource(project, generatorOfFile(project, file)) ?? []);
  kept.push(...sourcesOf(keptFor.flatMap(({ instructions }) => instructions?.files ?? [])));
  const sources = sourcesOf(AGENTS.flatMap(({ instructions }) => instructions?.files ?? []));
  return [...new Set([...present.keys(), ...sources])].flatMap((file) => {
    if (kept.includes(file)) return [];
    const { inner, owner } = present.get(file) ?? {};
    const canPassOn = owner && imports(inner, file, SHARED) && !generatorOfFile(project, file);
    const successor = canPassOn && blockNeedingImport(project, name, file, owner);
    if (!successor) return planBlock(project, file, block, undefined);
    const [from, to] = [markdownMarkers(name), markdownMarkers(successor)];
    return planText(project, file, (text) => text?.replace(from.start, to.start).replace(from.end, to.end));
  });
}

/** The agents that load a file with this block. */
export function agentsReceiving(project: Project, name: string): Agent[] {
  const files = [...filesWithBlock(project, name).keys()];
  return AGENTS.filter(({ instructions }) => {
    const loaded = instructions && loadedFiles(project, instructions, diskReader(project));
    return files.some((file) => loaded?.has(file));
  });
}
