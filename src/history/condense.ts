import { resolve } from 'node:path';
import { crc32 } from 'node:zlib';
import type { ConversationEvent } from '../agents/index.ts';
import { clipMiddle, type KeptStep } from '../handoff/index.ts';
import { realPathOrSame } from '../project/index.ts';
import { findSecrets, KnownSecrets, redact, scrub, withoutPrivate } from '../secrets/index.ts';
import { isInside, type Place, relativePath, stripControls, sum, unique } from '../util/index.ts';

const MAX_CHARS = { message: 24_000, command: 400, error: 800, toolError: 300 };
/** Past this size a copy drops its oldest tool calls, and then the messages in its middle. */
const MAX_COPY_CHARS = 4_000_000;
const OPENING_STEPS = 20;
/** How much of an output is searched for secrets, which a later message may repeat without a label. */
const SEARCHED_CHARS = { usual: 1000, ofSecrets: 60_000 };
/** Matches a command or a path whose output is likely to hold many secrets. */
const NAMES_SECRETS = /\.env(?:rc)?\b|\.dev\.vars|\b(?:secrets?|credentials)\b|^(?:print)?env\b/i;
/** Agents make worktrees in these folders. The path is matched because git does not list a removed worktree. */
const INNER_WORKTREE = /^\.(?:claude\/)?worktrees\/[^/]+\//;
/** A pipe hides an exit code, so an error, and the count that ends a test run, are also known by their wording. */
const RESULT_LINE =
  /^(?:(?:[\w.]{0,80}(?:Error|Exception)|error|fatal|panic|FAIL(?:ED)?)[:[ ]|.{0,60}\b\d+ (?:pass|fail)(?:ed|ing)\b).{0,200}$/gm;
const MAX_RESULT_LINES = 3;
const MAX_HASHED_CHARS = 60_000;
/** Ends the hashes of an edit that was too long to hash whole. */
export const MORE_LINES = '…';
const MIN_HASHED_CHARS = 8;
const GAP: KeptStep = { kind: 'tool', name: 'mixai', input: '', output: 'Part of this conversation was not kept.' };

/** A hash of a line of code, whatever its indentation. Undefined for one too short to tell edits apart. */
export function lineHash(line: string): string | undefined {
  const bare = line.replace(/\s+/g, '');
  return bare.length < MIN_HASHED_CHARS ? undefined : crc32(bare).toString(36);
}

/** A short secret could be guessed from the hash of its line, so the lines are redacted first. */
function lineHashes(added: string[]): string[] {
  const text = added.join('\n');
  const lines = redact(withoutPrivate(text.slice(0, MAX_HASHED_CHARS))).split('\n');
  const hashes = unique(lines.flatMap((line) => lineHash(line) ?? []));
  return text.length > MAX_HASHED_CHARS ? [...hashes, MORE_LINES] : hashes;
}

/** The text is copied, because a slice of a string keeps the whole string alive. */
const clipped = (text: string, maxChars: number): string =>
  text.length <= maxChars ? stripControls(text) : Buffer.from(clipMiddle(stripControls(text), maxChars)).toString();

function resultLinesOf(output: string): string {
  const lines = unique(output.slice(-4 * MAX_CHARS.error).match(RESULT_LINE) ?? []);
  return Buffer.from(stripControls(lines.slice(-MAX_RESULT_LINES).join('\n'))).toString();
}

const isMessage = ({ kind }: KeptStep): boolean => kind === 'user' || kind === 'assistant' || kind === 'answer';

const TEXT_FIELDS = ['text', 'command', 'output', 'input', 'question', 'answer', 'error', 'message', 'path'] as const;
type Texts = Partial<Record<(typeof TEXT_FIELDS)[number], string>>;

const sizeOf = (step: KeptStep): number =>
  TEXT_FIELDS.reduce((sum, field) => sum + ((step as Texts)[field]?.length ?? 0), 80 + 10 * (step.lines?.length ?? 0));

/** Identifies a step within its conversation, however its text was redacted. */
const momentOf = ({ kind, at }: KeptStep): string => `${kind} ${at}`;

/** Turns events into the steps that are kept: what was said, the commands, the errors and the edited paths. */
export class Condenser {
  private readonly known = new KnownSecrets();
  private steps: KeptStep[];
  private readonly scrubbed: WeakSet<KeptStep>;
  private size: number;

  /** `place` is the conversation's worktree, with the roots of all worktrees. `earlier` is what was already kept. */
  constructor(
    private readonly place: Place & { roots: string[] },
    private readonly cwd: string,
    earlier: KeptStep[] = [],
  ) {
    this.steps = [...earlier];
    this.scrubbed = new WeakSet(earlier);
    this.size = sum(earlier.map(sizeOf));
  }

  /** True when the events revealed a secret that could appear without a label elsewhere in the conversation. */
  get hasSecrets(): boolean {
    return this.known.size > 0;
  }

  add(event: ConversationEvent): void {
    const step = this.condense(event);
    if (!step) return;
    const last = this.steps.at(-1);
    // Some agents report a stop after each reply. Only the last one of a turn tells how it ended.
    if (last?.kind === 'stop' && !last.message && step.kind !== 'user') this.steps.pop();
    this.steps.push(step);
    this.size += sizeOf(step);
    if (this.size > 1.25 * MAX_COPY_CHARS) this.shrink();
  }

  /** True when these steps have all that was added, and more. */
  isPartOf(steps: KeptStep[]): boolean {
    const moments = new Set(steps.map(momentOf));
    const isTurn = ({ kind }: KeptStep): boolean => kind !== 'stop' && kind !== 'unknown-format';
    const own = this.steps.filter(isTurn);
    return own.length < steps.filter(isTurn).length && own.every((step) => moments.has(momentOf(step)));
  }

  /** Puts these steps first, in the place of those that repeat them. */
  startWith(steps: KeptStep[]): void {
    const moments = new Set(steps.map(momentOf));
    this.steps = [...steps.map((step) => ({ ...step })), ...this.steps.filter((step) => !moments.has(momentOf(step)))];
  }

  finish(): KeptStep[] {
    const fresh = this.steps.filter((step) => !this.scrubbed.has(step));
    const knownBefore = this.known.size;
    for (const step of fresh) this.scrubStep(step);
    if (this.known.size > knownBefore) for (const step of fresh) this.scrubStep(step);
    return this.steps;
  }

  scrub(text: string): string {
    return scrub(this.place, text, this.known);
  }

  private scrubStep(step: KeptStep): void {
    for (const field of TEXT_FIELDS) {
      const text = (step as Texts)[field];
      if (text) (step as Texts)[field] = this.scrub(text);
    }
    if (step.kind === 'todos') step.todos = step.todos.map((todo) => ({ ...todo, text: this.scrub(todo.text) }));
  }

  private learn(text: string, source: string): void {
    const hasMany = text.length > SEARCHED_CHARS.usual && NAMES_SECRETS.test(source.slice(0, MAX_CHARS.command));
    const start = stripControls(text.slice(0, hasMany ? SEARCHED_CHARS.ofSecrets : SEARCHED_CHARS.usual));
    this.known.learn(start, findSecrets(start));
  }

  private condense(event: ConversationEvent): KeptStep | undefined {
    if (event.kind === 'command') this.learn(event.output, event.command);
    if (event.kind === 'tool') this.learn(event.output, event.input);
    if (event.kind === 'edit' && NAMES_SECRETS.test(event.path))
      this.learn(event.added?.().join('\n') ?? '', event.path);
    switch (event.kind) {
      case 'user':
      case 'assistant':
      case 'summary':
        return { ...event, text: clipped(event.text, MAX_CHARS.message) };
      case 'answer': {
        const [question, answer] = [clipped(event.question, MAX_CHARS.error), clipped(event.answer, MAX_CHARS.message)];
        return { ...event, question, answer };
      }
      case 'command': {
        const output = event.failed ? clipped(event.output, MAX_CHARS.error) : resultLinesOf(event.output);
        return { ...event, command: clipped(event.command, MAX_CHARS.command), output };
      }
      case 'tool': {
        if (!event.failed) return undefined;
        const [input, output] = [clipped(event.input, MAX_CHARS.command), clipped(event.output, MAX_CHARS.toolError)];
        return { ...event, input, output };
      }
      case 'edit': {
        const { at, added, error, bySubagent } = event;
        // An edit's error message quotes the file, so it is not kept.
        const lines = added && !error ? lineHashes(added()) : undefined;
        return { kind: 'edit', at, path: this.pathOf(event.path), error: error && 'failed', bySubagent, lines };
      }
      case 'stop':
        return { ...event, resetsAt: undefined, message: event.message && clipped(event.message, MAX_CHARS.error) };
      default:
        return { ...event };
    }
  }

  private pathOf(given: string): string {
    const inProject = (path: string): string | undefined => {
      const root = this.place.roots.find((one) => isInside(one, path));
      return root && relativePath(root, path).replace(INNER_WORKTREE, '');
    };
    const path = resolve(this.cwd, given);
    return stripControls(inProject(path) ?? inProject(realPathOrSame(path)) ?? path);
  }

  private shrink(): void {
    const dropWhile = (isSpared: (step: KeptStep) => boolean): void => {
      this.steps = this.steps.filter((step, index) => {
        if (this.size <= MAX_COPY_CHARS || index <= OPENING_STEPS || isSpared(step)) return true;
        this.size -= sizeOf(step);
        return false;
      });
    };
    this.size = sum(this.steps.map(sizeOf));
    if ((this.steps[OPENING_STEPS] as Texts).output !== (GAP as Texts).output)
      this.steps.splice(OPENING_STEPS, 0, { ...GAP });
    const recent = new Set(this.steps.slice(-10 * OPENING_STEPS));
    dropWhile((step) => isMessage(step) || step.kind === 'edit' || recent.has(step));
    dropWhile(() => false);
  }
}
