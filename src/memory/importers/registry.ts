import type { Importer } from './importer.ts';

/** Each source by the name that `mixai import` takes. */
export const IMPORTERS = {
  memorix: async (): Promise<Importer> => (await import('./memorix/index.ts')).readMemorix,
  'server-memory': async (): Promise<Importer> => (await import('./server-memory.ts')).readServerMemory,
  adr: async (): Promise<Importer> => (await import('./adr/index.ts')).readAdrs,
  'claude-memory': async (): Promise<Importer> => (await import('./claude-memory.ts')).readClaudeMemory,
  'memory-bank': async (): Promise<Importer> => (await import('./memory-bank.ts')).readMemoryBank,
  mex: async (): Promise<Importer> => (await import('./mex.ts')).readMex,
  mixai: async (): Promise<Importer> => (await import('./mixai.ts')).readOriginalMixai,
};

export type ImportSource = keyof typeof IMPORTERS;

export const IMPORT_SOURCES = Object.keys(IMPORTERS) as ImportSource[];
