import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { type CallToolResult, McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import type * as z from 'zod';
import { onStopSignal } from '../../ask/stop-signal.ts';
import { warn } from '../../cli/output.ts';
import { callRelay, NoAnswerError, NoRelayError } from '../../cli/relay-client.ts';
import { VERSION } from '../../config/version.ts';
import { TOKEN_VARIABLE, TOOLS } from './definitions.ts';

/** Long enough for a restart of the relay, and shorter than the time after which Claude Code goes on without a call. */
const PATIENCE_MS = 90_000;
const TRY_AGAIN_MS = 500;

/** Offers the conductor's tools over MCP. It decides nothing: each call goes to the relay with the conductor's token. */
export function serveTools(): void {
  const token = process.env[TOKEN_VARIABLE];
  if (!token) throw new Error("This serves the conductor's own agent. Use `beckon conductor start`.");
  const connection = serveStdio(() => createServer(token), { onerror: ({ message }) => warn(message) });
  onStopSignal(() => void connection.close());
}

function createServer(token: string): McpServer {
  const server = new McpServer({ name: 'beckon', version: VERSION });
  for (const [name, { description, input }] of Object.entries<{ description: string; input: z.ZodObject }>(
    TOOLS,
  )) {
    server.registerTool(name, { description, inputSchema: input }, (given, { mcpReq }) =>
      call(name, given, token, mcpReq.signal),
    );
  }
  return server;
}

async function call(
  name: string,
  input: unknown,
  token: string,
  signal: AbortSignal,
): Promise<CallToolResult> {
  const request = { method: 'POST', body: { call_id: randomUUID(), input }, token, timeoutMs: PATIENCE_MS };
  const deadline = performance.now() + PATIENCE_MS;
  let mayHaveArrived = false;
  for (;;) {
    try {
      return {
        content: [
          { type: 'text', text: JSON.stringify(await callRelay(`conductor/tools/${name}`, request)) },
        ],
      };
    } catch (error) {
      const isAway = error instanceof NoAnswerError || error instanceof NoRelayError;
      mayHaveArrived ||= error instanceof NoAnswerError;
      if (!isAway || performance.now() > deadline) {
        const doubt = isAway && mayHaveArrived ? ' It may have been done: look before you try again.' : '';
        return { content: [{ type: 'text', text: (error as Error).message + doubt }], isError: true };
      }
      await sleep(TRY_AGAIN_MS, undefined, { signal });
    }
  }
}
