// Left alone, the bundler gives a hook over a hundred small chunks, and Node spends longer on opening them than on their
// code. So files that the same hurried commands load are put in one chunk.

const TOOL = ['hooks/index', 'agents/claude/hooks'];
const TURN = [...TOOL, 'hooks/turn'];
const ANCHORS = ['memory/anchors/false-alarms', 'code/anchors/follow'];

/** What each command that is waited for usually loads with `import()`, as patterns of paths in src/. */
const HURRIED = {
  cli: ['cli/index'],
  tool: [...TOOL, 'hooks/capture/fixes'],
  edit: [...TOOL, 'hooks/rules'],
  stop: [...TURN, 'hooks/capture/turn'],
  prompt: [...TURN, 'hooks/capture/(turn|keep)', 'hooks/(recall|claims)'],
  start: [...TURN, ...ANCHORS, 'hooks/brief', 'handoff/preview'],
  search: [
    ...ANCHORS,
    'cli/index',
    'cli/commands/memory/search',
    'history/add-past',
    'agents/claude/(notes|transcripts)',
  ],
  check: ['cli/index', 'cli/commands/check', 'agents/.+/layout', 'code/anchors/follow', 'memory/anchors/quotes'],
};

/** What these import is kept apart, so that a hook's rare step or another agent's reader does not bring all of `check`. */
const shared = ['(agents|code|hooks|workspace)/.+'];

/** Given the bundler's own `chunks`, returns a function that names a file's chunk after the commands that load it. */
export function nameByUsers(chunks) {
  const byName = new Map(chunks.map((chunk) => [chunk.fileName, chunk]));
  const chunksWith = (pattern) => {
    const path = new RegExp(`/src/${pattern}\\.ts$`);
    const found = chunks.filter(({ facadeModuleId: id }) => path.test(id?.replaceAll('\\', '/')));
    if (found.length === 0) throw new Error(`.config/chunks.mjs lists src/${pattern}.ts, which no import() loads`);
    return found;
  };
  const users = new Map();
  for (const [command, patterns] of Object.entries({ ...HURRIED, shared })) {
    const loaded = new Set(patterns.flatMap(chunksWith));
    for (const chunk of loaded) {
      for (const name of chunk.imports) if (byName.has(name)) loaded.add(byName.get(name));
      for (const id of chunk.moduleIds) users.set(id, [...(users.get(id) ?? []), command]);
    }
  }
  return (id) => (users.get(id)?.[0] in HURRIED ? users.get(id).join('-') : undefined);
}
