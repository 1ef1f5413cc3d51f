import { findSecrets } from '../../../secrets/index.ts';
import { escapeRegExp } from '../../../util/index.ts';
import { mapTexts, mapValues, type Server, VARIABLE, variable, variableName } from './server.ts';

// In a server's entry, a name is evidence enough: nothing there is prose or an example.
const SECRET_NAME =
  /(?:TOKEN|SECRET|PASSWORD|PASSWD|APIKEY|(?:^|_)(?:KEY|PASS|PASSPHRASE|PWD|PW|PAT|AUTH|AUTHORIZATION|COOKIE|CREDENTIALS?|SIGNATURE|SIG|DSN))(?:_?\d+)?$/;
const HARMLESS_VALUE =
  /^(?:true|false|none|oauth|\d{1,3}|)$|^(?:\.{0,2}|~)\/[\w.-]+(?:\/|\.\w+$)|^\$\{(?:workspaceFolder|userHome)/i;
const SCHEME = /^(?:bearer|basic|token) +/i;
/** Matches a long run of letters and digits, as in a URL with an embedded key. */
const OPAQUE = /[\w=-]{24,}/g;
/** The name in `--token=x`, `TOKEN=x`, `?key=x`, `X-Api-Key: x` and `"apiKey":"x"`, and ahead of it, the value. */
const NAMED_VALUE =
  /(?<=^|[?&\s=;"])([\w.-]{1,60})(?:=|"?: ?"?)(?=((?:(?:bearer|basic|token) +)?(?:'[^']{1,4096}'|[^&\s"]{1,4096})))/gi;
/** An argument that is one setting, as after `-e` or `--header`. Its value runs to the end, spaces and all. */
const WHOLE_SETTING = /^((?:--[\w-]+=)??([\w.-]{1,60})(?:=|: ))(.+)$/s;
const SCRIPT_FLAG = /^(?:-\w?c|\/c|-command)$/i;
/** What stands before a digest that pins an image, or a commit that pins a package. */
const PIN = /(?:\bsha\d{1,3}:|[@#])$/;
/** A shorter secret, such as "admin", may stand elsewhere as an ordinary word. */
const MIN_REPEATED_CHARS = 6;
const IDENTIFIER_NAME = /(?:^|_)(?:ID|SHA|HASH|COMMIT|REV)$/;

const hasReference = (text: string): boolean => text.search(VARIABLE) >= 0;
const isOpaque = (run: string): boolean =>
  /\d/.test(run) && (/^[\da-f-]{32,}$/i.test(run) || (run.match(/\d[A-Za-z]|[a-z][A-Z]/g)?.length ?? 0) >= 6);
const isNamedSecret = (name: string, value: string): boolean =>
  SECRET_NAME.test(variableName(name)) && !HARMLESS_VALUE.test(value) && !hasReference(value) && !/^\$\w+$/.test(value);

function holdsSecret(name: string, value: string): boolean {
  const literal = value.replace(VARIABLE, '$VAR');
  const hasKeyShape = !IDENTIFIER_NAME.test(variableName(name)) && (literal.match(OPAQUE) ?? []).some(isOpaque);
  const hasNamedPart = [...value.matchAll(NAMED_VALUE)].some(([, key = '', part = '']) => isNamedSecret(key, part));
  return isNamedSecret(name, value) || hasKeyShape || hasNamedPart || findSecrets(`${name}=${literal}`).length > 0;
}

/** The server with a variable in the place of each literal secret, and a note for each. */
export function withoutSecrets(serverName: string, original: Server): { server: Server; notes: string[] } {
  const notes: string[] = [];
  const names = new Map<string, string>();
  const refer = (wanted: string, secret: string, where: string): string => {
    let name = wanted;
    for (let count = 2; (names.get(name) ?? secret) !== secret; count++) name = `${wanted}_${count}`;
    names.set(name, secret);
    notes.push(
      `a value in ${where} looks like a secret, so the variable ${name} stands for it. Set that in the environment.`,
    );
    return variable(name);
  };
  const referAfterScheme = (key: string, value: string, where: string): string => {
    const scheme = SCHEME.exec(value)?.[0] ?? '';
    return scheme + refer(variableName(serverName, scheme ? 'token' : key), value.slice(scheme.length), where);
  };
  const server = mapTexts(original, (text) =>
    text.replace(VARIABLE, (whole, name, fallback) =>
      fallback && holdsSecret(name, fallback) ? refer(name, fallback, `the default of ${name}`) : whole,
    ),
  );
  const where = server.transport === 'stdio' ? 'its arguments' : 'its address';
  const cleanPart = (text: string, index: number): string => {
    const flag = server.target[index - 1] ?? '';
    if (/^--?[\w-]+$/.test(flag) && !text.startsWith('-') && isNamedSecret(flag, text))
      return referAfterScheme(flag, text, where);
    const [, label = '', key = '', value = ''] = WHOLE_SETTING.exec(text) ?? [];
    if (server.transport === 'stdio' && !SCRIPT_FLAG.test(flag) && isNamedSecret(key, value))
      return label + referAfterScheme(key, value, where);
    const named = [...text.matchAll(NAMED_VALUE)].reduceRight(
      (rest, { 0: label, 1: key = '', 2: value = '', index }) => {
        const at = index + label.length;
        const isSecret = rest.startsWith(value, at) && isNamedSecret(key, value);
        return isSecret
          ? rest.slice(0, at) + referAfterScheme(key, value, where) + rest.slice(at + value.length)
          : rest;
      },
      text,
    );
    const shaped = findSecrets(named).reduceRight((rest, { kind, start, end }) => {
      const secret = rest.slice(start, end);
      const name = variableName(serverName, kind === 'password' ? kind : 'token');
      return secret.includes('${') ? rest : rest.slice(0, start) + refer(name, secret, where) + rest.slice(end);
    }, named);
    if (flag.startsWith('-') && IDENTIFIER_NAME.test(variableName(flag))) return shaped;
    return shaped.replace(OPAQUE, (run, at) =>
      isOpaque(run) && !(PIN.test(shaped.slice(0, at)) && /^[\da-f]+$/.test(run))
        ? refer(variableName(serverName, 'key'), run, where)
        : run,
    );
  };
  const env = mapValues(server.env, (value, key) =>
    holdsSecret(key, value) ? refer(/^\w+$/.test(key) ? key : variableName(key), value, key) : value,
  );
  const headers = mapValues(server.headers, (value, key) =>
    holdsSecret(key, value) ? referAfterScheme(key, value, `the header ${key}`) : value,
  );
  const cleaned = { ...server, env, headers, target: server.target.map(cleanPart) };
  return { server: mapTexts(cleaned, (text) => withoutRepeats(text, names)), notes };
}

/** A secret that was recognised by its name in one place may occur in another with no name. */
function withoutRepeats(text: string, secrets: Map<string, string>): string {
  return [...secrets]
    .filter(([, secret]) => secret.length >= MIN_REPEATED_CHARS)
    .sort(([, a], [, b]) => b.length - a.length)
    .reduce((rest, [name, secret]) => {
      const standing = new RegExp(`${VARIABLE.source}|(?<![\\w-])${escapeRegExp(secret)}(?![\\w-])`, 'g');
      return rest.replace(standing, (whole, referred, fallback) => {
        if (referred === undefined) return variable(name);
        return fallback?.includes(secret) ? variable(referred) : whole;
      });
    }, text);
}
