export { lineHash } from './condense.ts';
export { conversationsEditing, type EditingConversation } from './edits.ts';
export { forgetConversations, selectConversations } from './forget.ts';
export { keptFolder, openPast } from './open.ts';
export type { Passage } from './passages.ts';
export { search } from './search.ts';
export { show, timeline } from './show.ts';
