import { setTimeout as sleep } from 'node:timers/promises';
import { Command, Option } from 'clipanion';
import { CHECKERS } from '../../../checkers/index.ts';
import { checkDrift, summarize } from '../../drift/index.ts';
import { checkHeartbeat, installWatch, isRebasing, renderHeartbeat, uninstallWatch } from '../../upkeep/index.ts';
import { asUserError, UserError } from '../../util/index.ts';
import { MixaiCommand } from '../command.ts';
import { selfCommand } from '../self.ts';
import { writeJson } from '../terminal.ts';

/** A timer overflows after about 24 days. */
const MAX_MINUTES = 20 * 24 * 60;

export class WatchCommand extends MixaiCommand {
  static override paths = [['watch']];
  static override usage = Command.Usage({
    description: 'Check for drift after each commit',
    details:
      "It adds a block to the post-commit hook, and what that did before still runs. A hook that is no shell script moves to .git/hooks.before-mixai/ until --uninstall. With Husky, or core.hooksPath in the repository, the team's file gets the block. A manager that rewrites the hook, such as lefthook, should run --once instead.",
    examples: [
      ['Install the post-commit check', '$0 watch'],
      ['Loop the heartbeat instead, every ten minutes', '$0 watch --interval 10'],
    ],
  });

  uninstall = Option.Boolean('--uninstall,--remove', false, { description: 'Take the check out of the hook' });
  global = Option.Boolean('--global', false, { description: 'Allow editing a hook that all your repositories share' });
  once = Option.Boolean('--once', false, { description: 'Do what the hook does, for a hook manager to call' });
  interval = Option.String('--interval', {
    tolerateBoolean: true,
    description: 'Loop the heartbeat, every MINUTES or watch.intervalMinutes',
  });
  minutes = Option.String({ name: 'MINUTES', required: false });

  async execute(): Promise<void> {
    if (
      [this.uninstall, this.once, this.interval].filter(Boolean).length > 1 ||
      (this.minutes && this.interval !== true)
    )
      throw new UserError(
        'Those arguments do not go together.',
        'Give one of --uninstall, --once and --interval [MINUTES].',
      );
    if (this.interval) return this.loop(typeof this.interval === 'string' ? this.interval : this.minutes);
    const project = this.project();
    if (this.once) {
      if (isRebasing(project)) return;
      const report = await checkDrift(project, CHECKERS);
      this.print(report, ({ issues }) => (issues.length > 0 ? `mixai: ${summarize(report)}. Run: mixai check` : ''));
    } else if (this.uninstall) {
      this.print(uninstallWatch(project), ({ path, changes }) =>
        changes.length > 0 ? `Took the check out of ${path}.` : `${path} has no check to take out.`,
      );
    } else {
      this.print(installWatch(project, { self: selfCommand(), global: this.global }), ({ path, changes }) =>
        changes.length > 0 ? `${path} now checks for drift after each commit.` : `${path} has the check already.`,
      );
    }
  }

  private async loop(given: string | undefined): Promise<void> {
    const minutes = Number(given ?? Math.min(MAX_MINUTES, this.project().settings.watch.intervalMinutes));
    if (!(minutes > 0 && minutes <= MAX_MINUTES))
      throw new UserError(`--interval cannot be "${given}".`, `Give minutes, above 0 and up to ${MAX_MINUTES}.`);
    const stop = new AbortController();
    for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stop.abort());
    // The loop stops when stdout closes, or it would run for ever with no reader.
    process.stdout.once('error', () => stop.abort());
    for (let isFirst = true; !stop.signal.aborted; isFirst = false) {
      try {
        const heartbeat = await checkHeartbeat(this.project());
        if (this.json) writeJson(process.stdout, heartbeat);
        else this.print(heartbeat, renderHeartbeat);
      } catch (error) {
        // A file may be in the middle of an edit.
        const known = isFirst ? undefined : asUserError(error);
        if (!known) throw error;
        this.say(`mixai: ${known.message}`);
      }
      await sleep(minutes * 60_000, undefined, { signal: stop.signal }).catch(() => {});
    }
  }
}
