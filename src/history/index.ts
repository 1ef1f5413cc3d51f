export { lineHash } from './condense.ts';
export { forgetConversations, selectConversations } from './forget.ts';
export { impact, renderImpactWithHistory } from './impact.ts';
export { keptFolder, openPast } from './open.ts';
export type { Passage } from './passages.ts';
export { search } from './search.ts';
export { show, timeline } from './show.ts';
