// The program of `ParserThread`.
import { parentPort } from 'node:worker_threads';
import { readBlocks } from './blocks.ts';

parentPort?.on('message', ([text, bodyStart]: [string, number]) =>
  parentPort?.postMessage(readBlocks(text, bodyStart)),
);
