import { expect, test } from 'vitest';
import { check, sampleProject } from './sample-project.ts';

test('--fix leaves a name where the sentence need not hold of its successor', async () => {
  const kept = [
    'Never name it `src/App.ts`.',
    'It is `src/app.ts`, and `src/App.ts` fails on Linux.',
    '`src/login.ts` is dead code.',
    'Before v2, sign-in lived in `src/login.ts`.',
    'On the `1.x` branch, sign-in is in `src/login.ts`.',
    'No imports from `src/login.ts`.',
    '`src/login.ts` holds sign-in. Do not use it.',
    '- `src/login.ts`\n  - Never import this.',
    '- `src/login.ts` checks the password\n- `src/session.ts` keeps the cookie',
    'Bitte `src/login.ts` nicht verwenden.',
    '~~`src/login.ts`~~ `src/app.ts`',
    'See [`src/login.ts`](https://example.com/shop/blob/v1/src/login.ts).',
    '```sh\n# Bad\npnpm run lint\n```',
  ];
  const page = (file, guide) =>
    [`Sign-in is in \`${file}\`. Never log a password.`, `Read [guide.md](docs/${guide}).`, ...kept].join('\n\n');
  const workspace = sampleProject(page('src/login.ts', 'Guide.md'));
  await check(workspace, { fix: true });
  expect(workspace.read('AGENTS.md')).toBe(`${page('src/session.ts', 'guide.md')}\n`);
});
