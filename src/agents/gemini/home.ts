import { join } from 'node:path';
import type { Host } from '../../util/index.ts';

export function geminiHome(host: Host): string {
  return join(host.env.GEMINI_CLI_HOME || host.home, '.gemini');
}
