import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { onTestFinished } from 'vitest';
import { systemProgram } from '../support/workspace.mjs';

/** Runs a command in a real terminal, through a tmux server of its own. */
export function openTerminal(workspace, command, { columns = 80, rows = 40, name = 'tmux' } = {}) {
  const tmux = (...args) =>
    workspace.run(systemProgram('tmux'), ['-S', join(workspace.base, name), '-f', '/dev/null', ...args]).stdout;
  const reportExit = ['/bin/sh', '-c', 'trap : INT; "$@"; echo "[exit $?]"; read -r _', 'sh'];
  tmux('new-session', '-d', '-x', String(columns), '-y', String(rows), ...reportExit, ...command);
  const processGroup = Number(tmux('display-message', '-p', '#{pane_pid}'));
  const close = () => {
    // Killed outright, so that nothing is still writing while its folder is removed.
    if (processGroup > 0 && tmux('list-sessions')) process.kill(-processGroup, 'SIGKILL');
    tmux('kill-server');
  };
  onTestFinished(close);
  const screen = () => tmux('capture-pane', '-p', '-S', '-');
  return {
    screen,
    tmux,
    close,
    /** Keys by tmux's names, such as `Enter`, `Down` and `C-c`; anything else is typed. */
    press: (...keys) => tmux('send-keys', ...keys),
    async waitFor(text, timeoutMs = 60_000) {
      for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await sleep(100)) {
        const shown = screen();
        if (shown.includes(text)) return shown;
      }
      throw new Error(`The terminal never showed "${text}":\n${screen()}`);
    },
  };
}
