import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { Command, Option } from 'clipanion';
import { compactWhenDue, RECORD_TYPES, renderSaved, saveRecord } from '../../../memory/index.ts';
import { hasMemory } from '../../../project/index.ts';
import { pick, UserError } from '../../../util/index.ts';
import { MixaiCommand } from '../../command.ts';
import { wholeNumber } from '../../options.ts';
import { typedOrPiped } from '../../stdin.ts';

/** A shell turns an unquoted glob into a list of files, of which all but the first would end up in the text. */
function refuseExpandedGlob(cwd: string, globs: string[], words: string[]): void {
  const exists = (path: string): boolean => existsSync(resolve(cwd, path));
  const isSpilled = (word: string): boolean =>
    /[/.]\w/.test(word) && globs.some((glob) => dirname(glob) === dirname(word) && exists(glob) && exists(word));
  if (words.length > 1 && words.some(isSpilled))
    throw new UserError(
      'The shell seems to have expanded a glob into file names.',
      "Put it in quotes: --applies 'src/**'.",
    );
}

export class MemoryAddCommand extends MixaiCommand {
  static override paths = [['memory', 'add']];
  static override usage = Command.Usage({
    description: 'Save a decision, a rule or a note for every agent',
    details: `It writes one markdown file in .mixai/, which your team gets once you commit it. Give the reason too. Without TEXT, or with -, it reads stdin. Put -- before a text that starts with a dash.\n\nTypes: ${RECORD_TYPES.join(', ')}.`,
    examples: [
      ['Save a decision', '$0 remember "Keep codes in a plain object: there are only five" --type decision'],
      ['Replace one, by the end of its id', '$0 remember "Move codes to Postgres" --type decision --supersedes k3x9'],
      [
        'Save a rule that "check" enforces',
        `$0 remember "Fetch user URLs only through safeFetch" --applies 'src/**' --except src/net.ts --forbid 'fetch('`,
      ],
      ['From a file', '$0 remember --type how-it-works < notes.md'],
    ],
  });

  type = Option.String('--type', { description: 'What it is; by default a note, or the type that it supersedes' });
  title = Option.String('--title', { description: 'By default, the first line of the text' });
  files = Option.Array('--file', { description: 'A file that it is about, as PATH or PATH#SYMBOL; repeatable' });
  questions = Option.Array('--question', { description: 'A question that it answers, for search; repeatable' });
  facts = Option.Array('--fact', { description: 'A short fact to keep with it; repeatable' });
  tags = Option.Array('--tag', { description: 'A tag; repeatable. "pinned" keeps it from expiring' });
  importance = Option.String('--importance', { description: 'From 1 to 10; by default the type decides' });
  supersedes = Option.Array('--supersedes', { description: 'The id of a record that this replaces; repeatable' });
  applies = Option.Array('--applies', { description: 'A glob of the files that it is a rule for; repeatable' });
  except = Option.Array('--except', { description: 'A glob of the files that the rule exempts; repeatable' });
  forbid = Option.Array('--forbid', { description: 'Code that breaks the rule, or "import NAME"; repeatable' });
  agent = Option.String('--agent', { description: 'The agent or person that it comes from' });
  local = Option.Boolean('--local', false, { description: 'Keep it on this machine, out of git' });
  personal = Option.Boolean('--personal', false, {
    description: 'Keep it for yourself in every project, outside any repository; by default a preference',
  });
  words = Option.Rest({ name: 'TEXT' });

  async execute(): Promise<void> {
    const project = this.project();
    const importance = wholeNumber('--importance', this.importance);
    refuseExpandedGlob(project.host.cwd, [...(this.applies ?? []), ...(this.except ?? [])], this.words);
    const text = await typedOrPiped(this.words);
    const details = pick(this, 'type', 'title', 'files', 'facts', 'questions', 'tags', 'supersedes');
    const rule = pick(this, 'applies', 'except', 'forbid');
    const record = { text, ...details, ...rule, importance, by: this.agent };
    const place = this.personal ? 'personal' : this.local ? 'local' : 'shared';
    const isStray = !this.personal && !project.repository && !hasMemory(project);
    this.print(await saveRecord(project, { ...record, place }), renderSaved);
    if (isStray)
      project.host.warn(
        `${project.root} is in no git repository, so this began a memory for that folder alone. For every project, add --personal.`,
      );
    if (!this.personal) await compactWhenDue(project);
  }
}
