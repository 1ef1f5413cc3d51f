import { execFileSync } from 'node:child_process';

export function setup() {
  execFileSync(process.execPath, ['.config/build.mjs'], { stdio: 'inherit' });
}
