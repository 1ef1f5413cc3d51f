import type { Package } from './types.ts';

export type ToolKind = 'testRunner' | 'buildTool' | 'linter' | 'formatter' | 'typeChecker';

/** Each tool is known by a dependency of its name, or by its settings file. */
const TOOLS: Record<ToolKind, string[]> = {
  testRunner: ['vitest', 'jest', 'mocha', 'ava', '@playwright/test', 'cypress', 'pytest', 'tox', 'nox'],
  buildTool: [
    ...['vite', 'webpack', 'esbuild', 'rollup', 'tsup', 'tsdown', 'turbo', 'nx'],
    ...['hatchling', 'flit_core', 'poetry-core', 'maturin', 'goreleaser'],
  ],
  linter: ['eslint', '@biomejs/biome', 'oxlint', 'ruff', 'flake8', 'golangci-lint', 'clippy'],
  formatter: ['prettier', 'oxfmt', 'black', 'rustfmt'],
  typeChecker: ['typescript', 'mypy', 'pyright'],
};

const SETTINGS_FILES: Record<string, RegExp> = {
  goreleaser: /^\.goreleaser\.ya?ml$/,
  ruff: /^\.?ruff\.toml$/,
  flake8: /^\.flake8$/,
  'golangci-lint': /^\.golangci\.(?:ya?ml|toml)$/,
  clippy: /^\.?clippy\.toml$/,
  rustfmt: /^\.?rustfmt\.toml$/,
  mypy: /^mypy\.ini$/,
  pyright: /^pyrightconfig\.json$/,
};

export function findTooling(packages: Package[], files: string[]): Record<ToolKind, string[]> {
  const declared = new Set(packages.flatMap(({ dependencies }) => dependencies.map(({ name }) => name)));
  const atRoot = files.filter((path) => !path.includes('/'));
  const isUsed = (name: string): boolean =>
    declared.has(name) || atRoot.some((file) => SETTINGS_FILES[name]?.test(file));
  const used = Object.entries(TOOLS).map(([kind, names]) => [kind, names.filter(isUsed)]);
  return Object.fromEntries(used);
}
