import type { Checker, Finding, Repo } from '../src/drift/index.ts';
import { findSecrets, isCertain } from '../src/secrets/index.ts';

/** A shorter value, in no vendor's format and in a text for any project, only shows what a key looks like. */
const SHORTEST_KEY = 20;
/** Matches a server on the reader's own machine, such as a mock, whose key is of no use elsewhere. */
const LOCAL_SERVER = /^@(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])(?![\w@-]|\.\w)/;
/** Matches what a script puts after a key's name to find or replace it, as in `s|KEY=.*|KEY=$NEW|`. */
const PATTERN = /^\.[*+]|=\$[A-Z_]/;
/** Matches a JWT that has no signature, and so proves nothing. */
const UNSIGNED = /^eyJ[\w-]+\.[\w-]+\.?$/;
/** Matches a key that its vendor means to be shipped in a web page: PostHog's, Stripe's, Supabase's and Mapbox's. */
const PUBLISHABLE = /^(?:phc_|pk_(?:live|test)_|sb_publishable_|pk\.eyJ)/;
const NAMED_PUBLIC = /(?<![a-z])(?:public|publishable|anon)[_-]?(?:api[_-]?)?key(?:token)?\W{1,4}$/i;
const SETS_UP_TESTS =
  /(?:^|\/)(?:(?:docker-)?compose[\w.-]*\.ya?ml|\.env\.(?:example|sample|template|test)|\.github\/workflows\/.*)$/;
// These are written in two parts, so that no scanner takes this file for a leak.
const TOKEN = ['ghp', 'R4nd0mV4lu3Th4tIsN0tR34lBut1sL0ngEn0'].join('_');
const KEY = ['7c1e94b0d6a3', '4f58b2e7190ac53d86f4'].join('');

/** True for a short password that a Compose file, a workflow or a sample .env sets, as for a database to test with. */
function isForTests(password: string, repo: Repo): boolean {
  const setsIt = (line: string): boolean =>
    /(?:PASSWORD|SECRET|KEY|TOKEN)["']?[:=] *["']?([^\s"']+)/.exec(line)?.[1] === password;
  const files = repo.files.files.filter(
    (path) => SETS_UP_TESTS.test(path) && !/prod|deploy|release|publish|stag/i.test(path),
  );
  return password.length < SHORTEST_KEY && files.some((path) => repo.read(path)?.split('\n').some(setsIt));
}

export const secret: Checker = {
  id: 'secret',
  severity: 'error',
  why: "A key in a page is in git's history and in every prompt.",
  codes: { SECRET: 'A page holds a credential. The report never repeats it' },
  samples: {
    pass: [
      'Set `GITHUB_TOKEN=<your token>`.',
      'Set `SLACK_TOKEN=xoxb-your-bot-token`.',
      'Run `sed -i "s|^PAYMENTS_API_KEY=.*|PAYMENTS_API_KEY=$KEY|" .env`.',
      `The server must refuse ${['eyJhbGciOiJub25lIn0', 'eyJzdWIiOiJzaG9wLWFkbWluIiwicm9sZSI6Im93bmVyIn0'].join('.')}.`,
      `Events go out with \`POSTHOG_API_KEY=phc_${KEY}\`.`,
      'It fails to load `System.Text, PublicKeyToken=cc7b13ffcd2ddd51`.',
      `curl -H "Authorization: Bearer ${['eyJhbGciOiJIUzI1NiJ9', 'eyJzdWIiOiJzaG9wLWFkbWluIn0', KEY].join('.')}" http://localhost:3000`,
      'It prints `VAPID_PRIVATE_KEY=#{vapid_key.private_key}`.',
      'The tests run with `GATEWAY_TOKEN=e2e-test-token`.',
      '```sh\nPATH_SECRET="/private_$(openssl rand -hex 16)"\n```',
      `The mock listens at \`http://${KEY}@localhost:9000/1\`.`,
      { '.claude/skills/keys/SKILL.md': 'Never commit `MAIL_SECRET=k3Qz8LmPw2`.' },
      {
        'AGENTS.md': 'Tests use `DB_PASSWORD=k3Qz8LmPw2`.',
        'compose.yml': 'services:\n  db:\n    environment:\n      DB_PASSWORD: k3Qz8LmPw2',
      },
    ],
    fail: [
      `Set \`S3_PUBLIC_BUCKET_SECRET_KEY=${KEY}\`.`,
      `Set \`CANON_API_SECRET=${KEY}\`.`,
      {
        'AGENTS.md': 'Set `DB_PASSWORD=k3Qz8LmPw2Xy`.',
        '.github/workflows/deploy.yml': 'env:\n  DB_PASSWORD: k3Qz8LmPw2Xy',
      },
      `Use the token ${TOKEN}`,
      { 'AGENTS.md': 'Log in with `DB_PASSWORD=k3Qz8LmPw2`.', 'compose.prod.yml': 'DB_PASSWORD: k3Qz8LmPw2' },
      `Clone http://${TOKEN}@localhost:9000/shop.git`,
      `Report to https://${KEY}@localhost.shop.dev/1`,
      `Connect to postgres://shop:${KEY}@localhost/shop`,
    ],
  },
  *check({ pages, repo }): Iterable<Finding> {
    for (const page of pages) {
      for (const found of findSecrets(page.text)) {
        const { kind, start, end } = found;
        const isTeachingSample = page.kind === 'skill' && kind === 'secret' && end - start < SHORTEST_KEY;
        // Only a key given as a URL's user is excused. A password may be reused, and a vendor's token works anywhere.
        const isMockKey =
          kind === 'password' && page.text.endsWith('://', start) && LOCAL_SERVER.test(page.text.slice(end, end + 20));
        // Only a secret that saving would have redacted fails a check.
        const suspicious =
          isTeachingSample ||
          isMockKey ||
          (kind === 'jwt' && /^.{0,20} http:\/\/localhost[:/]/.test(page.text.slice(end, end + 40))) ||
          (/secret|jwt/i.test(kind) && NAMED_PUBLIC.test(page.text.slice(Math.max(0, start - 60), start))) ||
          [PATTERN, UNSIGNED, PUBLISHABLE].some((form) => form.test(page.text.slice(start, end))) ||
          !isCertain(page.text, found) ||
          isForTests(page.text.slice(start, end), repo);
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
