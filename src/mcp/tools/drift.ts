import { defineTool, text, texts } from '../tool.ts';

export const driftCheck = defineTool({
  name: 'drift_check',
  description: 'Find what memory and agent instructions get wrong about the code.',
  effect: 'reads',
  input: {
    files: texts.optional().describe('Markdown'),
    since: text.optional().describe('A git ref'),
  },
  run: async (options, { project }) => (await import('./drift-report.ts')).boundedCheck(project(), options),
  render: (report) => report.render(),
});
