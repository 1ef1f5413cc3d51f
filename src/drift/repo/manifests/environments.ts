import { capturesIn, type Declared, type Pairs, pairsIn } from './values.ts';

/** A Docker image's last name and the numbers of its tag. */
const IMAGE = String.raw`["']?(?:[\w.-]+/)*?((?:dotnet/)?[\w-]+):v?(\d+(?:\.\d+)*)`;

export const readToolVersions = (text: string): Declared => ({
  toolchains: pairsIn(text, /^([a-z]+)[ \t="]+(\d[\d.]*)/gm),
});

export function readVersionFile(text: string, name: string): Declared {
  const tool = /python|rust|ruby|java/.exec(name)?.[0] ?? 'node';
  return { toolchains: [[tool, /^(?:v|ruby-|channel ?= ?")?(\d[\d.]*)/m.exec(text)?.[1] ?? '']] };
}

export function readDockerfile(text: string): Declared {
  const values = new Map(pairsIn(text, /^ARG (\w+)=["']?([\w.-]+)/gm));
  const filled = text.replace(/\$\{?(\w+)\}?/g, (whole, name: string) => values.get(name) ?? whole);
  return { toolchains: pairsIn(filled, new RegExp(String.raw`^FROM +(?:--\S+ +)?${IMAGE}`, 'gim')) };
}

/** A workflow or a Compose file: its images, and the versions that it asks set-up actions for. */
export function readJobs(text: string): Declared {
  const setUp = pairsIn(text, /\b([a-z]+)-version: *(\[[^\]\n]*\]|["']?\d[\d.]*)/g).flatMap(([tool, list]) =>
    capturesIn(list, /(\d+(?:\.\d+)*)/g).map((version): Pairs[number] => [tool, version]),
  );
  const [, indent = '', services = ''] = /^services:.*\n(?: *#.*\n|\n)*(?=( +))((?:[ #].*\n?|\n)*)/m.exec(text) ?? [];
  return {
    parts: { service: capturesIn(services, new RegExp(String.raw`^${indent}([\w.-]+):`, 'gm')) },
    toolchains: [...pairsIn(text, new RegExp(`\\bimage: *${IMAGE}`, 'g')), ...setUp],
  };
}
