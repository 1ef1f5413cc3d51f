// Seeded text whose words follow Zipf's law, as real notes do. The commonest are the ones that queries use.
const COMMON =
  `the payment retry worker queue time out cache request user service database token build test error deploy
  schema index client server session config module handler event job lock file path migration limit response`.split(
    /\s+/,
  );
const VOCABULARY = 20_000;
const TYPES = ['decision', 'note', 'gotcha', 'what-changed', 'problem-solution', 'discovery'];

function writer() {
  let state = 1;
  const random = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
  const word = () => {
    const rank = Math.floor(VOCABULARY ** random()) - 1;
    return COMMON[rank] ?? [...String(rank)].map((digit) => 'ka lo mi nu pe ra si to vu ze'.split(' ')[digit]).join('');
  };
  return (count) => Array.from({ length: count }, word).join(' ');
}

/** `{ path: text }` for records of about 800 bytes, ten minutes apart, up to now. */
export function syntheticRecords(count) {
  const words = writer();
  const records = Array.from({ length: count }, (_, index) => {
    const type = TYPES[index % TYPES.length];
    const date = new Date(Date.now() - (count - index) * 600_000).toISOString();
    const file = `.mixai/${type === 'decision' ? 'decisions' : 'notes'}/${date.slice(0, 10)}-record-${index}.md`;
    const body = `${words(50)} in \`src/${words(1)}/${words(1)}.ts\`.\n\n${words(50)}.`;
    return [
      file,
      `---\ntype: ${type}\ndate: ${date}\nby: claude\ntags:\n  - ${words(1)}\n---\n# ${words(6)}\n\n${body}\n`,
    ];
  });
  return Object.fromEntries(records);
}

/** `{ path: text }` for private handoffs of 16 KB, the most that mixai writes, six hours apart on twenty branches. */
export function syntheticHandoffs(count) {
  const words = writer();
  const handoffs = Array.from({ length: count }, (_, index) => {
    const date = new Date(Date.now() - (count - index) * 21_600_000).toISOString();
    const fields = `by: ${index % 3 ? 'claude' : 'codex'}\nended_by: ${index % 4 ? 'completed' : 'usage_limit'}`;
    let text = `---\ndate: ${date}\nbranch: work-${Math.floor((index * 20) / count)}\n${fields}\n---\n# ${words(6)}\n`;
    while (text.length < 16_000) text += `\n## ${words(2)}\n\n> ${words(40)}\n\n- ${words(20)}\n- ${words(20)}\n`;
    return [`.git/mixai/handoffs/${date.slice(0, 10)}-handoff-${index}/HANDOFF.md`, text];
  });
  return Object.fromEntries(handoffs);
}

export function syntheticTranscript(bytes) {
  const words = writer();
  let text = '';
  while (text.length < bytes) text += `## User\n\n${words(20)}\n\n## Claude Code\n\n${words(150)}\n\n${words(150)}\n\n`;
  return text;
}
