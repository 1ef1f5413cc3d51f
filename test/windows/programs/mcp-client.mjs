// Starts the server by its name, as an agent does, and prints the answers to the calls on stdin.
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ListRootsRequestSchema } from '@modelcontextprotocol/sdk/types.js';

async function main({ root, calls }) {
  const client = new Client({ name: 'test-client', version: '0' }, { capabilities: { roots: {} } });
  // VS Code writes the drive like this.
  const uri = pathToFileURL(root).href.replace('D:', 'd%3A');
  client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: [{ uri }] }));
  await client.connect(new StdioClientTransport({ command: 'mixai', args: ['mcp'], env: process.env }));
  const answers = [];
  for (const [name, input] of calls) answers.push(await client.callTool({ name, arguments: input }));
  await client.close();
  console.log(JSON.stringify(answers));
}

void main(JSON.parse(readFileSync(0, 'utf8')));
