import { join } from 'node:path';
import { type Host, readText, unlessFailed } from '../../util/index.ts';
import type { Auth } from '../agent.ts';
import { codexHome } from './home.ts';

const KEY_VARIABLES = ['CODEX_API_KEY', 'OPENAI_API_KEY', 'OPENAI_BASE_URL'];

/** A file that cannot be read may name a provider too. */
const mayNameProvider = (path: string): boolean =>
  unlessFailed(() => /provider|base_url/.test(readText(path) ?? '')) ?? true;

/** "Not logged in" is also what Codex says when it works through a key's variable or a custom provider. */
export function readLogin({ status, output }: { status: number | null; output: string }, host: Host): Auth {
  if (status === 0) return 'yes';
  const hasOtherWay =
    KEY_VARIABLES.some((name) => host.env[name]) ||
    [codexHome(host), '/etc/codex'].some((folder) => mayNameProvider(join(folder, 'config.toml')));
  return /^Not logged in/m.test(output) && !hasOtherWay ? 'no' : 'unknown';
}
