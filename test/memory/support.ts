export const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString();

/** A record's file as a person would write it. */
export function record(text, fields = {}) {
  const lines = Object.entries(fields).map(([key, value]) => `${key}: ${value}\n`);
  return `${lines.length > 0 ? `---\n${lines.join('')}---\n` : ''}${text}\n`;
}

/** Files by their path in the store. */
/** Files by their paths in the store. Without git, `local/` is where its name says. */
export const inStore = (files, { git = true } = {}) =>
  Object.fromEntries(
    Object.entries(files).map(([path, text]) => [
      git && path.startsWith('local/') ? path.replace('local', '.git/mixai') : `.mixai/${path}`,
      text,
    ]),
  );

export const idsOf = ({ hits }) => hits.map(({ id }) => id);
export const search = (workspace, ...args) => idsOf(workspace.json(['memory', 'search', ...args]));
export const add = (workspace, ...args) => workspace.json(['memory', 'add', ...args]);

/** A file that changed this instant is not cached yet. */
export const settle = () => new Promise((done) => setTimeout(done, 30));
