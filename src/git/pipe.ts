import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import type { Socket } from 'node:net';
import type { Place } from '../util/index.ts';
import { startGit } from './run.ts';

/** A server keeps running after a request, so an idle git process is closed after this long. */
const IDLE_MS = 2000;
const TAIL_BYTES = 64;

/**
 * One git process that answers many batches of lines, since each start costs more than most answers. The command must
 * repeat a line that names no object, as `cat-file --batch` and `diff-tree --stdin` do: that shows where an answer ends.
 */
export class GitPipe {
  private child?: ChildProcessWithoutNullStreams;
  private lastAnswer: Promise<unknown> = Promise.resolve();
  private idleTimer?: NodeJS.Timeout;

  constructor(
    private readonly place: Place,
    private readonly args: string[],
  ) {}

  /** Git's output for these lines. If git fails, it is what came before that, and the next batch starts git again. */
  ask(lines: string[]): Promise<Buffer> {
    const answer = this.lastAnswer.then(() => this.exchange(lines));
    this.lastAnswer = answer;
    return answer;
  }

  /** Starts git ahead of the first batch. */
  open(): void {
    void this.ask([]);
  }

  /** Lets git end once it has answered. */
  close(): void {
    this.child?.stdin.end();
    this.child = undefined;
  }

  private exchange(lines: string[]): Promise<Buffer> | Buffer {
    clearTimeout(this.idleTimer);
    this.child ??= this.start();
    const { child } = this;
    if (!child) return Buffer.alloc(0);
    // The end marker is random, so that no file's content can contain it.
    const end = `end-${randomUUID()}`;
    const chunks: Buffer[] = [];
    let tail = '';
    return new Promise((resolve) => {
      const finish = (): void => {
        child.off('close', finish).stdout.off('data', take);
        keepNodeRunning(child, false);
        this.idleTimer = setTimeout(() => this.close(), IDLE_MS).unref();
        resolve(Buffer.concat(chunks));
      };
      const take = (chunk: Buffer): void => {
        chunks.push(chunk);
        tail = tail.slice(-TAIL_BYTES) + chunk.subarray(-TAIL_BYTES).toString('latin1');
        if (tail.endsWith('\n') && tail.includes(end)) finish();
      };
      keepNodeRunning(child, true);
      child.on('close', finish).stdout.on('data', take);
      child.stdin.write(`${[...lines, end].map((line) => line.replaceAll('\n', ' ')).join('\n')}\n`);
    });
  }

  private start(): ChildProcessWithoutNullStreams | undefined {
    const child = startGit(this.place, this.args);
    child?.stderr.resume();
    // A process that cannot be started also emits `close`.
    return child
      ?.on('error', () => {})
      .on('close', () => {
        if (this.child === child) this.child = undefined;
      });
  }
}

function keepNodeRunning(child: ChildProcessWithoutNullStreams, isNeeded: boolean): void {
  for (const handle of [child, ...([child.stdin, child.stdout, child.stderr] as Socket[])])
    handle[isNeeded ? 'ref' : 'unref']();
}
