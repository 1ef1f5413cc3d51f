import type { MachineSettings } from '../settings/index.ts';
import { memoize } from '../util/index.ts';
import type { Usage } from './calls.ts';
import { LIST_PRICES, type Surcharges } from './list-prices.ts';

type Price = MachineSettings['prices'][string] & Surcharges;

/** Takes off what a gateway or a cloud adds to the maker's name, as in `us.anthropic.claude-opus-4-6-v1:0[1m]`. */
function plainName(model: string): string {
  return model
    .toLowerCase()
    .replace(/^.*\/|^(?:[a-z-]+\.)?anthropic\.|\[1m\]$/g, '')
    .replace(/(?<=^claude.*)-v\d(?::\d)?(?=@|$)/, '')
    .replace(/[.@]/g, '-');
}

/** A dated snapshot costs what its model does, unless it is listed itself. No other similar name is matched. */
function lookUp<T>(prices: Map<string, T>, model: string): T | undefined {
  const name = plainName(model);
  return prices.get(name) ?? prices.get(name.replace(/-20\d\d-?\d\d-?\d\d$/, ''));
}

function costAt(price: Price, charge: Usage): number | undefined {
  const { inputTokens, outputTokens, cacheReadTokens = 0, cacheWriteTokens = 0, cacheWrite1hTokens = 0, tier } = charge;
  const [above = Infinity, ...multiples] = price.long ?? [];
  const isLong = !charge.isSum && inputTokens + cacheReadTokens + cacheWriteTokens > above;
  const [forPrompt = 1, forOutput = 1] = isLong ? multiples : [];
  const forTier = tier === undefined ? 1 : tier === 'fast' ? price.fast : undefined;
  const parts: [tokens: number, rate?: number][] = [
    [inputTokens * forPrompt, price.input],
    [cacheReadTokens * forPrompt, price.cacheRead],
    [Math.max(0, cacheWriteTokens - cacheWrite1hTokens) * forPrompt, price.cacheWrite],
    [cacheWrite1hTokens * forPrompt, price.cacheWrite1h],
    [outputTokens * forOutput, price.output],
  ];
  if (forTier === undefined || parts.some(([tokens, rate]) => tokens > 0 && rate === undefined)) return undefined;
  return (parts.reduce((sum, [tokens, rate = 0]) => sum + tokens * rate, 0) * forTier) / 1e6;
}

/** Gives what a charge cost: at the user's own price, else as its agent reported, else at the list price. */
export function pricer(own: MachineSettings['prices']): (charge: Usage) => number | undefined {
  const listed = new Map<string, Price>(
    LIST_PRICES.flatMap(([models, [input, output, cacheRead, cacheWrite = input, cacheWrite1h], surcharges]) =>
      models
        .split(' ')
        .map((model) => [plainName(model), { input, output, cacheRead, cacheWrite, cacheWrite1h, ...surcharges }]),
    ),
  );
  const overrides = new Map(Object.entries(own).map(([model, price]) => [plainName(model), price]));
  const pricesOf = memoize((model: string) => [lookUp(listed, model), lookUp(overrides, model)]);
  return (charge) => {
    const [list, override] = pricesOf(charge.model ?? '');
    const cost = costAt({ ...list, ...override }, charge);
    return override ? (cost ?? charge.costUsd) : (charge.costUsd ?? cost);
  };
}
