import type { ConversationEvent } from '../../agents/index.ts';
import { git } from '../../git/index.ts';
import { findHandoffPrompt } from '../../handoff/index.ts';
import { codeBlock, inlineCode, inlineText } from '../../markdown/index.ts';
import type { Project } from '../../project/index.ts';
import { redact } from '../../secrets/index.ts';
import { clip, oneLine } from '../../util/index.ts';
import { anyOf } from '../../wording/index.ts';
import { editedFiles } from './fixes.ts';
import type { Capture } from './keep.ts';

/** A larger change is a rewrite, which its commit describes better. */
const MAX_CHANGED_LINES = 12;
const MAX_FILES = 3;
const REQUEST_CHARS = 200;

// `.env` is not listed, because what it holds must not be copied anywhere.
const CONFIGURATION_FILE = anyOf(
  String.raw`(?:^|/)(?:package\.json|[jt]sconfig[\w.-]*\.json|biome\.jsonc?|pyproject\.toml|setup\.cfg|requirements[\w-]*\.txt|Cargo\.toml|go\.mod|Gemfile|pom\.xml|build\.gradle(?:\.kts)?)$`,
  String.raw`(?:^|/)(?:Dockerfile[\w.-]*|(?:docker-)?compose[\w.-]*\.ya?ml|\.nvmrc|\.tool-versions|\.env\.(?:example|sample)|\.(?:eslint|prettier|babel)rc[\w.]*)$`,
  String.raw`(?:^|/)(?:\.github/workflows/[^/]+|\.gitlab-ci\.yml|[\w.-]+\.config\.\w+|[\w.-]+\.conf|application[\w-]*\.(?:properties|ya?ml))$`,
);

function changedLines(project: Project, file: string): string[] {
  const flags = ['--unified=0', '--no-ext-diff', '--no-textconv'];
  const diff = git(project, ['diff', ...flags, 'HEAD', '--', `:(literal)${file}`]) ?? '';
  // The diff is redacted before it is clipped, since no pattern would match a partial secret.
  return redact(diff)
    .split('\n')
    .filter((line) => /^[-+](?!\+\+ |-- ).*\S/.test(line));
}

/** The small changes that a turn made to configuration files, each with the request that led to it. */
export function configurationChanges(project: Project, cwd: string, turn: ConversationEvent[]): Capture[] {
  const request = turn[0]?.kind === 'user' && !findHandoffPrompt(turn[0].text) ? turn[0].text : '';
  const reason = request && `, for the request: ${inlineText(clip(oneLine(redact(request)), REQUEST_CHARS))}`;
  const files = editedFiles(project, cwd, turn).filter((file) => CONFIGURATION_FILE.test(file));
  return files.slice(0, MAX_FILES).flatMap((file) => {
    const lines = changedLines(project, file).map((line) => clip(line, REQUEST_CHARS));
    if (lines.length === 0 || lines.length > MAX_CHANGED_LINES) return [];
    const gist = oneLine((lines.find((line) => line.startsWith('+')) ?? lines[0] ?? '').slice(1)).replace(/,$/, '');
    const text = `${inlineCode(file)} was changed${reason || '.'}\n\n${codeBlock(lines.join('\n'))}`;
    return { type: 'what-changed', title: `Changed ${file}: ${clip(gist, 60)}`, text, files: [file], subject: file };
  });
}
