import type { SearchRequest } from '../memory/index.ts';

export type LimitedRequest = SearchRequest & { limit: number };

export interface SearchOptions {
  /** The agent that asks. */
  caller?: string;
  /** How long new conversations may be read for. */
  seconds?: number;
  /** Only a person may ask for this: text in one repository must not make an agent read another's conversations. */
  allProjects?: boolean;
}
