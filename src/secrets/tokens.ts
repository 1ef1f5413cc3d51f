import type { Secret } from './detector.ts';
import { isName, isRandom } from './shapes.ts';

/** Credentials with a known prefix: the kind, its prefixes, and what follows. Specific kinds come first. */
const TOKEN_FORMATS: [kind: string, prefixes: string, rest: RegExp][] = [
  ['anthropic-key', 'sk-ant-', /[\w-]{16,}/y],
  ['api-key', 'sk-', /(?=[\w-]{0,200}?(?:\d|[a-z][A-Z]))[\w-]{20,}/y],
  ['aws-key', 'AKIA ASIA ABIA ACCA', /[A-Z0-9]{16}(?![A-Za-z0-9])/y],
  ['github-token', 'ghp_ gho_ ghu_ ghs_ ghr_ github_pat_', /\w{20,}/y],
  ['gitlab-token', 'glpat- glptt- glrt- gldt-', /[\w-]{20,}/y],
  ['google-key', 'AIza GOCSPX- 1//0', /[\w-]{24,}/y],
  ['google-key', 'ya29.', /[\w.-]{19,}[\w-]/y],
  ['stripe-key', 'sk_live_ sk_test_ rk_live_ rk_test_ whsec_', /[A-Za-z0-9+/]{10,}/y],
  ['slack-token', 'xoxa- xoxb- xoxe- xoxo- xoxp- xoxr- xoxs- xapp-', /[\w-]{10,}/y],
  ['api-key', 'npm_ hf_ gsk_ xai- pplx- r8_ lin_api_ ntn_ sbp_ shpat_ shpss_ dop_v1_', /[A-Za-z0-9]{30,}/y],
  ['api-key', 'pypi-AgE dckr_pat_ hvs. hvb. AGE-SECRET-KEY-1', /[\w-]{24,}/y],
  ['api-key', 'SG.', /[\w-]{20,200}\.[\w-]{20,}/y],
  ['jwt', 'eyJ', /(?:(?![_-]eyJ)[\w-]){8,4000}\.[\w-]{8,}\.[\w-]*/y],
  ['webhook', 'hooks.slack.com/services/ hooks.slack.com/triggers/ discord.com/api/webhooks/', /[\w/-]{20,}/y],
];

const FORMATS = new Map(
  TOKEN_FORMATS.flatMap(([kind, prefixes, rest]) =>
    prefixes.split(' ').map((prefix) => [prefix, { kind, rest }] as const),
  ),
);
// One search for all the prefixes is several times faster than one for each format.
const ANY_PREFIX = new RegExp([...FORMATS.keys()].join('|').replaceAll('.', '\\.'), 'g');
/** The end of a word, as in `task-…`. An escaped newline, as JSON has, is not one, nor is a URL's `%20` or a colour code. */
const WORD_END = /(?<!\\(?=[nrt])|%\d|\[[\d;]*(?=[mK]))[A-Za-z0-9]$/;
/** Such a prefix is too rare to be chance, even inside a word, when random text follows. */
const DISTINCTIVE_PREFIX = /^.{3,}[_-]$/;
const BLANKED_OUT = /[xX]{8}$/;

export function findTokens(text: string): Secret[] {
  const found: Secret[] = [];
  ANY_PREFIX.lastIndex = 0;
  for (let match = ANY_PREFIX.exec(text); match; match = ANY_PREFIX.exec(text)) {
    const format = FORMATS.get(match[0]);
    const isInWord = WORD_END.test(text.slice(Math.max(0, match.index - 16), match.index));
    if (!format || (isInWord && !DISTINCTIVE_PREFIX.test(match[0]))) continue;
    // Only the head is tested first, since reading a long word to its end at every prefix would be slow.
    const head = /^[\w+/.-]*/.exec(text.slice(ANY_PREFIX.lastIndex, ANY_PREFIX.lastIndex + 32))?.[0] ?? '';
    if (isInWord && !isRandom(head)) continue;
    format.rest.lastIndex = ANY_PREFIX.lastIndex;
    const rest = format.rest.exec(text)?.[0];
    if (!rest) continue;
    ANY_PREFIX.lastIndex += rest.length;
    // A class such as `sk-folding-cube-wrapper-2` has the prefix by chance.
    if (match[0] === 'sk-' && isName(rest) && rest === rest.toLowerCase()) continue;
    if (!BLANKED_OUT.test(rest)) found.push({ kind: format.kind, start: match.index, end: ANY_PREFIX.lastIndex });
  }
  return found;
}
