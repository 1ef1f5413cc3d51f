import { openTodos, type Todo } from '../conversation.ts';

const TOKEN = /'[^']*'(?:'[^']*')*|\w+|\S/g;
const MAX_SQL_CHARS = 100_000;
const TABLE_COLUMNS = ['id', 'title', 'description', 'status'];

export const TODO_WRITE = /\b(?:INTO|UPDATE|DELETE FROM) todos\b/i;

const literal = (token: string | undefined): string | undefined =>
  token?.startsWith("'") ? token.slice(1, -1).replaceAll("''", "'") : undefined;

/** Each outermost `(…)` in the tokens, as the first token of each of its items. */
function lists(tokens: string[]): string[][] {
  const found: string[][] = [];
  let depth = 0;
  for (const [index, token] of tokens.entries()) {
    if (token === '(' && ++depth === 1) found.push([]);
    if (token === ')') depth--;
    if (depth === 1 && (token === '(' || token === ',')) found.at(-1)?.push(tokens[index + 1] ?? '');
  }
  return found;
}

/** Follows the todos through the plain forms of the model's statements, which are read as text and never run. */
export class TodoStatements {
  private readonly rows = new Map<unknown, { text: unknown; status: unknown }>();

  /** The open todos after this SQL. Undefined when it does not change them. */
  read(sql: string): Todo[] | undefined {
    if (sql.length > MAX_SQL_CHARS || !TODO_WRITE.test(sql)) return undefined;
    const statements: string[][] = [[]];
    for (const token of sql.match(TOKEN) ?? []) {
      if (token === ';') statements.push([]);
      else statements.at(-1)?.push(token.startsWith("'") ? token : token.toLowerCase());
    }
    for (const tokens of statements.filter((statement) => statement.slice(0, 5).includes('todos'))) {
      if (tokens[0] === 'insert') this.insert(tokens);
      else if (tokens[0] === 'update' || tokens[0] === 'delete') this.change(tokens);
    }
    return openTodos([...this.rows.values()]);
  }

  private insert(tokens: string[]): void {
    const valuesAt = tokens.indexOf('values');
    if (valuesAt < 0) return;
    const [columns = TABLE_COLUMNS] = lists(tokens.slice(0, valuesAt));
    for (const values of lists(tokens.slice(valuesAt))) {
      const field = (name: string): string | undefined => literal(values[columns.indexOf(name)]);
      this.rows.set(field('id') ?? field('title'), { text: field('title'), status: field('status') });
    }
  }

  private change(tokens: string[]): void {
    const whereAt = tokens.includes('where') ? tokens.indexOf('where') : tokens.length;
    const statusAt = tokens.slice(0, whereAt).indexOf('status');
    const status = tokens[0] === 'delete' ? 'deleted' : statusAt < 0 ? undefined : literal(tokens[statusAt + 2]);
    const named = new Set<unknown>(tokens.slice(whereAt).flatMap((token) => literal(token) ?? []));
    for (const [id, row] of status ? this.rows : []) {
      if (whereAt === tokens.length || named.has(id) || named.has(row.text)) row.status = status;
    }
  }
}
