// The brief imports this file late, because a late import of the room's index would load the whole room.
// So would `export … from`, which the build does not point past the index.
import { openTaskLine } from '../tasks/index.ts';

export const describeOpenTask = openTaskLine;
