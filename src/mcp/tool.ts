import * as z from 'zod';
import type { Project } from '../project/index.ts';
import type { WorkScope } from '../tasks/index.ts';
import type { Host } from '../util/index.ts';
import { unlessFailed } from '../util/index.ts';

/** The context in which a request runs. */
export interface Context {
  host: Host;
  /** The client: an agent's id, or else the name that it gave. */
  caller?: string;
  /** Throws when no project is known. */
  project(): Project;
  /** Tools that also work without a project use this. */
  where: WorkScope;
  /** The project of a task. Unless the request names a project, the task's id may lead to another. */
  projectOf(task: string | undefined): Project;
}

/** `reads` changes no tracked file, `adds` loses nothing, and `starts` opens another program. */
export type Effect = 'reads' | 'adds' | 'deletes' | 'starts';

export interface Tool<Shape extends z.ZodRawShape = z.ZodRawShape, Result extends object = object> {
  name: string;
  /** The description must stand alone, since some clients drop the server's instructions. Every session pays for it. */
  description: string;
  effect: Effect;
  input: Shape;
  /** Other names that clients give an argument. They are understood, and not listed. One of its own stands in for a missing one. */
  aliases?: Record<string, string>;
  /** True for a drop-in for another server's tool: it takes no `projectRoot`, and nothing is added to its answers. */
  verbatim?: boolean;
  run(input: z.output<z.ZodObject<Shape>>, context: Context): Result | Promise<Result>;
  render(result: Result, context: Context): string;
}

export interface ToolSet {
  tools: Tool[];
  /** The set's main tools, for the first line of the server's instructions, which is all that Codex sees at first. */
  gist: string;
  /** When to use which tool, for the lines that follow. */
  guide: string;
}

/** This function exists only to infer the types. */
export function defineTool<Shape extends z.ZodRawShape, Result extends object>(tool: Tool<Shape, Result>): Tool {
  return tool as unknown as Tool;
}

// Models often write a number, a flag or a list as text, and one item for a list.
const parsedIfText = (value: unknown): unknown =>
  typeof value === 'string' && /^(?:\d+|true|false)$/.test(value) ? JSON.parse(value) : value;

function listOf(value: string): unknown[] {
  return unlessFailed(() => z.array(z.string()).parse(JSON.parse(value))) ?? [value];
}

export const text = z.string();
export const lines = z.preprocess((value) => z.array(text).safeParse(value).data?.join('\n') ?? value, text);
export const flag = z.preprocess(parsedIfText, z.boolean());
export const count = z.preprocess(parsedIfText, z.int().min(1));
export const offset = z.preprocess(parsedIfText, z.int().min(0));
export const texts = z.preprocess((value) => (typeof value === 'string' ? listOf(value) : value), z.array(z.string()));
