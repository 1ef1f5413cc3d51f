import { dirname, join } from 'node:path';
import type { Host } from '../../util/index.ts';
import { openTodos, type Todo } from '../conversation.ts';
import { hasTable, tryDatabase } from '../reading/database.ts';
import { asObject, asString, parseObject } from '../reading/json.ts';
import { readLines } from '../reading/lines.ts';
import { TODO_WRITE } from './todo-sql.ts';

/**
 * The model keeps its todos with free-form SQL, so only the database is sure of how they stand. `line` is the last event
 * that changed them: a handoff that came after it has the newer list.
 */
export async function readTodos(host: Host, eventsPath: string): Promise<{ todos: Todo[]; line: number } | undefined> {
  const rows = await tryDatabase(host, join(dirname(eventsPath), 'session.db'), (query) =>
    hasTable(query, 'todos') ? query('SELECT title, status FROM todos ORDER BY rowid') : [],
  );
  if (!rows?.length) return undefined;
  return { todos: openTodos(rows, 'title'), line: lastWrite(eventsPath) };
}

/** Returns the file's last line if no event shows the change. */
function lastWrite(path: string): number {
  let [lineNumber, last] = [0, 0];
  let callId: string | undefined;
  for (const line of readLines(path)) {
    lineNumber++;
    if (line.startsWith('{"type":"tool.execution_start"') && TODO_WRITE.test(line))
      callId = asString(asObject(parseObject(line)?.data).toolCallId);
    if (callId && line.includes(`"toolCallId":"${callId}"`)) last = lineNumber;
  }
  return last || lineNumber;
}
