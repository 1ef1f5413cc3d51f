import { Command, Option } from 'clipanion';
import { embeddingSettings, hubAddress, ollamaAddress } from '../../memory/index.ts';
import { MixaiCommand } from '../command.ts';
import { oneOf } from '../options.ts';

const PURPOSE = 'An Ollama server, for search by meaning. It is sent queries and the text of memory.';

export class TelemetryCommand extends MixaiCommand {
  static override paths = [['telemetry']];
  static override usage = Command.Usage({ description: "List mixai's connections; it collects nothing" });

  /** Both values give the same answer. */
  view = Option.String({ name: 'status|inspect', required: false });

  async execute(): Promise<void> {
    oneOf('The argument', this.view, ['status', 'inspect']);
    const project = this.project();
    const settings = embeddingSettings(project);
    const enabled = settings?.provider === 'ollama';
    const address = ollamaAddress(settings ?? {}, project.host.env);
    const connections = [{ address, purpose: PURPOSE, enabled }];
    this.print({ collected: false, connections }, () =>
      [
        'mixai collects nothing: no usage data, no crash reports, no update checks.',
        '',
        `The one connection that it can make unasked is to ${address} (${enabled ? 'on' : 'off'}):`,
        `  ${PURPOSE}`,
        enabled && '  To turn it off: mixai config set memory.embeddings.provider off',
        '',
        `"mixai setup --semantic" downloads a model from ${hubAddress(project.host)}, and sends nothing of yours.`,
        '',
        'An agent that you start through mixai talks to its own vendor, as it always does.',
      ]
        .filter((line) => line !== false)
        .join('\n'),
    );
  }
}
