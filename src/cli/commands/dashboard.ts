import { Command } from 'clipanion';
import { CHECKERS } from '../../../checkers/index.ts';
import { runInTerminal } from '../../handoff/index.ts';
import { search } from '../../history/index.ts';
import type { Project } from '../../project/index.ts';
import { EVENT_TYPES, type Overview, readOverview } from '../../upkeep/index.ts';
import { asUserError, clip, oneLine } from '../../util/index.ts';
import { MixaiCommand } from '../command.ts';
import { askOne, askText } from '../prompts.ts';
import { selfCommand } from '../self.ts';
import { isInteractive } from '../terminal.ts';
import { renderDashboard } from '../views/dashboard.ts';
import { renderSearchInColour } from '../views/search.ts';

const HITS = 5;
/** What a prompt draws to the left of a choice. */
const CHOICE_MARGIN = 8;

/** What a menu entry can do. */
interface MenuContext {
  project: Project;
  /** Runs mixai in a process of its own, so that its error does not end the menu. */
  mixai(...args: string[]): Promise<unknown>;
  say(text: string): void;
}

interface MenuEntry {
  label: string;
  run(context: MenuContext): Promise<unknown>;
  /** True when the entry's action may change the overview. */
  refreshes?: boolean;
  isOffered?(overview: Overview): boolean;
}

async function searchAndOpen({ project, mixai, say }: MenuContext): Promise<void> {
  const query = await askText('Search for');
  if (!query) return;
  const result = await search(project, { query, limit: HITS });
  say(renderSearchInColour(result));
  const width = (process.stderr.columns || 80) - CHOICE_MARGIN;
  const hits = result.hits.map(({ id, type, title }) => ({
    value: id,
    label: clip(`${type}: ${oneLine(title)}`, width),
  }));
  for (let next = 0; hits.length > 0; ) {
    const id = await askOne('Open a hit', [...hits, { value: '', label: 'Back' }], hits[next]?.value ?? '');
    if (!id) return;
    await mixai('memory', 'show', '--', id);
    next = hits.findIndex(({ value }) => value === id) + 1;
  }
}

async function log({ mixai }: MenuContext): Promise<void> {
  const type = await askOne(
    'What is it?',
    EVENT_TYPES.map((value) => ({ value, label: value })),
  );
  const text = await askText(`The ${type}`);
  if (text) await mixai('log', '--type', type, '--', text);
}

const MENU: Record<string, MenuEntry> = {
  setup: {
    label: 'Set this project up',
    run: ({ mixai }) => mixai('setup'),
    refreshes: true,
    isOffered: ({ isSetUp }) => !isSetUp,
  },
  switch: { label: 'Switch to another agent', run: ({ mixai }) => mixai('switch'), refreshes: true },
  search: { label: 'Search memory', run: searchAndOpen },
  review: {
    label: 'Review the inbox',
    run: ({ mixai }) => mixai('memory', 'review'),
    refreshes: true,
    isOffered: ({ inbox }) => inbox > 0,
  },
  check: { label: 'Check for drift', run: ({ mixai }) => mixai('check') },
  log: { label: 'Log a decision, note, risk or todo', run: log, refreshes: true },
  timeline: { label: 'Timeline', run: ({ mixai }) => mixai('timeline', '--limit', '10') },
  doctor: { label: 'Doctor', run: ({ mixai }) => mixai('doctor') },
  view: { label: 'See it all in the browser', run: ({ mixai }) => mixai('view') },
};

export class DashboardCommand extends MixaiCommand {
  static override paths = [['dashboard']];
  static override usage = Command.Usage({ description: 'Show an overview and menu; also plain "mixai"' });

  async execute(): Promise<void> {
    const overview = await this.show();
    if (!this.json && isInteractive()) await this.offerMenu(overview);
  }

  private async show(): Promise<Overview> {
    const project = this.project();
    const overview = await readOverview(project, CHECKERS);
    this.print(overview, () => renderDashboard(overview, project.host.now(), process.stdout.columns || 80));
    return overview;
  }

  private async offerMenu(first: Overview): Promise<void> {
    const host = this.host();
    const [program, script] = selfCommand();
    const mixai = (...args: string[]): Promise<number> => runInTerminal(host, program, [script, ...args], host.cwd);
    for (let overview = first; ; ) {
      const entries = Object.entries(MENU).filter(([, { isOffered }]) => isOffered?.(overview) ?? true);
      const options = [...entries.map(([value, { label }]) => ({ value, label })), { value: 'quit', label: 'Quit' }];
      const entry = MENU[await askOne('What next?', options)];
      if (!entry) return;
      await entry.run({ project: this.project(), mixai, say: (text) => this.say(text) }).catch((error: unknown) => {
        const known = asUserError(error);
        if (!known) throw error;
        this.say(`mixai: ${known.problem}\n${known.nextStep}`);
      });
      this.say('');
      if (entry.refreshes) overview = await this.show();
    }
  }
}
