// Runs the files of server/deploy. Only what a user fills in is changed: names, ports and paths.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { get } from 'node:https';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';
import { selfSigned } from '../support/certificate.ts';
import { ROOT, until, type World } from '../support/world.ts';
import { cookieOf, startAuthelia } from './authelia.ts';

export const PROXY_SECRET = 'proxy-secret-0123456789abcdef';

const LIVE = '/etc/letsencrypt/live/beckon.example.net';

function fillIn(world: World, name: string, values: Record<string, string>): string {
  let text = readFileSync(join(ROOT, 'server/deploy', name), 'utf8');
  for (const [example, value] of Object.entries(values)) {
    if (!text.includes(example)) throw new Error(`${name} has no ${example}`);
    text = text.replaceAll(example, value);
  }
  return world.write(`proxy/${name}`, text);
}

async function siteValues(world: World) {
  const { cert, key } = await selfSigned(world, 'localhost');
  const values = {
    [`${LIVE}/fullchain.pem`]: cert,
    [`${LIVE}/privkey.pem`]: key,
    'beckon.example.net': 'localhost',
    '127.0.0.1:4380': `127.0.0.1:${world.port}`,
  };
  return { caFile: cert, values };
}

async function caddy(world: World, port: number) {
  const site = fillIn(world, 'Caddyfile', {
    'beckon.example.net': `localhost:${port}`,
    '127.0.0.1:4380': `127.0.0.1:${world.port}`,
  });
  const offline = ['admin off', 'local_certs', 'skip_install_trust', 'auto_https disable_redirects'];
  const options = [...offline, 'default_bind 127.0.0.1'].join('\n');
  const main = world.write('proxy/main', `{\n${options}\n}\nimport ${site}\n`);
  return {
    command: ['caddy', 'run', '--adapter', 'caddyfile', '--config', main],
    caFile: join(world.dir, 'data/caddy/pki/authorities/local/root.crt'),
  };
}

async function nginx(world: World, port: number) {
  const { caFile, values } = await siteValues(world);
  const site = fillIn(world, 'nginx.conf', { ...values, 'listen 443': `listen 127.0.0.1:${port}` });
  const kinds = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'];
  const folders = kinds.map((kind) => `${kind}_temp_path ${world.dir}/proxy/${kind};`).join(' ');
  const main = `daemon off; master_process off; pid ${world.dir}/proxy/pid; error_log stderr; events {}
http { access_log off; gzip on; ${folders} include ${site}; }`;
  return { command: ['nginx', '-c', world.write('proxy/main', main)], caFile };
}

async function traefik(world: World, port: number) {
  const { caFile, values } = await siteValues(world);
  const authelia = await startAuthelia();
  const site = fillIn(world, 'traefik/beckon.yml', {
    ...values,
    '127.0.0.1:9091': `127.0.0.1:${authelia.port}`,
  });
  const main = fillIn(world, 'traefik/traefik.yml', {
    ':443': `127.0.0.1:${port}`,
    '/etc/traefik/beckon.yml': site,
  });
  return { command: ['traefik', `--configFile=${main}`], caFile, authelia };
}

const PROXIES = { caddy, nginx, traefik };

/** Starts the relay, and the proxy in front of it. `login` are the headers of a user who has logged in. */
export async function deploy(world: World, name: keyof typeof PROXIES) {
  const port = await freePort();
  const origin = `https://localhost:${port}`;
  const hasLogin = name === 'traefik';
  world.write('state/proxy-secret', `${PROXY_SECRET}\n`);
  const loginSetting = 'proxy_login: { users: [ada], secret_file: proxy-secret }';
  world.write('state/config.yaml', `public_url: ${origin}\n${hasLogin ? loginSetting : ''}`);
  await world.start();

  const { command, caFile, authelia } = { authelia: undefined, ...(await PROXIES[name](world, port)) };
  const env = { ...world.env, XDG_DATA_HOME: join(world.dir, 'data'), BECKON_PROXY_SECRET: PROXY_SECRET };
  const proxy = execa(name, command.slice(1), { env, extendEnv: false, reject: false, all: true });
  onTestFinished(async ({ task }) => {
    proxy.kill('SIGKILL');
    const { all } = await proxy;
    if (task.result?.state === 'fail') console.error(`${name} said:\n${all}`);
  });

  const login: Record<string, string> = hasLogin ? { cookie: cookieOf('ada') } : {};
  const ca = await until(`${name} to serve`, async () => {
    const ca = readFileSync(caFile, 'utf8');
    const [response] = await once(get(`${origin}/health`, { ca, headers: login, agent: false }), 'response');
    return response.resume().statusCode === 200 && ca;
  });
  return { origin, ca, caFile, login, authelia };
}

async function freePort(): Promise<number> {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}
