import { pathToFileURL } from 'node:url';
import { Command, Option } from 'clipanion';
import { CHECKERS } from '../../../checkers/index.ts';
import { openLink } from '../../handoff/index.ts';
import { joinLines } from '../../util/index.ts';
import { writeView } from '../../view/index.ts';
import { MixaiCommand } from '../command.ts';

export class ViewCommand extends MixaiCommand {
  static override paths = [['view']];
  static override usage = Command.Usage({
    description: 'See what the project knows, in the browser',
    details: 'It writes one HTML file, which needs no server and makes no request.',
    examples: [
      ['Knowledge, work, health and spend', '$0 view'],
      ['A page to publish', '$0 view --shared --out site/index.html --no-open'],
    ],
  });

  out = Option.String('--out', { description: 'The file to write; by default, one in private state' });
  shared = Option.Boolean('--shared', false, { description: 'Show only what is committed' });
  open = Option.Boolean('--open', true, { description: '--no-open: Only write the file' });

  async execute(): Promise<void> {
    const project = this.project();
    const view = await writeView(project, CHECKERS, { out: this.out, shared: this.shared });
    this.print(view, ({ path, shared, leftOut }) =>
      joinLines([
        `Wrote ${path}`,
        shared ? 'It holds only what is committed.' : 'It holds private text. For a page to publish, add --shared.',
        ...leftOut.map((line) => `Left out: ${line}`),
      ]),
    );
    const { href } = pathToFileURL(view.path);
    if (this.open && !(await openLink(project.host, href))) this.say(`If no browser opened, go to ${href}`);
  }
}
