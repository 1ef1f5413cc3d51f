import { type Mask, Masker } from '../handoff/index.ts';
import { listField, parseFrontMatter, stringifyFrontMatter, textField } from '../markdown/index.ts';
import type { Project } from '../project/index.ts';
import { unique } from '../util/index.ts';

/** Masks one file of a task. Front matter is masked value by value, since a mask in finished YAML could break it. */
export function maskEntryFile(masker: Masker, source: string): { content: string; masks: Mask[] } {
  const { data, body } = parseFrontMatter(source);
  const title = masker.mask(textField(data, 'title') ?? '');
  const files = listField(data, 'files').filter((file) => masker.mask(file).masks.length === 0);
  const { text, masks } = masker.mask(body);
  const content = stringifyFrontMatter({ ...data, files, title: title.text || undefined }, text);
  const lines = content.split('\n');
  const linesAbove = lines.length - text.split('\n').length;
  const titleLine = lines.findIndex((line) => line.startsWith('title:')) + 1;
  return {
    content,
    masks: [
      ...title.masks.map((mask) => ({ ...mask, line: titleLine })),
      ...masks.map((mask) => ({ ...mask, line: mask.line + linesAbove })),
    ],
  };
}

/** Masks what an agent adds to a task that is in git, and warns of what was masked. */
export function maskForTrackedTask(project: Project, source: string): string {
  const { content, masks } = maskEntryFile(new Masker(project, [source]), source);
  const kinds = unique(masks.flatMap(({ kind, original }) => (original ? kind : [])));
  if (kinds.length > 0) project.host.warn(`This task is meant for git, so mixai masked: ${kinds.join(', ')}.`);
  return content;
}

/** The masked title, for use in an id, which does not change when the task is shared. */
export function maskedTitle(project: Project, title: string, source: string): string {
  return new Masker(project, [source]).mask(title).text;
}
