import { escapeRegExp } from '../util/index.ts';
import type { Secret } from './detector.ts';

const MAX_VALUES = 500;
/** A short or plain word, such as a default password of `postgres`, would be found where it is no secret. */
const WORTH_FOLLOWING = /^(?![A-Za-z][a-z]{0,10}$).{6,200}$/;

/** Remembers secret values, since a password that one sentence labels may appear unlabelled in another. */
export class KnownSecrets {
  private readonly kinds = new Map<string, string>();
  private pattern?: RegExp;

  get size(): number {
    return this.kinds.size;
  }

  learn(text: string, secrets: Secret[]): void {
    for (const { kind, start, end } of secrets) {
      const value = text.slice(start, end);
      if (this.kinds.has(value) || this.size === MAX_VALUES || !WORTH_FOLLOWING.test(value)) continue;
      this.kinds.set(value, kind);
      this.pattern = undefined;
    }
  }

  findIn(text: string): Secret[] {
    if (this.size === 0) return [];
    const longestFirst = (): string[] => [...this.kinds.keys()].sort((a, b) => b.length - a.length);
    this.pattern ??= new RegExp(`(?:${longestFirst().map(escapeRegExp).join('|')})(?![A-Za-z\\d])`, 'g');
    return Array.from(text.matchAll(this.pattern), ({ 0: value, index }) => ({
      kind: this.kinds.get(value) ?? 'secret',
      start: index,
      end: index + value.length,
    }));
  }
}
