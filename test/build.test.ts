import { readdirSync, readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { asCommonJs } from '../.config/common-js.mjs';
import { CHECKOUT, Workspace } from './support/workspace.mjs';

test('an export that changes after its chunk has loaded is seen to change', async () => {
  const workspace = new Workspace({ git: false });
  onTestFinished(() => workspace.remove());
  const source = 'var a,b=1,c,d=1,e=1;function f(){b++,a=2;c??=2;[d]=[2]}export{a,b,c as default,d,e,f};';
  workspace.write({ 'chunk.cjs': await asCommonJs(source, 'node20') });
  const chunk = createRequire(import.meta.url)(workspace.path('chunk.cjs'));
  chunk.f();
  expect(chunk).toMatchObject({ a: 2, b: 2, default: 2, d: 2, e: 1 });
});

// `npm pack` would build again, under the other tests.
test('the unpacked package is under 36 MB', () => {
  const { files: folders } = JSON.parse(readFileSync(join(CHECKOUT, 'package.json'), 'utf8'));
  const inFolder = (folder) =>
    readdirSync(join(CHECKOUT, folder), { recursive: true }).map((file) => join(folder, file));
  const files = ['package.json', 'README.md', 'LICENSE', ...folders.flatMap(inFolder)];
  expect(files.reduce((bytes, file) => bytes + statSync(join(CHECKOUT, file)).size, 0)).toBeLessThan(36e6);
});
