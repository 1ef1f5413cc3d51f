import { newId, RESET_SECONDS, textOf } from './wire.ts';

const failure = (status, code, message, headers) => ({
  status,
  headers,
  body: { error: { type: code, code, message } },
});

const ERRORS = {
  overloaded: () => failure(503, 'server_is_overloaded', 'Overloaded'),
  quota: () => failure(429, 'insufficient_quota', 'No quota left.'),
  quota_exhausted: () => failure(429, 'insufficient_quota', 'Your quota is exhausted. It will reset at midnight.'),
  rate_limit: () => failure(429, 'rate_limit_exceeded', 'Rate limit reached.'),
  usage_limit: () =>
    failure(429, 'rate_limit_exceeded', 'Rate limit reached for requests.', { 'retry-after': RESET_SECONDS }),
};

/** The OpenAI Chat Completions API. */
export const chat = {
  name: 'chat',
  serves: (path) => path === '/v1/chat/completions',
  turns: (body) => (body.messages ?? []).map(({ role, content }) => ({ role, text: textOf(content) })),
  error: (kind) => ERRORS[kind](),
  reply(body, step) {
    const tool_calls = step.tools?.map(({ name, input }, index) => ({
      index,
      id: newId('call'),
      type: 'function',
      function: { name, arguments: JSON.stringify(input) },
    }));
    const message = { role: 'assistant', content: step.text ?? null, tool_calls };
    const finish_reason = tool_calls ? 'tool_calls' : 'stop';
    const usage = {
      prompt_tokens: 1000,
      prompt_tokens_details: { cached_tokens: 300 },
      completion_tokens: 50,
      total_tokens: 1050,
    };
    const head = { id: newId('chatcmpl'), created: Math.floor(Date.now() / 1000), model: body.model };
    if (!body.stream) {
      return { body: { ...head, object: 'chat.completion', choices: [{ index: 0, message, finish_reason }], usage } };
    }
    const chunk = { ...head, object: 'chat.completion.chunk' };
    return {
      events: [
        { ...chunk, choices: [{ index: 0, delta: message, finish_reason: null }] },
        { ...chunk, choices: [{ index: 0, delta: {}, finish_reason }], usage },
        '[DONE]',
      ],
    };
  },
};
