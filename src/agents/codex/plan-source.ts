import { MEBIBYTE } from '../../util/index.ts';
import { openTodos, type Todo } from '../conversation.ts';

const STRING = String.raw`"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\x60(?:[^\x60\\]|\\[\s\S])*\x60`;
const TOKEN = new RegExp(String.raw`//.*|/\*[\s\S]*?(?:\*/|$)|${STRING}|[\w$]+|\S`, 'g');
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '' };
const MAX_SOURCE_CHARS = MEBIBYTE;

function stringValue(token: string | undefined): string | undefined {
  if (!token || token.length < 2 || !/^["'`]/.test(token)) return undefined;
  return token
    .slice(1, -1)
    .replace(/\\(?:u([\da-f]{4})|([\s\S]))/gi, (_, code?: string, character = '') =>
      code ? String.fromCharCode(Number.parseInt(code, 16)) : (ESCAPES[character] ?? character),
    );
}

/** Each `{ step: "…", status: "…" }` written out in these tokens. */
function literalSteps(tokens: string[]): { text: string; status?: string }[] {
  const steps: { text: string; status?: string }[] = [];
  let fields: Record<string, string | undefined> = {};
  for (const [index, token] of tokens.entries()) {
    if (token === '}' && fields.step) steps.push({ text: fields.step, status: fields.status });
    if (token === '{' || token === '}') fields = {};
    const key = tokens[index + 1] === ':' ? (stringValue(token) ?? token) : undefined;
    if (key === 'step' || key === 'status') fields[key] = stringValue(tokens[index + 2]);
  }
  return steps;
}

/**
 * The open steps of the last plan that a code-mode script sets. The plan exists only as JavaScript,
 * which is read as text and never run. Undefined when it sets no plan, and empty when its steps are computed.
 */
export function planInSource(source: string): Todo[] | undefined {
  if (!source.includes('update_plan')) return undefined;
  if (source.length > MAX_SOURCE_CHARS) return [];
  const tokens = (source.match(TOKEN) ?? []).filter((token) => !/^\/[/*]/.test(token));
  const call = tokens.findLastIndex((token, index) => token === 'update_plan' && tokens[index + 1] === '(');
  if (call < 0) return undefined;
  const inCall = literalSteps(tokens.slice(call));
  // The steps may have been put in a variable, after any earlier call.
  const earlierCall = tokens.slice(0, call).lastIndexOf('update_plan');
  const steps = inCall.length > 0 ? inCall : literalSteps(tokens.slice(earlierCall + 1, call));
  return openTodos([...new Map(steps.map((step) => [step.text, step])).values()]);
}
