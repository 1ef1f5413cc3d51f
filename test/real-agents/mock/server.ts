import { createServer } from 'node:http';
import { gunzipSync } from 'node:zlib';
import { decompress } from 'fzstd';
import { anthropic } from './anthropic.ts';
import { chat } from './chat.ts';
import { gemini } from './gemini.ts';
import { responses } from './responses.ts';
import { newId } from './wire.ts';

const APIS = [anthropic, responses, gemini, chat];
const SIGNED_OUT = {
  status: 401,
  body: { type: 'error', error: { type: 'authentication_error', code: 401, message: 'The token has expired.' } },
};
/** This request quotes the start of the prompt, and unlike other asides has tools. */
const CODEX_TITLE = 'Generate a concise, single-line task title';
const DEFAULT_STEP = { text: 'OK.' };

/** The newest user message that matches a rule picks it; the number of replies since then picks its step. */
function pickStep(rules, turns) {
  let replies = 0;
  for (let index = turns.length - 1; index >= 0; index--) {
    const { role, text } = turns[index];
    if (role === 'assistant' && turns[index + 1]?.role !== 'assistant') replies++;
    const rule = role === 'user' && rules.findLast(({ when }) => text.includes(when));
    if (rule) return rule.steps[replies] ?? DEFAULT_STEP;
  }
  return DEFAULT_STEP;
}

async function readBody(request) {
  const raw = Buffer.concat(await request.toArray());
  const unpack = { gzip: gunzipSync, zstd: decompress }[request.headers['content-encoding']];
  return raw.length > 0 ? JSON.parse(Buffer.from(unpack ? unpack(raw) : raw).toString()) : {};
}

/**
 * A scripted model on loopback. A rule is `{ when: 'words in a user message', steps, api? }`, and a step is
 * `{ text, tools: [{ name, input }], headers, before() }` or
 * `{ error: 'usage_limit' | 'rate_limit' | 'quota' | 'overloaded' | 'signed_out' }`.
 */
export class MockModel {
  rules = [];
  /** Each is `{ api, body, turns, step, isAside }`. An aside, as for a title, races the conversation's own requests. */
  requests = [];
  url = '';
  #server = createServer((request, response) =>
    this.#answer(request, response).catch((error) => response.destroy(error)),
  );

  async start() {
    await new Promise((listening) => this.#server.listen(0, '127.0.0.1', listening));
    this.url = `http://127.0.0.1:${this.#server.address().port}`;
    return this;
  }

  stop() {
    this.#server.closeAllConnections();
    this.#server.close();
  }

  /** All that the user's side said in the requests so far, which are then forgotten. */
  takeUserText() {
    const turns = this.requests.splice(0).flatMap((request) => request.turns);
    return [...new Set(turns.filter(({ role }) => role === 'user').map(({ text }) => text))].join('\n');
  }

  async #answer(request, response) {
    const body = await readBody(request);
    const path = request.url.split('?')[0];
    const api = request.method === 'POST' && APIS.find((candidate) => candidate.serves(path));
    if (path.endsWith('/count_tokens')) return send(response, { body: { input_tokens: 1000 } });
    if (path.endsWith(':countTokens')) return send(response, { body: { totalTokens: 1000 } });
    if (!api) return send(response, { status: 404, body: { error: { message: 'not mocked' } } });
    const turns = api.turns(body);
    const isCodexTitle = turns.some(({ text }) => text.startsWith(CODEX_TITLE));
    const isAside = isCodexTitle || ![body, ...(body.input ?? [])].some(({ tools }) => tools?.length > 0);
    const rules = isCodexTitle ? [] : this.rules.filter((rule) => !rule.api || rule.api === api.name);
    const step = pickStep(rules, turns);
    this.requests.push({ api: api.name, body, turns, step, isAside });
    step.before?.();
    const answer =
      step.error === 'signed_out' ? SIGNED_OUT : step.error ? api.error(step.error) : api.reply(body, step, path);
    send(response, { ...answer, headers: { ...answer.headers, ...step.headers } });
  }
}

function send(response, { status = 200, headers, body, events }) {
  const type = events ? 'text/event-stream' : 'application/json';
  response.writeHead(status, { 'content-type': type, 'request-id': newId('req'), ...headers });
  response.end(events ? events.map(serverSentEvent).join('') : JSON.stringify(body));
}

function serverSentEvent(event) {
  const data = `data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`;
  return event.type ? `event: ${event.type}\n${data}` : data;
}
