import { Command } from 'clipanion';
import { MixaiCommand } from '../command.ts';
import { type DemoStep, runDemo } from '../demo.ts';
import { paint } from '../terminal.ts';

function renderStep({ title, command, output, passed }: DemoStep, number: number): string {
  const verdict = passed ? '' : `\n\n${paint('red', 'This step did not go as it should.')}`;
  return `${paint('bold', `${number}. ${title}`)}\n\n   ${paint('cyan', `$ ${command}`)}\n${output.replace(/^(?=.)/gm, '   ')}${verdict}\n\n`;
}

export class DemoCommand extends MixaiCommand {
  static override paths = [['demo']];
  static override usage = Command.Usage({
    description: 'See mixai work in a temporary repository',
    details: 'It needs git, and no agent or network. It reads and leaves nothing of yours.',
  });

  async execute(): Promise<number> {
    const steps: DemoStep[] = [];
    for (const step of runDemo(this.host(), process.argv[1] ?? '')) {
      steps.push(step);
      if (!this.json) this.print(step, () => renderStep(step, steps.length));
    }
    const passed = steps.every((step) => step.passed);
    this.print({ passed, steps }, () =>
      passed ? 'Now try it in a project of yours: mixai sessions, mixai switch, mixai check.' : '',
    );
    return passed ? 0 : 1;
  }
}
