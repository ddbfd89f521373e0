import { once } from 'node:events';
import { execa } from 'execa';
import type { Page } from 'playwright-core';
import WebSocket from 'ws';
import { button } from './app.ts';
import { until, type World } from './world.ts';

/** A client of ttyd's protocol, as its page is. */
export class Attached {
  output = '';
  /** Why the relay closed it. */
  readonly closed: Promise<string>;
  readonly socket: WebSocket;

  constructor(socket: WebSocket) {
    this.socket = socket;
    this.closed = new Promise((resolve) => socket.once('close', (_, reason) => resolve(String(reason))));
    socket.on('message', (data) => {
      this.output += String(data).slice(1);
    });
  }

  type(text: string): void {
    this.socket.send(`0${text}`);
  }

  async shows(text: string): Promise<void> {
    await until(`the terminal to show ${text}`, () => this.output.includes(text));
  }
}

export function openSocket(world: World, path: string, headers = {}): WebSocket {
  return new WebSocket(`ws://127.0.0.1:${world.port}/${path}`, { headers });
}

/** The status with which a WebSocket is turned down. */
export async function refusalOf(socket: WebSocket): Promise<number> {
  const [request, response] = await once(socket, 'unexpected-response');
  request.destroy();
  return response.statusCode;
}

export async function attach(world: World, subject: object, headers?: Record<string, string>) {
  const { status, body } = await world.api('POST', '/attach', subject, headers);
  if (status !== 201) throw new Error(body.error.message);
  const terminal = new Attached(openSocket(world, body.socket));
  await once(terminal.socket, 'open');
  terminal.socket.send(JSON.stringify({ columns: 150, rows: 45 }));
  await terminal.shows('\x1b[?1049h');
  return terminal;
}

/** The processes that Attach runs on this machine for a world. They are known by its TMPDIR. */
export async function attachProcesses(world: World): Promise<string[]> {
  const { stdout } = await execa('ps', ['axeww', '-o', 'pid=,command=']);
  const own = stdout.split('\n').filter((line) => line.includes(`TMPDIR=${world.env.TMPDIR}`));
  return own.filter((line) => /beckon-(ttyd|attach)-|attach-session/.test(line));
}

/** Opens the terminal from the view that the page shows, and gives ttyd's frame. */
export async function openTerminalIn(page: Page) {
  await button(page, /^Attach: /).click();
  await button(page, 'Open a terminal here').click();
  await page.getByText('Keys go straight to tmux').waitFor();
  const frame = await (await page.locator('iframe').elementHandle()).contentFrame();
  const screen = () =>
    frame.evaluate(() => {
      const { buffer, rows } = window.term;
      return Array.from({ length: rows }, (_, row) => buffer.active.getLine(row).translateToString()).join(
        '\n',
      );
    });
  return { frame, screen };
}
