import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { connect } from 'node:net';
import * as z from 'zod';
import type { Project } from '../../project/index.ts';
import { wake } from './pause.ts';
import type { Embedder, EmbeddingSettings } from './types.ts';

const DEFAULT_PORT = '11434';
/** Ollama lets the value be in quotes, and to it `:11500` or `[::]:11500` is every interface. */
const LOOPBACK_HOST =
  /^["' ]*(?<scheme>http:\/\/)?(?<host>127\.0\.0\.1|localhost|0\.0\.0\.0|\[::1?\]|)(?::(?<port>\d+))?\/?["' ]*$/;
const EMBEDDING_MODEL = /embed|minilm|bge|e5-|gte-|paraphrase/i;

const modelSchema = z.object({ name: z.string(), digest: z.string().optional(), remote_host: z.string().optional() });
const tagsSchema = z.object({ models: z.array(modelSchema) });
const embedSchema = z.object({ embeddings: z.array(z.array(z.number())) });

/** Ollama's own variable may move it to another port. Only this machine's settings may name another host. */
export function ollamaAddress({ ollamaUrl }: Pick<EmbeddingSettings, 'ollamaUrl'>, env: NodeJS.ProcessEnv): string {
  if (ollamaUrl) return ollamaUrl.replace(/\/$/, '');
  const { scheme, host, port = scheme ? '80' : DEFAULT_PORT } = LOOPBACK_HOST.exec(env.OLLAMA_HOST ?? '')?.groups ?? {};
  return `http://${host === '[::1]' ? host : '127.0.0.1'}:${port}`;
}

/** Most machines have no Ollama, and trying a TCP connection is cheaper than loading `node:http` to find that out. */
async function probePort(address: string, signal: AbortSignal): Promise<void> {
  const { hostname, port, protocol } = new URL(address);
  const socket = connect(Number(port || (protocol === 'https:' ? 443 : 80)), hostname.replace(/^\[|\]$/g, ''));
  await once(socket, 'connect', { signal }).finally(() => socket.destroy());
}

/** This avoids `fetch`, which takes longer to load than a search does, and follows redirects to other hosts. */
async function requestJson(url: string, signal: AbortSignal, body?: object): Promise<unknown> {
  const { request } = url.startsWith('https:')
    ? process.getBuiltinModule('node:https')
    : process.getBuiltinModule('node:http');
  const options = {
    method: body ? 'POST' : 'GET',
    headers: { 'content-type': 'application/json' },
    agent: false,
    signal,
  };
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    request(url, options, resolve)
      .on('error', reject)
      .end(body && JSON.stringify(body));
  });
  const text = Buffer.concat(await response.toArray()).toString();
  if (response.statusCode !== 200) throw new Error(`Ollama answered ${response.statusCode}: ${text.slice(0, 200)}`);
  return JSON.parse(text);
}

/** Throws when Ollama does not answer, or lacks the model. */
export async function connectOllama(
  project: Project,
  settings: EmbeddingSettings,
  signal: AbortSignal,
): Promise<Embedder> {
  const address = ollamaAddress(settings, project.host.env);
  await probePort(address, signal);
  const { models } = tagsSchema.parse(await requestJson(`${address}/api/tags`, signal));
  // Ollama sends the text for a cloud model on to another host, so such a one is used only when it is named.
  const isWanted = ({ name, remote_host }: z.infer<typeof modelSchema>): boolean =>
    settings.model
      ? name === settings.model || name === `${settings.model}:latest`
      : !remote_host && EMBEDDING_MODEL.test(name);
  // Ollama lists the newest first, and pulling another model should not change ours.
  const model = models.findLast(isWanted);
  if (!model) throw new Error(`Ollama has no such model. Run: ollama pull ${settings.model ?? 'nomic-embed-text'}`);
  const url = `${address}/api/embed`;
  const bodyFor = (input: string[]): object => ({ model: model.name, input, truncate: true, keep_alive: '30m' });
  return {
    model: model.name,
    version: model.digest ?? '',
    async embed(input, signal): Promise<number[][]> {
      return embedSchema.parse(await requestJson(url, signal, bodyFor(input))).embeddings;
    },
    wake(): void {
      wake(project, url, bodyFor(['wake']));
      project.host.warn(
        `Searching by words only while Ollama loads ${model.name}. If this recurs, raise memory.embeddings.timeoutMs.`,
      );
    },
  };
}
