import { spawnSync } from 'node:child_process';
import { writeSync } from 'node:fs';
import { findExecutable, type Host, stripControls, unlessFailed } from '../util/index.ts';

const CSI = '\x1b[';
/** Kitty's keyboard protocol keeps a stack for each of the two screens. */
const POP_KEYBOARD = `${CSI}<99u`;
/** Synchronised output, cursor keys, the mouse, focus and theme reports, and bracketed paste. */
const MODES = [2026, 1, 1000, 1002, 1003, 1006, 1004, 2031, 2004];
// 1047 leaves the alternate screen, and unlike 1049 moves no cursor if the agent has already left it. The cursor then
// goes to the last line, where nothing is written over.
const RESET = [
  ...MODES.map((mode) => `${CSI}?${mode}l`),
  ...[POP_KEYBOARD, `${CSI}?1047l`, POP_KEYBOARD, `${CSI}>4m`, '\x1b>'],
  ...[`${CSI}0m`, `${CSI}0 q`, `${CSI}?7h`, `${CSI}?25h`, `${CSI}r`, `${CSI}999B`, '\r\n'],
].join('');

/** What was typed for the agent, and the terminal's answers to it, are still arriving for this long. */
const STALE_INPUT_MS = 300;
const TICK_MS = 200;
const CTRL_C = '\x03';

/** This ignores errors, since the terminal may have been closed. */
const send = (descriptor: number, text: string): unknown => unlessFailed(() => writeSync(descriptor, text));

/** Resets the terminal modes that a killed agent may have left on. */
export function resetScreen(descriptor: number): void {
  send(descriptor, RESET);
}

export type WaitResult = 'elapsed' | 'key' | 'interrupt';

/** The terminal that the relay lends to one agent after another. */
export class Terminal {
  private readonly modes?: string;

  constructor(private readonly host: Host) {
    this.modes = this.stty('-g')?.trim();
  }

  private stty(argument: string): string | undefined {
    if (this.host.platform === 'win32') return undefined;
    const program = findExecutable(this.host, 'stty') ?? '/bin/stty';
    return spawnSync(program, [argument], { stdio: ['inherit', 'pipe', 'ignore'], encoding: 'utf8' }).stdout;
  }

  /** Takes the terminal back from an agent that had no chance to tidy up. */
  restore(): void {
    if (this.modes) this.stty(this.modes);
    resetScreen(process.stderr.fd);
  }

  /** Tells the user something without drawing over the agent: by the window's title, a notification and the bell. */
  notify(message: string): void {
    const text = stripControls(message);
    send(process.stderr.fd, `\x1b]2;${text}\x07\x1b]9;${text}\x07\x07`);
    const tmux = this.host.env.TMUX && findExecutable(this.host, 'tmux');
    if (tmux) spawnSync(tmux, ['display-message', '-d', '10000', text], { stdio: 'ignore', env: this.host.env });
  }

  /**
   * Shows `line` until a time, or a key that `takes`. It goes by the clock, because a timer stands still while the
   * machine sleeps.
   */
  wait(until: number, line: (seconds: number) => string, takes: (key: string) => boolean): Promise<WaitResult> {
    const { stdin, stderr } = process;
    const listensFrom = performance.now() + STALE_INPUT_MS;
    let shown = '';
    return new Promise((resolve) => {
      const finish = (result: WaitResult): void => {
        clearInterval(timer);
        stdin.off('data', onKey).off('end', onEnd).off('error', onEnd);
        if (stdin.readable) stdin.setRawMode(false).pause();
        send(stderr.fd, `\r${CSI}K${shown}\n`);
        resolve(result);
      };
      const onEnd = (): void => finish('interrupt');
      const onKey = (bytes: Buffer): void => {
        const key = bytes.toString();
        const isReport = key.length > 1 && key.startsWith('\x1b');
        if (key.includes(CTRL_C)) finish('interrupt');
        else if (!isReport && performance.now() > listensFrom && takes(key)) finish('key');
      };
      const tick = (): void => {
        const left = until - this.host.now().getTime();
        const text = line(Math.max(0, Math.ceil(left / 1000)));
        // A line that wraps could not be written over.
        if (text !== shown) send(stderr.fd, `\r${CSI}K${text.slice(0, (stderr.columns || 80) - 1)}`);
        shown = text;
        if (left <= 0) finish('elapsed');
      };
      const timer = setInterval(tick, TICK_MS);
      stdin.on('error', onEnd).on('end', onEnd).on('data', onKey).setRawMode(true).resume();
      tick();
    });
  }
}
