// The one file that imports the MCP SDK.
import { Console } from 'node:console';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import {
  CallToolRequestSchema,
  ClientRequestSchema,
  ErrorCode,
  GetPromptRequestSchema,
  type JSONRPCMessage,
  JSONRPCMessageSchema,
  ListPromptsRequestSchema,
  ListResourcesRequestSchema,
  ListResourceTemplatesRequestSchema,
  ListToolsRequestSchema,
  McpError,
  ReadResourceRequestSchema,
  RootsListChangedNotificationSchema,
} from '@modelcontextprotocol/sdk/types.js';
import packageJson from '../../package.json' with { type: 'json' };
import { asUserError, errorMessage, type Host } from '../util/index.ts';
import { callTool, explain, fitForModel } from './call.ts';
import { describeTool } from './listing.ts';
import { PROMPTS } from './prompts.ts';
import { listResources, RESOURCE_TEMPLATES, readResource } from './resources.ts';
import { type Client, type ServerOptions, Session } from './session.ts';
import { loadSets, type ServedTools } from './sets.ts';
import { readMessages, writeMessage } from './wire.ts';

const ROOTS_TIMEOUT_MS = 3000;
const RESOURCE_NOT_FOUND = -32002;

function clientOf(server: Server, host: Host): Client {
  // Nobody can answer once stdin has closed.
  const waiting = new AbortController();
  process.stdin.once('end', () => waiting.abort('stdin closed'));
  let roots: Promise<string[]> | undefined;
  server.setNotificationHandler(RootsListChangedNotificationSchema, () => {
    roots = undefined;
  });
  const ask = async (): Promise<string[]> => {
    try {
      const answer = await server.listRoots(undefined, { timeout: ROOTS_TIMEOUT_MS, signal: waiting.signal });
      return answer.roots.map(({ uri }) => uri);
    } catch (error) {
      host.warn(`The client did not list its roots: ${errorMessage(error)}`);
      return [];
    }
  };
  return {
    name: () => server.getClientVersion()?.name,
    async roots(): Promise<string[]> {
      if (!server.getClientCapabilities()?.roots) return [];
      roots ??= ask();
      return roots;
    },
  };
}

/** Resources and prompts have no `isError`, so their failures become protocol errors. */
async function orProtocolError<T>(code: number, answer: () => Promise<T>): Promise<T> {
  try {
    return await answer();
  } catch (error) {
    throw new McpError(asUserError(error) ? code : ErrorCode.InternalError, fitForModel(explain(error)));
  }
}

function answerRequests(server: Server, session: Session, { tools }: ServedTools): void {
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: [...tools.values()].map(describeTool) }));
  server.setRequestHandler(CallToolRequestSchema, ({ params }) => {
    const tool = tools.get(params.name);
    if (tool) return callTool(session, tool, params.arguments ?? {});
    const text = `There is no tool "${params.name}" here. "mixai mcp --tools all" serves every set.`;
    throw new McpError(ErrorCode.InvalidParams, fitForModel(text));
  });

  server.setRequestHandler(ListResourceTemplatesRequestSchema, () => ({ resourceTemplates: RESOURCE_TEMPLATES }));
  server.setRequestHandler(ListResourcesRequestSchema, ({ params }) =>
    orProtocolError(ErrorCode.InvalidParams, async () => {
      const { project } = (await session.open()).where;
      const options = { cursor: params?.cursor, withGraph: tools.has('read_graph') };
      return project ? listResources(project, options) : { resources: [] };
    }),
  );
  server.setRequestHandler(ReadResourceRequestSchema, ({ params }) =>
    orProtocolError(RESOURCE_NOT_FOUND, async () => ({
      contents: [await readResource((await session.open()).project(), params.uri)],
    })),
  );

  server.setRequestHandler(ListPromptsRequestSchema, () => ({
    prompts: PROMPTS.map(({ text: _, ...listed }) => listed),
  }));
  server.setRequestHandler(GetPromptRequestSchema, ({ params }) => {
    const prompt = PROMPTS.find(({ name }) => name === params.name);
    if (!prompt) throw new McpError(ErrorCode.InvalidParams, `There is no prompt "${params.name}".`);
    return orProtocolError(ErrorCode.InvalidParams, async () => {
      const text = fitForModel(await prompt.text(params.arguments ?? {}, await session.open()));
      return { messages: [{ role: 'user', content: { type: 'text', text } }] };
    });
  });
}

/** The SDK would report these as an internal error, with a dump of its schema. */
function problemInParams(message: JSONRPCMessage): string | undefined {
  if (!('id' in message && 'method' in message)) return undefined;
  const schema = ClientRequestSchema.options.find(({ shape }) => shape.method.value === message.method);
  const issue = schema?.safeParse(message).error?.issues[0];
  return issue && `"${issue.path.join('.')}" is wrong (${issue.message}).`;
}

/** The SDK's own stdio transport leaves a malformed request unanswered, and stops listening after an oversized one. */
async function listen(transport: Transport): Promise<void> {
  const refuse = (code: number, message: string, id?: unknown): void =>
    writeMessage({
      jsonrpc: '2.0',
      id: typeof id === 'string' || typeof id === 'number' ? id : undefined,
      error: { code, message },
    });
  for await (const { value, problem } of readMessages(process.stdin)) {
    const message = JSONRPCMessageSchema.safeParse(value).data;
    const wrongParams = message && problemInParams(message);
    const id = (value as { id?: unknown } | null)?.id;
    if (problem) refuse(ErrorCode.ParseError, problem, id);
    else if (wrongParams) refuse(ErrorCode.InvalidParams, wrongParams, id);
    else if (message) transport.onmessage?.(message);
    else refuse(ErrorCode.InvalidRequest, 'This is not a JSON-RPC 2.0 message.', id);
  }
}

/** Serves until stdin closes. Requests that are under way then are still answered. */
export async function serveMcp(host: Host, options: ServerOptions): Promise<void> {
  const served = await loadSets(options.sets);
  // Whatever a library prints must not get into the protocol.
  globalThis.console = new Console(process.stderr);
  const server = new Server(
    { name: 'mixai', version: packageJson.version },
    { instructions: served.instructions, capabilities: { tools: {}, resources: {}, prompts: {} } },
  );
  server.onerror = (error): void => host.warn(error.message);
  answerRequests(server, new Session(host, options, clientOf(server, host)), served);
  const transport: Transport = {
    start: async () => {},
    close: async () => {},
    send: async (message) => writeMessage(message),
  };
  await server.connect(transport);
  await listen(transport);
}
