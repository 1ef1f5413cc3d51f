import type { Project } from '../project/index.ts';
import { scrub } from '../secrets/index.ts';
import { clip, stripControls } from '../util/index.ts';
import { branchTask } from './read.ts';

const TITLE_CHARS = 120;

export interface OpenTask {
  session_id: string;
  title: string;
}

export function openTask(project: Project): OpenTask | undefined {
  const task = branchTask(project);
  return task && { session_id: task.id, title: scrub(project, stripControls(task.title)) };
}

/** The line that a brief ends with. */
export function openTaskLine(project: Project, task = openTask(project)): string | undefined {
  return (
    task &&
    `This branch has an open task, which \`mixai continue\` or continue_task gives: ${clip(task.title, TITLE_CHARS)}`
  );
}
