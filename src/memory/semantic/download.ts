import { EnvHttpProxyAgent, fetch } from 'undici';
import { errorMessage, type Host, UserError } from '../../util/index.ts';

const SILENCE_MS = 60_000;
const NEXT_STEP =
  'Try again, or set HTTPS_PROXY, NODE_EXTRA_CA_CERTS or HF_ENDPOINT. With no network, add --model FOLDER.';

/** Reads at most `size` bytes and a little more. Node's own `fetch` would ignore the proxy variables. */
export async function download(host: Host, url: string, size: number, job: string): Promise<Buffer> {
  const dispatcher = new EnvHttpProxyAgent({ headersTimeout: SILENCE_MS, bodyTimeout: SILENCE_MS });
  const chunks: Uint8Array[] = [];
  let received = 0;
  try {
    host.progress?.(job, 0);
    const { ok, status, body } = await fetch(url, { dispatcher });
    if (!ok) throw new Error(`the server answered ${status}`);
    for await (const chunk of body ?? []) {
      chunks.push(chunk);
      received += chunk.length;
      if (received > size) break;
      host.progress?.(job, received / size);
    }
    return Buffer.concat(chunks);
  } catch (error) {
    const shown = url.replace(/\/\/[^/]*@/, '//');
    const cause = errorMessage((error as Error).cause ?? error).replaceAll(url, shown);
    throw new UserError(`Could not download ${shown}: ${cause}.`, NEXT_STEP);
  } finally {
    host.progress?.(job, 1);
    await dispatcher.destroy();
  }
}
