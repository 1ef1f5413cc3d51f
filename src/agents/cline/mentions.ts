/** Cline would attach, unredacted, a file that is named as `@name` after a space, or as `@./name` anywhere. */
export const withoutMentions = (prompt: string): string =>
  prompt.replace(/(?<=^|\s)@(?=\S)/g, '\\@').replace(/@(?="?(?:~|\.\.?)?\/)/g, '@\\');
