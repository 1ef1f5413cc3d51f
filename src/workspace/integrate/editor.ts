import * as z from 'zod';
import type { Plan } from '../../edits/index.ts';
import type { Project } from '../../project/index.ts';
import { asUserError, unlessRefused } from '../../util/index.ts';
import { Draft } from '../editing/draft.ts';

const NOTE = 'integrate';
const factsSchema = z.record(z.string(), z.boolean());

/** A draft in which a file that cannot be edited is skipped, and the other files are still edited. */
export class Editor {
  readonly draft: Draft;
  /** Files that were left alone, and why. */
  readonly problems: string[] = [];
  readonly warnings: string[] = [];
  private readonly originals = new Map<string, Buffer | undefined>();
  private readonly refused = new Set<string>();

  constructor(
    readonly project: Project,
    globalFiles: string[] = [],
  ) {
    this.draft = new Draft(project, globalFiles);
  }

  /** If `change` fails, the file loses all edits made through here and takes no more. */
  edit(path: string, change: (draft: Draft) => void): void {
    if (this.refused.has(path)) return;
    const isDone = this.attempt(() => {
      if (!this.originals.has(path)) this.originals.set(path, this.draft.bytes(path));
      change(this.draft);
    });
    if (isDone) return;
    this.refused.add(path);
    if (this.originals.has(path)) this.draft.setBytes(path, this.originals.get(path));
  }

  attempt(work: () => void): boolean {
    try {
      work();
      return true;
    } catch (error) {
      const known = asUserError(error);
      if (!known) throw error;
      if (!this.problems.includes(known.message)) this.problems.push(known.message);
      return false;
    }
  }

  /** Reads from the draft. The result is undefined when the file cannot be read, and editing it will say why. */
  peek<T>(read: (draft: Draft) => T): T | undefined {
    return unlessRefused(() => read(this.draft));
  }

  /** The file's text, or nothing if it is missing or cannot be read. */
  peekText(path: string): string {
    return this.peek((draft) => draft.text(path)) ?? '';
  }

  /** Keeps a fact about a file as it was found, which its removal will need. */
  remember(subject: string, fact: boolean): void {
    this.draft.setNote(NOTE, { ...this.draft.note(NOTE, factsSchema), [subject]: fact });
  }

  /** Returns a remembered fact, and forgets it. It is undefined when it is not known, as in another clone. */
  recall(subject: string): boolean | undefined {
    const { [subject]: fact, ...rest } = this.draft.note(NOTE, factsSchema) ?? {};
    if (fact !== undefined) this.draft.setNote(NOTE, rest);
    return fact;
  }

  /** The edits, or none when only mixai's own notes would change. */
  plan(): Plan {
    const plan = this.draft.plan();
    return plan.some(({ hidden }) => !hidden) ? plan : [];
  }
}
