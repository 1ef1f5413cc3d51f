// Without `core.symlinks`, which is off by default on Windows, git checks a link out as a file that holds its target.
import { existsSync, lstatSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { git } from '../git/index.ts';
import type { Project } from '../project/index.ts';
import { ancestors, isInside, readText, relativePath, resolveInside, unlessFailed } from '../util/index.ts';

const MAX_TARGET_BYTES = 1024;
const MAX_HOPS = 8;
const linksByProject = new WeakMap<Project, Map<string, boolean>>();

function isLinkInGit(project: Project, path: string): boolean {
  const known = linksByProject.get(project) ?? new Map<string, boolean>();
  linksByProject.set(project, known);
  if (!known.has(path)) {
    const entry = git(project, ['ls-files', '--stage', '--', `:(literal)${relativePath(project.root, path)}`]);
    known.set(path, entry?.startsWith('120000 ') ?? false);
  }
  return known.get(path) ?? false;
}

/** Where a file leads, if it stands for a link. Git is asked only about a file that looks like one. */
function targetOf(project: Project, path: string): string | undefined {
  const stats = unlessFailed(() => lstatSync(path));
  if (!stats?.isFile() || stats.size > MAX_TARGET_BYTES) return undefined;
  const [, name, newline] = /^([^\0\r\n]+)(\r?\n)?$/.exec(readText(path) ?? '') ?? [];
  const target = name && resolve(dirname(path), name);
  // Git writes no newline, but an editor may have added one.
  return target && (!newline || existsSync(target)) && isLinkInGit(project, path) ? target : undefined;
}

/** The link that git checked out as text at a real path, or on the way to it. */
export function textLinkOn(project: Project, real: string): { link: string; target: string } | undefined {
  const link = project.repository && [...ancestors(real)].find((step) => existsSync(step));
  const target = link && isInside(project.root, link) && targetOf(project, link);
  return link && target ? { link, target } : undefined;
}

/** Like `resolveInside` the project, but it also follows links that git checked out as text, so every clone agrees. */
export function resolveInProject(project: Project, path: string, hops = 0): string | undefined {
  const real = resolveInside(project.root, path);
  const found = real && textLinkOn(project, real);
  if (!real || !found) return real;
  if (hops === MAX_HOPS) return undefined;
  return resolveInProject(project, join(found.target, relative(found.link, real)), hops + 1);
}
