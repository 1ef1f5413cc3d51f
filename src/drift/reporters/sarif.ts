import packageJson from '../../../package.json' with { type: 'json' };
import { shortHash } from '../../util/index.ts';
import type { Checker } from '../contract.ts';
import type { DriftReport, Issue } from '../report.ts';

const LEVELS = { error: 'error', warning: 'warning', info: 'note' };

/** Braces and square brackets are SARIF's own placeholders and links. */
function toMessage(text: string): { text: string } {
  return { text: text.replace(/[[\]]/g, '\\$&').replace(/[{}]/g, '$&$&') };
}

function toResult({ code, severity, file, line, column, text, message, fix }: Issue, prefix: string): object {
  const artifactLocation = {
    uri: (prefix + file).split('/').map(encodeURIComponent).join('/'),
    uriBaseId: '%SRCROOT%',
  };
  const region = {
    startLine: line,
    startColumn: column,
    endLine: line,
    endColumn: fix === undefined ? undefined : column + text.length,
  };
  const replacements = [{ deletedRegion: region, insertedContent: { text: fix } }];
  return {
    ruleId: code,
    level: LEVELS[severity],
    message: toMessage(message),
    locations: [{ physicalLocation: { artifactLocation, region } }],
    partialFingerprints: {
      'claim/v1': shortHash(`${file}\0${code}\0${text}`, 32),
    },
    fixes: fix === undefined ? undefined : [{ artifactChanges: [{ artifactLocation, replacements }] }],
  };
}

/** SARIF 2.1.0, with one rule for each code. `prefix` leads from the top of the checkout to the project. */
export function renderSarif({ issues, notes, score }: DriftReport, prefix: string, checkers: Checker[]): string {
  const rules = checkers.flatMap(({ id, why, codes, severity }) =>
    Object.entries(codes).map(([code, meaning]) => ({
      id: code,
      shortDescription: { text: meaning },
      fullDescription: { text: why },
      // GitHub's code scanning asks for it, though SARIF does not.
      help: { text: `${meaning}. ${why}` },
      defaultConfiguration: { level: LEVELS[severity] },
      properties: { tags: [id] },
    })),
  );
  const run = {
    tool: { driver: { name: 'mixai', version: packageJson.version, rules } },
    columnKind: 'utf16CodeUnits',
    invocations: [
      {
        executionSuccessful: true,
        toolExecutionNotifications: notes.map((text) => ({ level: 'note', message: toMessage(text) })),
      },
    ],
    results: issues.map((issue) => toResult(issue, prefix)),
    properties: { score },
  };
  return JSON.stringify(
    { $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] },
    null,
    2,
  );
}
