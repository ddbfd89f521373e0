// The `beckon` command of a workspace. It is built into one file, which the relay copies in.
import { Command } from 'commander';
import { addAskCommands } from '../../cli/ask-program.ts';
import { warn } from '../../cli/output.ts';
import { DOOR_PORT } from '../door/wire.ts';
import { openDoor } from './door.ts';

process.env.BECKON_URL ||= `http://127.0.0.1:${DOOR_PORT}`;
// The relay knows a workspace by its door, so this is no secret.
process.env.BECKON_REPORTER_TOKEN ||= 'workspace';

const program = new Command('beckon').description('Ask the user from inside a workspace.');
addAskCommands(program);
program.command('door', { hidden: true }).argument('<state-folder>').action(openDoor);

program.parseAsync().catch((error: Error) => {
  warn(error.message);
  process.exit(1);
});
