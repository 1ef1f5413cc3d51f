import type { Checker, Finding } from '../src/drift/index.ts';
import { findSecrets, isCertain } from '../src/secrets/index.ts';

/** A shorter value, in no vendor's format and in a text for any project, only shows what a key looks like. */
const SHORTEST_KEY = 20;

export const secret: Checker = {
  id: 'secret',
  severity: 'error',
  why: "A key in a page is in git's history and in every prompt.",
  codes: { SECRET: 'A page holds a credential. The report never repeats it' },
  samples: {
    pass: [
      'Set `GITHUB_TOKEN=<your token>`.',
      'Set `SLACK_TOKEN=xoxb-your-bot-token`.',
      'The tests run with `GATEWAY_TOKEN=e2e-test-token`.',
      '```sh\nPATH_SECRET="/private_$(openssl rand -hex 16)"\n```',
      { '.claude/skills/keys/SKILL.md': 'Never commit `MAIL_SECRET=k3Qz8LmPw2`.' },
    ],
    // The token is written in two parts, so that no scanner takes this file for a leak.
    fail: [['Use the token ghp', 'R4nd0mV4lu3Th4tIsN0tR34lBut1sL0ngEn0'].join('_')],
  },
  *check({ pages }): Iterable<Finding> {
    for (const page of pages) {
      for (const found of findSecrets(page.text)) {
        const { kind, start, end } = found;
        const isTeachingSample = page.kind === 'skill' && kind === 'secret' && end - start < SHORTEST_KEY;
        // Only what saving would have replaced fails a check.
        const suspicious = isTeachingSample || !isCertain(page.text, found);
        yield {
          page,
          offset: start,
          text: `[redacted ${kind}]`,
          code: 'SECRET',
          suspicious,
          message: `the page holds a credential (${kind}): remove it, and revoke it`,
        };
      }
    }
  },
};
