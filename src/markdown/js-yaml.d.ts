// The part of js-yaml 3 that mixai uses. The published types leave out what a listener is given.
declare module 'js-yaml' {
  export interface State {
    input: string;
    position: number;
    /** Null for an alias, and for a node with no content. */
    kind: 'scalar' | 'sequence' | 'mapping' | null;
    result: unknown;
  }

  export class YAMLException extends Error {
    constructor(reason: string);
    reason: string;
    mark?: { position: number };
  }

  export const CORE_SCHEMA: object;
  export const FAILSAFE_SCHEMA: object;
  export function safeLoad(
    source: string,
    options: { schema: object; json?: boolean; listener(event: 'open' | 'close', state: State): void },
  ): unknown;
}
