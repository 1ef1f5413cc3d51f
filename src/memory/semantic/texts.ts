import type { Entry } from '../catalog/catalog.ts';
import { ownPassages } from '../store/boilerplate.ts';
import type { MemoryDocument } from '../store/document.ts';

/** Few passages of a handoff are embedded, since handoffs are many and put what matters first. */
const MAX_PASSAGES = { handoff: 8, other: 48 };
const MAX_QUESTIONS = 8;
const MAX_NAMES = 4;

/** Transcripts are too long to embed, and a handoff's FULL.md repeats it. */
export const isEmbedded = ({ row, summary }: Entry): boolean =>
  summary.kind !== 'transcript' && !row.file.endsWith('/FULL.md');

/** A model reads `sendInvoice` better as two words. */
export const spaceNames = (text: string): string => text.replace(/([a-z])([A-Z])/g, '$1 $2');

/** The folder, file and symbol that a record cites often name the subject that its text takes for granted. */
const namesIn = (cited: string): string =>
  cited
    .replace(/\.\w+(?=#|$)/, '')
    .split('/')
    .slice(-2)
    .join(' ')
    .replace('#', ' ');

/** What is embedded of a file: each passage under its title, and each question that it answers. */
export function textsOf(document: MemoryDocument): { passage: number; text: string }[] {
  const { summary, titled, title, facts } = document;
  const { kind, files, questions = [] } = summary;
  const names = kind === 'record' ? files.slice(0, MAX_NAMES).map(namesIn).join(' ') : '';
  const passages = ownPassages(document).flatMap((own, passage) => {
    if (!own) return [];
    const lines = [titled && title, own.heading, own.text, ...(passage === 0 ? [...facts, names] : [])];
    return { passage, text: spaceNames(lines.filter(Boolean).join('\n')) };
  });
  return [
    ...passages.slice(0, MAX_PASSAGES[kind === 'handoff' ? kind : 'other']),
    ...questions.slice(0, MAX_QUESTIONS).map((question) => ({ passage: 0, text: spaceNames(question) })),
  ];
}
