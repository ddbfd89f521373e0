import { spawn } from 'node:child_process';
import type { Server } from 'node:http';
import { createAdaptorServer } from '@hono/node-server';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import type { Router } from '../../http/router.ts';
import { Line } from './line.ts';
import { forwardSshAgent } from './ssh-agent.ts';
import { WAYS } from './wire.ts';

const MAX_COMPLAINT_LENGTH = 300;

export interface LinkOptions {
  readonly app: Router;
  /** The socket of the SSH agent that the workspace may use. */
  readonly sshAgent: string | undefined;
  readonly env: NodeJS.ProcessEnv;
  readonly signal: AbortSignal;
  readonly ready: () => void;
}

/** Runs the door's far end, and serves the connections that it passes on. Gives its last words once it has ended. */
export function serveDoor([program = '', ...args]: readonly string[], options: LinkOptions): Promise<string> {
  const { app, sshAgent, env, signal, ready } = options;
  const relay = createAdaptorServer({
    async fetch(request, bindings) {
      const response = await app.fetch(request, bindings);
      return bindings.outgoing.headersSent ? RESPONSE_ALREADY_SENT : response;
    },
  }) as Server;
  const child = spawn(program, args, { env, signal, cwd: '/' });
  let complaint = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    complaint = (complaint + text).slice(-MAX_COMPLAINT_LENGTH);
  });

  let fault = '';
  new Line(child.stdout, child.stdin, {
    opened(way, channel) {
      if (way === WAYS.relay) relay.emit('connection', channel);
      else if (way === WAYS.sshAgent) void forwardSshAgent(channel, sshAgent);
      else channel.destroy();
      if (way === WAYS.ready) ready();
    },
    ended(why) {
      fault = why;
      child.kill();
    },
  });
  return new Promise((resolve) => {
    child.on('error', (error) => resolve(error.message));
    child.once('close', () => resolve(complaint.trim() || fault));
  });
}
