// The brief imports this file late, because a late import of the room's index would load the whole room.
export { openTaskLine } from '../tasks/index.ts';
