import type { ContainerSearch, RemoteServer, TmuxServer } from '../core.ts';
import type { ConfigFile } from './config-file.ts';
import { expandPath } from './home.ts';
import { sourceNameSchema } from './sources.ts';

interface ServerChoice {
  /** Each `[NAME=]PATH`. */
  readonly socketFlags: readonly string[];
  readonly demo: boolean;
  readonly file: ConfigFile;
  readonly home: string;
}

/** A server, and where the user named it. */
interface Named {
  readonly server: TmuxServer;
  readonly where: string;
}

/** The servers of the flags, or else the default one, and then the further ones of the file. */
export function chooseServers({ socketFlags, demo, file, home }: ServerChoice): TmuxServer[] {
  if (demo && socketFlags.length === 0) return [];
  const flagged = socketFlags.map(readSocketFlag);
  const first = flagged.length > 0 ? flagged : [{ server: { name: 'local' }, where: 'the default server' }];
  const further = readSources(file, home).filter(
    ({ server }) => !flagged.some((flag) => flag.server.name === server.name),
  );
  const all: Named[] = [...first, ...further];
  for (const [index, named] of all.entries()) refuseRepeat(named, all.slice(0, index));
  return all.map(({ server }) => server);
}

/** The entries of the file that are behind a command prefix. `servers` are those of this machine. */
export function chooseRemotes(
  { config, where }: ConfigFile,
  servers: readonly TmuxServer[],
): (RemoteServer | ContainerSearch)[] {
  const names = new Set(servers.map(({ name }) => name));
  const places = new Set<string>();
  return (config.sources ?? []).flatMap(({ name, socket, exec, label, engine = ['docker'], user }, index) => {
    const remote = exec ? { name, exec, socket } : label && { name, label, engine, user, socket };
    if (!remote) return [];
    const place = JSON.stringify({ ...remote, name: undefined });
    if (names.has(name)) throw new Error(`${where(['sources', index])}: the name "${name}" is given twice`);
    if (places.has(place)) throw new Error(`${where(['sources', index])}: this server is given twice`);
    names.add(name);
    places.add(place);
    return remote;
  });
}

function readSocketFlag(flag: string): Named {
  const where = `--tmux-socket ${flag}`;
  const [, name, path = flag] = /^([^=/]*)=(.*)$/s.exec(flag) ?? [];
  if (path === '') throw new Error(`${where}: expected the path of a tmux server's socket`);
  const fault = name === undefined ? undefined : sourceNameSchema.safeParse(name).error?.issues[0];
  if (fault) throw new Error(`${where}: ${fault.message}`);
  return { server: { name: name ?? 'local', socket: expandPath(path) }, where };
}

function readSources({ config, where }: ConfigFile, home: string): Named[] {
  return (config.sources ?? []).flatMap(({ name, socket, exec, label }, index) => {
    // The socket of a remote source must not be looked for on this machine.
    if (exec !== undefined || label !== undefined || socket === undefined) return [];
    return { server: { name, socket: expandPath(socket, home) }, where: where(['sources', index]) };
  });
}

function refuseRepeat({ server, where }: Named, earlier: readonly Named[]): void {
  if (earlier.some((other) => other.server.socket === server.socket)) {
    throw new Error(`${where}: the socket ${server.socket} is given twice`);
  }
  if (!earlier.some((other) => other.server.name === server.name)) return;
  if (server.name === 'local') throw new Error(`${where}: only one socket can go unnamed. Write NAME=PATH.`);
  throw new Error(`${where}: the name "${server.name}" is given twice`);
}
