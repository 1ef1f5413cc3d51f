import type { Worker } from 'node:worker_threads';
import { depthProblem, parseBlocks } from './parse.ts';
import type { ParsedMarkdown, Unparsed } from './parsed.ts';

type Result = ParsedMarkdown | Unparsed;

/** Parses pages on another core, in the order that they are asked for. */
export class ParserThread {
  private readonly waiting: ((result?: Result) => void)[] = [];
  private readonly worker: Worker;
  private hasEnded = false;

  constructor() {
    const { Worker } = process.getBuiltinModule('node:worker_threads');
    this.worker = new Worker(new URL('parser-worker.js', import.meta.url))
      .on('message', (result: Result) => this.waiting.shift()?.(result))
      // A thread that cannot start or runs out of memory also exits, and its pages are then parsed in this one.
      .on('error', () => {})
      .on('exit', () => {
        this.hasEnded = true;
        for (const resolve of this.waiting.splice(0)) resolve();
      });
  }

  async parse(text: string, bodyStart: number): Promise<Result> {
    const ask = (): Promise<Result | undefined> =>
      new Promise((resolve) => {
        if (this.hasEnded) return resolve(undefined);
        this.waiting.push(resolve);
        this.worker.postMessage([text, bodyStart]);
      });
    return depthProblem(text, bodyStart) ?? (await ask()) ?? parseBlocks(text, bodyStart);
  }

  close(): void {
    void this.worker.terminate();
  }
}
