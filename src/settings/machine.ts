import * as z from 'zod';

const providerSchema = z.strictObject({
  enabled: z.boolean().default(true).describe('Set to false to leave this agent out.'),
  command: z.string().min(1).optional().describe("The agent's program: a name on PATH, or an absolute path."),
  model: z.string().min(1).optional().describe("The model for a run. By default, the agent's own choice."),
  args: z.array(z.string()).optional().describe('Arguments for each start of the agent in a relay.'),
});

const rate = (description: string): z.ZodOptional<z.ZodNumber> => z.number().min(0).optional().describe(description);

const priceSchema = z.strictObject({
  input: rate('US dollars for a million tokens of input.'),
  output: rate('The same for output.'),
  cacheRead: rate('The same for reading the cache.'),
  cacheWrite: rate('The same for writing the cache.'),
  cacheWrite1h: rate('The same for writing the cache that lasts an hour.'),
  fast: rate('How many times as much fast mode costs.'),
});

const embeddingsSchema = z.strictObject({
  provider: z
    .enum(['auto', 'builtin', 'ollama', 'off'])
    .default('auto')
    .describe('What gives search its vectors: auto is the model of "setup --semantic", else Ollama.'),
  ollamaUrl: z
    .string()
    .regex(/^https?:\/\/\S+$/, 'expected an http:// or https:// address')
    .optional(),
  model: z.string().min(1).optional().describe("By default, Ollama's oldest local embedding model."),
  timeoutMs: z.number().int().min(1).default(500).describe('How long a search waits for Ollama.'),
  minSimilarity: z
    .number()
    .min(0)
    .max(1)
    .optional()
    .describe('The least cosine for a hit that shares no word. By default, by model.'),
});

/** `gateway.config.json`: this machine's programs and addresses. Never committed. */
export const machineSettingsSchema = z.strictObject({
  $schema: z.string().optional(),
  memory: z.strictObject({ embeddings: embeddingsSchema.prefault({}) }).prefault({}),
  routing: z
    .strictObject({ order: z.array(z.string().min(1)).optional().describe("Instead of the team's routing.order.") })
    .prefault({}),
  keep: z
    .strictObject({
      handoffDays: z.number().int().min(0).default(365).describe('How long a private handoff is kept. 0 is for ever.'),
      history: z.boolean().default(true).describe('Whether past conversations are kept and searched.'),
      historyDays: z.number().int().min(0).default(1095).describe('How long a conversation is kept. 0 is for ever.'),
      historyMebibytes: z.number().int().min(1).default(512).describe('How much of them is kept, the newest first.'),
    })
    .prefault({}),
  relay: z
    .strictObject({
      countdownSeconds: z.number().int().min(0).default(5).describe('How long a key can keep the work where it is.'),
      askForNote: z.boolean().default(true).describe('Near its limit, ask the agent to write down where it is.'),
    })
    .prefault({}),
  providers: z.record(z.string(), providerSchema).default({}),
  prices: z.record(z.string(), priceSchema).default({}).describe('By model: prices in place of the list prices.'),
});

/** A file of 0.1.0 may name fastembed. The built-in model takes its place, without the other model's name and threshold. */
export function migrateMachineSettings(value: Record<string, unknown>): Record<string, unknown> {
  const { memory } = value as { memory?: { embeddings?: { provider?: unknown } } };
  const namesFastembed = memory?.embeddings?.provider === 'fastembed';
  return namesFastembed ? { ...value, memory: { ...memory, embeddings: { provider: 'builtin' } } } : value;
}

export type MachineSettings = z.infer<typeof machineSettingsSchema>;
