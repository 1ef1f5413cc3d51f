import { defineConfig } from 'vitest/config';

// These call the source in process, and so need no build. `npm test` runs them too.
const QUICK = [
  'test/code/strip-comments.test.ts',
  'test/drift/{ignore-rules,versions}.test.ts',
  'test/handoff/{checks,wording}.test.ts',
  'test/inputs/env-files.test.ts',
  'test/markdown/{front-matter,lines}.test.ts',
  'test/memory/locate.test.ts',
  'test/{edits/managed,edits/plan,git/log,git/pipe,secrets/redact,util/errors}.test.ts',
  'test/wording/*.test.ts',
  'test/workspace/{editing,guards,permissions,ignored,rules}.test.ts',
];

const project = (name, include, { exclude = [], retry = 0, globalSetup = ['test/support/build.ts'] } = {}) => ({
  extends: true,
  test: { name, include, retry, globalSetup, exclude: ['test/fixtures/**', ...exclude] },
});

export default defineConfig({
  test: {
    // Tests mostly wait for a process that they started, so the runner needs no core of its own.
    maxWorkers: '100%',
    testTimeout: 120_000,
    hookTimeout: 120_000,
    server: { deps: { inline: ['clipanion'] } },
    projects: [
      project('product', ['test/**/*.test.ts'], {
        exclude: [
          'test/real-agents/**',
          'test/install/**',
          'test/real-model/**',
          'test/windows/**',
          'test/view/browser/**',
        ],
      }),
      project('quick', QUICK, { globalSetup: [] }),
      project('install', ['test/install/*.test.ts']),
      project('browser', ['test/view/browser/*.test.ts']),
      project('model', ['test/real-model/*.test.ts'], { retry: 1 }),
      project('windows', ['test/windows/*.test.ts']),
      // A real agent can drop a key press or start late on a busy machine.
      project('agents', ['test/real-agents/*.test.ts'], { retry: 3 }),
    ],
  },
});
