/**
 * Where the prices below were read, and the day of the newer release. LiteLLM's are in its
 * `model_prices_and_context_window.json`, which has retired models only under Bedrock or Vertex.
 */
export const PRICE_LIST = {
  source: 'LiteLLM 1.115.1, and models.dev as bundled in @earendil-works/pi-ai 1.11.0',
  date: '2026-12-25',
};

/** US dollars for a million tokens. A model with no price of its own for writing the cache charges that as input. */
type Rates = [input: number, output: number, cacheRead: number, cacheWrite?: number, cacheWrite1h?: number];

export interface Surcharges {
  /** A call whose prompt is longer than this pays these multiples for all of its prompt, and for its output. */
  long?: [aboveTokens: number, prompt: number, output: number];
  /** The multiple for fast mode, which OpenAI calls priority. */
  fast?: number;
}

export const LIST_PRICES: [models: string, rates: Rates, surcharges?: Surcharges][] = [
  ['claude-3-5-haiku', [0.8, 4, 0.08, 1, 1.6]],
  ['claude-3-5-sonnet claude-3-7-sonnet claude-sonnet-4-6', [3, 15, 0.3, 3.75, 6]],
  ['claude-fable-5 claude-mythos-5 claude-mythos-preview', [10, 50, 1, 12.5, 20]],
  ['claude-fable-5-1 claude-mythos-5-1', [10, 50, 0.25, 12.5, 20]],
  ['claude-fable-5-2 claude-mythos-5-2', [8, 40, 0.2, 10, 16], { fast: 2 }],
  ['claude-haiku-4-5', [1, 5, 0.1, 1.25, 2]],
  ['claude-haiku-5-5', [0.1, 0.5, 0.01, 0.125, 0.2], { long: [100_000, 5, 5] }],
  ['claude-opus-4 claude-opus-4-1', [15, 75, 1.5, 18.75, 30]],
  ['claude-opus-4-5 claude-opus-4-6 claude-opus-4-7 claude-opus-4-8', [5, 25, 0.5, 6.25, 10]],
  ['claude-opus-5', [5, 25, 0.5, 6.25, 10], { fast: 2 }],
  ['claude-opus-5-5', [4, 20, 0.2, 5, 8], { fast: 2 }],
  ['claude-sonnet-4 claude-sonnet-4-5', [3, 15, 0.3, 3.75, 6], { long: [200_000, 2, 1.5] }],
  ['claude-sonnet-5', [2, 10, 0.2, 2.5, 4]],
  ['claude-sonnet-5-5', [2, 10, 0.1, 2.5, 4]],
  ['deepseek-chat deepseek-reasoner', [0.28, 0.42, 0.028]],
  ['deepseek-v4-flash', [0.3, 1.2, 0.006]],
  ['deepseek-v4-pro', [1.32, 3.96, 0.044]],
  ['gemini-2.5-flash gemini-3.5-flash-lite', [0.3, 2.5, 0.03]],
  ['gemini-2.5-flash-lite', [0.1, 0.4, 0.01]],
  ['gemini-2.5-pro', [1.25, 10, 0.125], { long: [200_000, 2, 1.5] }],
  ['gemini-3-flash-preview', [0.5, 3, 0.05]],
  [
    'gemini-3-pro-preview gemini-3.1-pro-preview gemini-3.1-pro-preview-customtools',
    [2, 12, 0.2],
    { long: [200_000, 2, 1.5] },
  ],
  ['gemini-3.1-flash-lite gemini-3.1-flash-lite-preview', [0.25, 1.5, 0.025]],
  ['gemini-3.5-flash', [1.5, 9, 0.15]],
  ['gemini-3.6-flash gemini-3.7-flash gemini-3.8-flash', [0.75, 3.75, 0.075]],
  ['gemini-4-argon gemini-4-carbon', [4, 20, 0.2]],
  ['gemini-4-hydrogen', [1.5, 7.5, 0.075]],
  ['gemini-4-neon', [3, 15, 0.15]],
  ['glm-4.5', [0.6, 2.2, 0.6]],
  ['glm-4.5-air', [0.2, 1.1, 0.2]],
  ['glm-4.6 glm-4.7', [0.6, 2.2, 0.11]],
  ['glm-5', [1, 3.2, 0.2]],
  ['glm-5.1 glm-5.2 glm-5.3 glm-5.4', [1.4, 4.4, 0.26]],
  ['glm-5.3-flash', [0.15, 0.5, 0.03]],
  ['gpt-4.1', [2, 8, 0.5], { fast: 1.75 }],
  ['gpt-4.1-mini', [0.4, 1.6, 0.1], { fast: 1.75 }],
  ['gpt-4.1-nano', [0.1, 0.4, 0.025], { fast: 2 }],
  ['gpt-4o', [2.5, 10, 1.25], { fast: 1.7 }],
  ['gpt-4o-2024-05-13', [5, 15, 5], { fast: 1.75 }],
  ['gpt-4o-mini', [0.15, 0.6, 0.075], { fast: 1.667 }],
  ['gpt-5 gpt-5.1', [1.25, 10, 0.125], { fast: 2 }],
  ['gpt-5-codex gpt-5.1-codex gpt-5.1-codex-max', [1.25, 10, 0.125]],
  ['gpt-5-mini', [0.25, 2, 0.025], { fast: 1.8 }],
  ['gpt-5-nano', [0.05, 0.4, 0.005]],
  ['gpt-5-pro', [15, 120, 15]],
  ['gpt-5.1-codex-mini', [0.25, 2, 0.025]],
  ['gpt-5.2 gpt-5.3-codex', [1.75, 14, 0.175], { fast: 2 }],
  ['gpt-5.2-codex', [1.75, 14, 0.175]],
  ['gpt-5.2-pro', [21, 168, 21]],
  ['gpt-5.4', [2.5, 15, 0.25], { long: [272_000, 2, 1.5], fast: 2 }],
  ['gpt-5.4-mini', [0.75, 4.5, 0.075], { fast: 2 }],
  ['gpt-5.4-nano', [0.2, 1.25, 0.02]],
  ['gpt-5.4-pro gpt-5.5-pro', [30, 180, 30], { long: [272_000, 2, 1.5] }],
  ['gpt-5.5', [5, 30, 0.5], { long: [272_000, 2, 1.5], fast: 2.5 }],
  ['gpt-5.6 gpt-5.6-sol', [5, 30, 0.5, 6.25], { long: [272_000, 2, 1.5], fast: 2 }],
  ['gpt-5.6-luna', [0.2, 1.2, 0.02, 0.25], { long: [272_000, 2, 1.5], fast: 2 }],
  ['gpt-5.6-terra', [2, 12, 0.2, 2.5], { long: [272_000, 2, 1.5], fast: 2 }],
  ['gpt-6-astra', [10, 50, 1, 12.5], { long: [272_000, 2, 1.5], fast: 2 }],
  ['gpt-6-luna', [0.1, 0.5, 0.01, 0.125], { long: [272_000, 2, 1.5], fast: 2 }],
  ['gpt-6-sol', [2, 10, 0.2, 2.5], { long: [272_000, 2, 1.5], fast: 2 }],
  ['gpt-6.1-sol gpt-6.2-sol', [2, 10, 0.1, 2.5], { long: [272_000, 2, 1.5], fast: 2 }],
  ['gpt-6.1-terra', [1, 5, 0.05, 1.25], { long: [272_000, 2, 1.5], fast: 2 }],
  ['gpt-6.2-astra gpt-6.3-astra', [8, 40, 0.4, 10], { long: [272_000, 2, 1.5], fast: 2 }],
  ['grok-build-0.1 grok-code-fast-1', [1, 2, 0.2], { long: [200_000, 2, 2] }],
  ['kimi-k2.5', [0.6, 3, 0.1]],
  ['kimi-k2.6', [0.95, 4, 0.16]],
  ['kimi-k2.7-code', [0.95, 4, 0.19]],
  ['kimi-k3', [3, 15, 0.3, 3, 6]],
  ['kimi-k3.1-pro', [2, 10, 0.2, 2, 4]],
  ['kimi-k3.1-pro-highspeed', [4, 20, 0.2, 4, 8]],
  ['minimax-m2 minimax-m2.1 minimax-m2.5', [0.3, 1.2, 0.03, 0.375]],
  ['minimax-m2.1-lightning minimax-m2.5-lightning', [0.3, 2.4, 0.03, 0.375]],
  ['minimax-m3', [0.3, 1.2, 0.06], { long: [512_000, 2, 2] }],
  ['minimax-m3.1-flash', [0.15, 0.6, 0.015]],
  ['o3', [2, 8, 0.5], { fast: 1.75 }],
  ['o3-mini', [1.1, 4.4, 0.55]],
  ['o3-pro', [20, 80, 20]],
  ['o4-mini', [1.1, 4.4, 0.275], { fast: 1.818 }],
  // These are from models.dev. It gives no price for the one-hour cache, which Anthropic charges as twice the input.
  ['claude-opus-5-6', [4, 20, 0.2, 5, 8]],
  ['claude-sonnet-5-6', [2, 10, 0.1, 2.5, 4]],
];
