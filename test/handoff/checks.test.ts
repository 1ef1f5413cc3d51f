import { describe, expect, test } from 'vitest';
import { checksPart, parseCheck, stepForChecks } from '../../src/handoff/document/checks.ts';
import { isStandingFailure } from '../../src/handoff/extract/check.ts';
import { CheckList } from '../../src/handoff/extract/checks.ts';
import { checkKey, onlyInspects } from '../../src/handoff/extract/commands.ts';
import { excerptOf } from '../../src/handoff/extract/output.ts';
import { stepInShort } from '../../src/handoff/rolling/steps.ts';
import { sandbox } from '../support/sandbox.ts';
import { ClaudeTranscript } from '../support/transcripts.mjs';

const ran = (command, output = '', exitCode = 0) => ({
  kind: 'command',
  command,
  output,
  failed: exitCode === null ? undefined : exitCode !== 0,
  exitCode: exitCode || undefined,
});
const failing = (...names) => `${names.map((name) => `FAILED a.py::${name}\n`).join('')}${names.length} failed in 1s`;
const failed = (command, output = failing('test_total')) => ran(command, output, 1);
const edit = (path = 'src/cart.py') => ({ kind: 'edit', path });
const says = (text) => ({ kind: 'assistant', text });
const user = (text) => ({ kind: 'user', text });

function checksOf(...events) {
  const list = new CheckList();
  for (const event of events) {
    if (event.kind === 'command') list.add(event);
    else if (event.kind === 'edit') list.noteEdit(event.path);
    else if (event.kind) list.observe(event);
    else list.carry(event);
  }
  return list.all;
}
const standing = (...events) => checksOf(...events).flatMap((check) => (isStandingFailure(check) ? check.command : []));
const linesOf = (checks) => checksPart(checks).items.map(({ text }) => text);

describe('what counts as a check', () => {
  test.each([
    'uv run pytest tests/a.py',
    'go test ./...',
    'cargo +nightly clippy',
    './gradlew check',
    'pnpm --filter web test:unit',
    'npx tsc --noEmit',
    'make',
    'node test/cart.test.js',
    'docker compose exec -T web bin/rails test',
    'python3 tests/runtests.py forms',
    'python manage.py test shop',
    'bash -lc "cd web && timeout 60 npm test"',
    'cat > a.txt <<EOF\nhello\nEOF\nnpm test',
    '.venv\\Scripts\\python.exe -m pytest',
  ])('%j is one', (command) => {
    expect(checkKey(command)).toBeDefined();
  });

  test.each([
    'cat test/a.js',
    'grep -r "npm test" .',
    'cd tests && grep -rn pytest . | head',
    'npm install -D vitest',
    'git commit -m "a; npm test"',
    'cat > a.sh <<EOF\nnpm test\nEOF',
    'python -c "import tests.test_a\npytest"',
    'python convert.py tests/a.json',
    'pytest --collect-only',
    'tsc --version',
  ])('%j is none', (command) => {
    expect(checkKey(command)).toBeUndefined();
  });

  test('a line only looks around when each of its commands does', () => {
    expect(['grep -r a . | cut -d: -f1', 'ls test | xargs rm', 'cat a.sql | psql'].map(onlyInspects)).toEqual([
      true,
      false,
      false,
    ]);
  });
});

describe('the result of a run', () => {
  test.each([
    ['npm test && echo done', '', 0, 'passed'],
    ['npm run lint && npm test', '', 0, 'passed'],
    ['set -o pipefail; npm test | tail', '', 0, 'passed'],
    ['echo go; npm test -- -t "a|b"', '', 0, 'passed'],
    ['npm test 2>&1 | tail -3', 'Tests: 4 passed', 0, 'passed'],
    ['npm test > log; echo "EXIT=$?"', 'EXIT=0', 0, 'passed'],
    ['npm test && git push', '4 passed\nrejected', 1, 'passed'],
    ['go test ./... | head -20', 'ok  \tshop/a\t0.1s', 0, 'passed'],
    ['npm test > log; echo "EXIT=$?"', 'EXIT=1', 0, 'failed'],
    ['npm test > log; echo $?', '2', 0, 'failed'],
    ['npm test | tail -5', 'Tests: 2 failed, 3 passed', 0, 'failed'],
    ['tsc || true', "a.ts(1,1): error TS2307: Cannot find module 'x'", 0, 'failed'],
    ['cd web && npm test', 'boom', 1, 'failed'],
    ['npm test', 'Tests: 1 failed', null, 'failed'],
    ['npm test > log || true', '', 0, 'unknown'],
    ['npm test; git status', 'clean', 0, 'unknown'],
    ['npm test | tail -1; echo $?', 'Duration 2s\n0', 0, 'unknown'],
    ['npm test 2>&1 | head -3', '> vitest run', 0, 'unknown'],
    ['go test ./... | head -1', 'ok  \tshop/a\t0.1s', 0, 'unknown'],
    ['go test ./... | grep ok', 'ok  \tshop/a\t0.1s', 0, 'unknown'],
    ['npm test | grep FAIL', '', 1, 'unknown'],
    ['npm test | tail -1; npm run lint | tail -1', '4 passed', 0, 'unknown'],
    ['./migrate && npm test', 'no database', 1, 'unknown'],
    ['npm test > log &', '', 0, 'unknown'],
    ['npm test', 'Running in the background', null, 'unknown'],
    ['if npm test; then echo a; fi', '', 0, 'unknown'],
    ['timeout 5 npm test', '', 124, 'unknown'],
  ])('%j that prints %j and exits with %s has %s, also in a checkpoint', (command, output, exitCode, outcome) => {
    const run = ran(command, output, exitCode);
    expect([run, stepInShort(run)].map((event) => checksOf(event)[0].outcome)).toEqual([outcome, outcome]);
  });

  test.each([
    ['python -m pytest', '/usr/bin/python: No module named pytest'],
    ['cd api && pytest', 'bash: cd: api: No such file or directory'],
    ['pytest tests/gone.py', 'ERROR: file or directory not found: tests/gone.py'],
    ['pytest --fast', 'pytest: error: unrecognized arguments: --fast'],
    ['npm run tests', 'npm error Missing script: "tests"'],
    ['vitest', 'sh: 1: vitest: not found'],
  ])('%j could not start, and is forgotten once tests run', (command, output) => {
    const run = failed(command, output);
    for (const event of [run, stepInShort(run)])
      expect(checksOf(event)).toMatchObject([{ outcome: 'unknown', doubt: 'unstarted', excerpt: output }]);
    expect(checksOf(run, ran('make test'))).toMatchObject([{ command: 'make test' }]);
  });

  test('tests that an edit keeps from loading have failed', () => {
    const run = failed('pytest', 'E  File "/shop/src/cart.py", line 3\nE  SyntaxError: bad\n1 error during collection');
    expect(standing(edit('src/cart.py'), run)).toEqual(['pytest']);
    expect(standing(edit('src/tax.py'), run)).toEqual([]);
  });

  test('a run with no result replaces a failure only when it ended, after an edit', () => {
    const [first, masked] = [failed('npm test'), ran('npm test | head -1', '> vitest')];
    expect(standing(first, masked)).toEqual(['npm test']);
    expect(standing(first, edit(), ran('npm test', '', null))).toEqual(['npm test']);
    expect(checksOf(first, edit(), masked)).toMatchObject([{ outcome: 'unknown', doubt: 'rerun' }]);
  });

  test('an edit to code outdates a run, and one to prose does not', () => {
    const isOutdated = (path) => checksOf(ran('npm test'), edit(path))[0].isOutdated;
    expect(['a.ts', 'README.md'].map(isOutdated)).toEqual([true, false]);
  });
});

describe('a failure', () => {
  test.each([
    ['python -m pytest a.py -xvs', 'cd . && python3 -m pytest ./a.py -v', false],
    ['cd api && python -m pytest a.py', 'uv run pytest api/a.py --tb=short', false],
    ['pytest tests/a.py::test_b -k slow', 'pytest /shop/tests', false],
    ['pytest tests/a.py -x', 'pytest -q', false],
    ['npm test', 'npm run lint && CI=1 npm t', false],
    ['cd web && npm test', 'npm --prefix web run test', false],
    ['npm test -- cart', 'npm test', false],
    ['npm run build && npm test', 'npm test', false],
    ['npx vitest run src/a.test.ts', 'npm test', false],
    ['go test ./cart -run TestA -v', 'go test -count=1 ./...', false],
    ['cargo test rounds', 'cargo test', false],
    ['pytest', 'pytest a.py::test_total', false],
    ['pytest', 'pytest tests/b.py', true],
    ['pytest', 'pytest -k "not test_total"', true],
    ['pytest', 'pytest a.py::test_total_tax', true],
    ['pytest a.py', 'pytest a.py -k tax', true],
    ['pytest', 'pytest --ignore tests/slow', true],
    ['cargo test --features slow', 'cargo test', true],
    ['go test ./cart/tax', 'go test ./cart', true],
    ['cd web && npm test', 'npm test', true],
    ['cd /shop/web && npm test', 'cd /shop/api && npm test', true],
    ['cargo test', 'cd /shop && cargo test rounds', true],
    ['go test ./...', 'cd /shop && go test ./...', false],
    ['cargo test', 'cargo test --workspace', false],
    ['cargo test -p cart', 'cargo test --workspace --no-fail-fast', false],
    ['cargo test --workspace', 'cargo test', true],
    ['go test ./...', 'go test -race -cover ./...', false],
    ['go test -race ./...', 'go test ./...', true],
    ['npx tsc --noEmit', 'npx tsc --noEmit -p tsconfig.json', false],
    ['npx tsc --noEmit', 'npx tsc --noEmit -p tsconfig.build.json', true],
    ['npm run test:e2e', 'npm test', true],
    ['npm test', 'npm run lint', true],
  ])('of %j, after an edit and a pass of %j, stands: %s', (first, later, stands) => {
    expect(standing(failed(first), edit(), ran(later))).toEqual(stands ? [first] : []);
  });

  test.each([
    [says('That failure is pre-existing.'), true],
    [says('These tests were already failing before my change.'), true],
    [says('test_total was failing before I started, so I am not touching it.'), true],
    [says('`test_total` also fails on main.'), true],
    [user('Ignore that failing test, we are removing the feature.'), true],
    [user("Don't worry about the failure."), true],
    [says('I am done, and leave `test_total` failing on purpose.'), true],
    [says('The new test failed before the fix and passes with it.'), false],
    [says('I ran tests to confirm the bug existed before the fix.'), false],
    [says('Let me check if the failure is pre-existing.'), false],
    [says('test_total fails because the cart is not related to the order after my refactor.'), false],
    [says('The failure is not pre-existing.'), false],
    [says('One of the failures is pre-existing.'), false],
    [says('The lint errors are pre-existing.'), false],
    [says('The failure of test_legacy is unrelated to this.'), false],
    [user('Make the tests pass and leave them alone.'), false],
  ])('is excused by %j: %s', (message, isExcused) => {
    const [check] = checksOf(failed('pytest'), message);
    expect([check.excuse, isStandingFailure(check)]).toEqual(isExcused ? [message.text, false] : [undefined, true]);
  });

  test.each([
    ['npm test', '\n> shop@1.0.0 test\n> tsc && vitest run\n\n FAIL  a.test.ts', 'npx vitest run', false],
    ['cd web && yarn lint', '$ eslint src\n1 error', 'cd web && npx eslint src', false],
    ['make test', 'pytest -q\n1 failed', 'python -m pytest', false],
    ['npm test', ' FAIL  a.test.ts > x\nTests  1 failed', 'npx vitest run', false],
    ['npm test', '> vitest run\n1 failed', 'npx vitest run b.test.ts', true],
    ['npm test', '> vitest run --config e2e.ts\n1 failed', 'npx vitest run', true],
    ['npm test', '> jest\n1 failed', 'npx vitest run', true],
    ['cd web && npm test', '> vitest run\n1 failed', 'cd api && npx vitest run', true],
  ])('of the script %j that printed %j, after a pass of %j, stands: %s', (first, output, later, stands) => {
    expect(standing(failed(first, output), edit(), ran(later))).toEqual(stands ? [first] : []);
  });

  test('of a script is settled by the command that package.json gives it', () => {
    const workspace = sandbox();
    workspace.write({ 'package.json': '{"scripts":{"test":"mocha","lint":"eslint src"}}' });
    const transcript = new ClaudeTranscript(workspace).user('Round the total down');
    transcript.runs('npm test', '1 failing', 1).runs('npm run lint', '1 error', 1).runs('npx mocha').save();
    expect(workspace.json(['export']).failingChecks).toEqual(['npm run lint']);
  });

  test.each([
    ['that one has been broken for weeks, not your problem', true],
    ['leave it, Sam is fixing that on another branch', true],
    ["That's not your concern.", true],
    ["it's always been broken", true],
    ['It has been broken for weeks. Please fix it.', false],
    ['Has it been broken for weeks?', false],
    ["Don't worry about the README", false],
  ])('that the agent reported is excused by the reply %j: %s', (reply, isExcused) => {
    expect(standing(failed('pytest'), says('One test fails.'), user(reply))).toEqual(isExcused ? [] : ['pytest']);
    expect(standing(failed('pytest'), says('The logo is blurry.'), user(reply))).toEqual(['pytest']);
  });

  test.each([
    ['The cause is probably in the config loader, look there', true],
    ['The fixture reads its rates from the wrong file', true],
    ['Have a look at how the settings are loaded', true],
    ['Now add a page about shipping rates', false],
  ])('that the agent reported, after %j and an edit elsewhere, stands: %s', (reply, stands) => {
    const events = [edit(), failed('pytest'), says('One test fails.'), user(reply), edit('src/config.py')];
    expect(standing(...events)).toEqual(stands ? ['pytest'] : []);
  });

  test('stays excused until another test fails or the user wants it mended', () => {
    const excused = [failed('pytest'), says('That failure is pre-existing.'), edit()];
    expect(standing(...excused, failed('pytest -q'))).toEqual([]);
    expect(standing(...excused, failed('pytest', failing('test_total', 'test_tax')))).toEqual(['pytest']);
    expect(standing(...excused, user('Please fix that test too.'))).toEqual(['pytest']);
    expect(standing(user('test_total is a known failure.'), failed('pytest'))).toEqual([]);
  });

  test('with the work stashed is one of the old code', () => {
    const baseline = failed('git stash && pytest; git stash pop');
    expect(checksOf(ran('pytest'), baseline)).toMatchObject([{ outcome: 'passed' }]);
    expect(checksOf(failed('pytest'), baseline)).toMatchObject([{ command: 'pytest', doubt: 'preexisting' }]);
    expect(standing(failed('pytest'), ran('git stash'), ran('pytest'), ran('git stash pop'))).toEqual(['pytest']);
    expect(standing(ran('git stash'), ran('git stash pop'), failed('pytest'))).toEqual(['pytest']);
  });

  test('of a scratch script ends when the script is deleted or other tests pass', () => {
    const scratch = [edit('test_bug.py'), failed('python test_bug.py', 'AssertionError')];
    expect(standing(...scratch, ran('rm -f *.log other.py'))).toEqual(['python test_bug.py']);
    expect(checksOf(...scratch, ran('rm ./test_bug.py'))).toEqual([]);
    expect(checksOf(failed('pytest test_bug.py'), ran('rm test_b*.py'))).toEqual([]);
    expect(standing(...scratch, ran('pytest tests'))).toEqual([]);
  });

  test('belongs to an earlier task once the work has turned to another', () => {
    const first = [user('Round the total down'), edit(), failed('pytest')];
    const [done, next] = [says('Done.'), user('Add a page about shipping rates')];
    expect(standing(...first, done, next, edit('docs/rates.md'))).toEqual([]);
    expect(standing(...first, ran('git commit -am round'), done, next)).toEqual([]);
    expect(standing(...first, done, next)).toEqual(['pytest']);
    expect(standing(...first, done, user('Round half cents up, as banks do'), edit())).toEqual(['pytest']);
    expect(standing(...first, done, user('Why does the test still fail here?'), edit('b.py'))).toEqual(['pytest']);
  });
});

describe('the page', () => {
  const checks = checksOf(
    failed('pytest'),
    says('That failure is pre-existing.'),
    ran('npm run build', 'built'),
    failed('npm run lint', 'a.ts:1:1 error no-var'),
    edit(),
    failed('mypy .', 'mypy: command not found'),
  );

  test('states each result, and gives no order', () => {
    expect(linesOf(checks)).toEqual([
      '- **Failed** (exit 1): `npm run lint`. Files were edited after this run.\n  ```text\n  a.ts:1:1 error no-var\n  ```',
      '- No result (exit 1): `mypy .`. It could not start.\n  ```text\n  mypy: command not found\n  ```',
      '- Passed: `npm run build`. Files were edited after this run.',
      '- **Failed** (exit 1): `pytest`. Files were edited after this run. Said of it: "That failure is pre-existing."',
    ]);
    expect(stepForChecks(checks)).toBe('- `npm run lint` failed on its last run, before the last edits.');
    expect(stepForChecks(checks.slice(2))).toBeUndefined();
  });

  test('is read back by the next handoff', () => {
    const read = linesOf(checks).flatMap((item) => parseCheck(item.replace(/^(?:- | {2})/gm, '')));
    expect(linesOf(checksOf(...read.toReversed()))).toEqual(linesOf(checks));
    expect(standing(...read, ran('npm run lint'))).toEqual([]);
  });

  test('leaves out the text of a here-document', () => {
    expect(linesOf(checksOf(ran("cat > a.js <<'EOF'\nlong text\nEOF\nnpm test")))).toEqual([
      "- Passed: `cat > a.js <<'EOF'; npm test`.",
    ]);
  });

  test.each([
    ['E       assert 900 == 899', 'FAILED tests/test_cart.py::test_rounds - assert'],
    ['--- FAIL: TestRounds (0.00s)', '    cart_test.go:12: got 900, want 899'],
    ['test cart::rounds ... FAILED', '  left: 900'],
    ["src/a.ts(3,1): error TS2304: Cannot find name 'x'."],
    ['  ● cart › rounds down', '    Expected: 899'],
  ])('finds %j in a long log', (...lines) => {
    const noise = Array.from({ length: 400 }, (_, line) => `step ${line} is fine`);
    expect(excerptOf([...noise, ...lines, ...noise].join('\n'), true)).toBe(lines.join('\n'));
  });
});
