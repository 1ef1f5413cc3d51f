import { Command } from 'clipanion';
import { CHECKERS } from '../../../checkers/index.ts';
import { runInTerminal } from '../../handoff/index.ts';
import { EVENT_TYPES, type Overview, readOverview } from '../../upkeep/index.ts';
import { MixaiCommand } from '../command.ts';
import { askOne, askText } from '../prompts.ts';
import { selfCommand } from '../self.ts';
import { isInteractive } from '../terminal.ts';
import { renderDashboard } from '../views/dashboard.ts';

interface MenuEntry {
  label: string;
  /** The arguments to run mixai with; none when the user gave no text. */
  command(): string[] | Promise<string[] | undefined>;
  /** What it does may change the overview. */
  refreshes?: boolean;
  isOffered?(overview: Overview): boolean;
}

async function withText(question: string, command: string[]): Promise<string[] | undefined> {
  const text = await askText(question);
  return text ? [...command, '--', text] : undefined;
}

const MENU: Record<string, MenuEntry> = {
  setup: {
    label: 'Set this project up',
    command: () => ['setup'],
    refreshes: true,
    isOffered: ({ isSetUp }) => !isSetUp,
  },
  switch: { label: 'Switch to another agent', command: () => ['switch'], refreshes: true },
  search: { label: 'Search memory', command: () => withText('Search for', ['memory', 'search', '--limit', '5']) },
  review: {
    label: 'Review the inbox',
    command: () => ['memory', 'review'],
    refreshes: true,
    isOffered: ({ inbox }) => inbox > 0,
  },
  check: { label: 'Check for drift', command: () => ['check'] },
  log: {
    label: 'Log a decision, note, risk or todo',
    async command(): Promise<string[] | undefined> {
      const type = await askOne(
        'What is it?',
        EVENT_TYPES.map((value) => ({ value, label: value })),
      );
      return withText(`The ${type}`, ['log', '--type', type]);
    },
    refreshes: true,
  },
  timeline: { label: 'Timeline', command: () => ['timeline', '--limit', '10'] },
  doctor: { label: 'Doctor', command: () => ['doctor'] },
};

export class DashboardCommand extends MixaiCommand {
  static override paths = [['dashboard']];
  static override usage = Command.Usage({
    category: 'Set up',
    description: 'Show an overview and menu; also plain "mixai"',
  });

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
    for (let overview = first; ; ) {
      const entries = Object.entries(MENU).filter(([, { isOffered }]) => isOffered?.(overview) ?? true);
      const options = [...entries.map(([value, { label }]) => ({ value, label })), { value: 'quit', label: 'Quit' }];
      const entry = MENU[await askOne('What next?', options)];
      if (!entry) return;
      const args = await entry.command();
      // The command gets a process of its own, so that its error does not end the menu.
      if (args) await runInTerminal(host, program, [script, ...args], host.cwd);
      this.say('');
      if (args && entry.refreshes) overview = await this.show();
    }
  }
}
