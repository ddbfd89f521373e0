import { Command, Option } from 'commander';
import { VERSION } from '../config/version.ts';
import { addAskCommands } from './ask-program.ts';
import { collect } from './collect.ts';
import { addConductorCommands } from './conductor-program.ts';
import { addProxyCommands } from './proxy-program.ts';
import { addTaskCommands } from './task-program.ts';
import { addWorkspaceCommands } from './workspace-program.ts';

// Each command is loaded when it runs: tmux's status line calls `status` every few seconds.

const CASE_STATUSES = ['waiting_input', 'not_waiting', 'running', 'idle', 'error'];

export const program = new Command('beckon')
  .description("See your coding agents' questions on your phone, and answer them.")
  .version(VERSION)
  .enablePositionalOptions()
  .showHelpAfterError('Add --help for the usage.')
  .addHelpText('after', '\nSettings and state are in BECKON_HOME, by default ~/.beckon.');

function withServeFlags(command: Command): Command {
  return command
    .option('--port <port>', 'the port to listen on (default: 4380)')
    .option('--host <address>', 'the address to listen on (default: 127.0.0.1)')
    .option('--public-url <url>', 'the address at which your devices reach the relay')
    .option('--tls-cert <file>', 'serve HTTPS with this certificate, in PEM')
    .option('--tls-key <file>', "the certificate's private key")
    .option('--tmux-socket <[name=]path>', 'watch this tmux server, not the default one; repeatable', collect)
    .option('--read-only', 'show everything, and type nothing');
}

withServeFlags(program.command('serve'))
  .description('watch tmux and serve the app')
  .option('--demo', 'run a few scripted agents on a private tmux server')
  .action(async (flags) => (await import('./serve.ts')).serve(flags));

program
  .command('pair')
  .description('print a link, a code and a QR code that pair one device')
  .option('--name <name>', "the device's name")
  .option('--read-only', 'the device may look, but not answer')
  .addOption(
    new Option('--reporter', 'print a token for a program, which can only report and ask').conflicts(
      'readOnly',
    ),
  )
  .action(async (flags) => (await import('./pair.ts')).pair(flags));

const devices = program.command('devices').description('list or revoke the paired devices');

devices
  .command('list', { isDefault: true })
  .description('list the paired devices')
  .option('--json', 'print them as JSON')
  .action(async (flags) => (await import('./devices.ts')).listDevices(flags));

devices
  .command('revoke')
  .description("end a device's access at once")
  .argument('<device>', 'its id or its name')
  .action(async (device) => (await import('./devices.ts')).revokeDevice(device));

program
  .command('status')
  .description('show the panes, those with a question first')
  .option('--json', 'print the panes as JSON')
  .addOption(
    new Option('--short', `print only "2 waiting", or nothing: for tmux's status line`).conflicts('json'),
  )
  .action(async (flags) => (await import('./status.ts')).status(flags));

program
  .command('answer')
  .description("answer a pane's question, or show it")
  .argument('<pane>', 'its id as `beckon status` shows it, such as %3 or 3')
  .argument('[value...]', `text, an option's number or label, yes or no; "-" reads it from standard input`)
  .option('--prompt-id <id>', 'refuse unless this question is still the open one')
  .option('--text <text>', 'the text for an option that takes some')
  .option('--resend', 'answer again, after an answer that showed no effect')
  .action(async (pane, values, flags) => (await import('./answer.ts')).answer(pane, values, flags));

addTaskCommands(program);
addProxyCommands(program);
addConductorCommands(program);
addWorkspaceCommands(program);

program
  .command('explain')
  .description('show how a pane is read: its screen, and which rule fired on which rows')
  .argument('<pane>', 'its id as `beckon status` shows it, such as %3 or 3')
  .addOption(new Option('--json', 'print it as JSON').conflicts('save'))
  .option(
    '--save [file]',
    'write the screen, without secrets and names, as a case for the tests; "-" prints it',
  )
  .addOption(new Option('--expect <status>', "the case's right status").choices(CASE_STATUSES))
  .addOption(new Option('--type <type>', "its question's type").choices(['text', 'choice', 'confirm']))
  .option('--prompt <text>', 'words of its question')
  .option('--option <label>', 'one of its options; repeatable', collect)
  .option('--agent <name>', 'its agent, or "plain" for an ordinary program')
  .option('--about <text>', 'what the screen shows')
  .action(async (pane, flags) => (await import('./explain.ts')).explain(pane, flags));

program
  .command('run')
  .description('run a program in this terminal, and show it in Beckon like a pane')
  .argument('<command...>', 'the program and its arguments, best after --')
  .passThroughOptions()
  .action(async (command) => (await import('../run/run.ts')).run(command));

addAskCommands(program);

const shim = program.command('shim').description('wrap the agents in `beckon run`, wherever you start them');

shim
  .command('status', { isDefault: true })
  .description('show the shims, and whether a new shell uses them; exits with 1 if not')
  .option('--json', 'print it as JSON')
  .action(async (flags) => (await import('./shim.ts')).showShims(flags));

shim
  .command('install')
  .description("write the shims into Beckon's own folder, and offer the line for PATH")
  .argument('[command...]', 'the commands to wrap (default: the agents on PATH)')
  .option('-y, --yes', "add the line to your shell's start file without asking")
  .action(async (names, flags) => (await import('./shim.ts')).installShims(names, flags));

shim
  .command('remove')
  .description('take them away, and with the last one the line for PATH')
  .argument('[command...]', 'default: all')
  .action(async (names) => (await import('./shim.ts')).removeShims(names));

const hooks = program.command('hooks').description("add or remove the agents' own hooks, which are optional");

hooks
  .command('status', { isDefault: true })
  .description('show which agents have hooks')
  .argument('[agent...]', 'claude, codex, gemini or opencode (default: all)')
  .option('--json', 'print it as JSON')
  .action(async (agents, flags) => (await import('./hooks.ts')).showHooks(agents, flags));

hooks
  .command('install')
  .description("add hooks to the agents' settings, after showing the change")
  .argument('[agent...]', 'claude, codex, gemini or opencode (default: those on this machine)')
  .option('--dry-run', 'only show the change')
  .option('-y, --yes', 'do not ask')
  .action(async (agents, flags) => (await import('./hooks.ts')).installHooks(agents, flags));

hooks
  .command('remove')
  .description('take them out again')
  .argument('[agent...]', 'claude, codex, gemini or opencode (default: all)')
  .option('--dry-run', 'only show the change')
  .option('-y, --yes', 'do not ask')
  .action(async (agents, flags) => (await import('./hooks.ts')).removeHooks(agents, flags));

const service = program
  .command('service')
  .description('run the relay as a systemd user unit or a launchd agent');

service
  .command('status', { isDefault: true })
  .description('show whether the service runs; exits with 1 if not')
  .option('--json', 'print it as JSON')
  .action(async (flags) => (await import('./service.ts')).showService(flags));

withServeFlags(service.command('install'))
  .description("install and start it, with these flags and this shell's PATH")
  .action(async (flags) => (await import('./service.ts')).installService(flags));

service
  .command('uninstall')
  .description('stop and remove it, and take the pipes off the panes')
  .action(async () => (await import('./service.ts')).uninstallService());

program
  .command('doctor')
  .description('check the installation, from Node to push, and say how to mend each fault')
  .option('--json', 'print the findings as JSON')
  .option('--cookie-file <file>', "a file with the cookie of the proxy's login, as NAME=VALUE")
  .action(async (flags) => (await import('./doctor.ts')).doctor(flags));

program
  .command('release')
  .description('take the pipes off the panes, after the relay has stopped')
  .action(async () => (await import('./release.ts')).release());

program
  .command('backup')
  .description('copy the database and the settings, also while the relay runs')
  .argument('[folder]', 'where to put the copy (default: the places in config.yaml)')
  .option('--restic <repository>', 'store it in this restic repository')
  .action(async (folder, flags) => (await import('./backup.ts')).backup(folder, flags));

program
  .command('restore')
  .description('bring back a backup, while no relay runs')
  .argument('[folder]', 'a backup, or a folder of them for the newest')
  .option('--restic <repository>', 'take it from this restic repository')
  .option('--snapshot <id>', 'the restic snapshot (default: the latest)')
  .action(async (folder, flags) => (await import('./backup.ts')).restore(folder, flags));
