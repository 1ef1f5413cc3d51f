import { isPlainName } from './commands.ts';
import type { EcosystemReader, EntryPoint, Folder, PackageFacts, ProjectCommand } from './types.ts';

const USUAL_MAIN = /^(?:(?:cmd\/)?[^/_.][^/]*\/)?main\.go$|^cmd\/([^/]+)\/\1\.go$/;
const USED_FOLDER = /^(?:use)?[ \t]+\.\/(\S+)/gm;
const IGNORED_BY_BUILD = /^\/\/go:build ignore\b/m;

function programsOf(folder: Folder): EntryPoint[] {
  return folder
    .files()
    .filter((path) => USUAL_MAIN.test(path))
    .filter((path) => {
      const source = folder.read(path) ?? '';
      return /^package main\b/m.test(source) && !IGNORED_BY_BUILD.test(source);
    })
    .map((path) => ({ path, type: 'program' }));
}

export const go: EcosystemReader = {
  manifests: ['go.mod', 'go.work'],
  read(folder): PackageFacts {
    const module = folder.manifest('go.mod');
    const indirect = new Set(folder.read('go.mod')?.match(/[\w.~/-]{1,200}(?= v\S+ \/\/ indirect)/g));
    const used = Array.from((folder.read('go.work') ?? '').matchAll(USED_FOLDER), ([, path = '']) => path);
    // In a workspace, `./...` covers only the module that it is run in.
    const members = used.filter(isPlainName).map((path) => `./${path}/...`);
    const packages = [...(module ? ['./...'] : []), ...members].join(' ');
    const commands: ProjectCommand[] = [
      { command: `go build ${packages}`, purpose: 'build' },
      { command: `go test ${packages}`, purpose: 'test' },
      { command: `go vet ${packages}`, purpose: 'lint' },
    ];
    return {
      ecosystem: 'go',
      name: module?.name,
      packageManager: 'go',
      dependencies: (module?.dependencies ?? [])
        .filter(([name]) => !indirect.has(name))
        .map(([name, version]) => ({ name, version, dev: false })),
      commands: packages ? commands : [],
      entryPoints: module ? programsOf(folder) : [],
      members: used,
    };
  },
};
