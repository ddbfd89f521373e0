import { type Command, Option } from 'commander';

const commands = () => import('./workspace.ts');

const NO_WAIT = 'do not wait until it is done';

export function addWorkspaceCommands(program: Command): void {
  const workspace = program.command('workspace').description('keep a locked container for a project');

  workspace
    .command('list', { isDefault: true })
    .description('list the workspaces, with what they use')
    .allowExcessArguments()
    .option('--json', 'print them as JSON')
    .action(async (flags, { args: [word] }: Command) => {
      if (word) workspace.error(`error: unknown command '${word}'`);
      await (await commands()).listWorkspaces(flags);
    });

  withLimits(workspace.command('create'))
    .description('provision one, and start it')
    .argument('<name>')
    .option('--template <name>', 'the template to build it from')
    .option(
      '--allow <domains>',
      'what it may reach, in place of the usual list; repeat it, or use commas',
      (domains, earlier: string[] = []) => [...earlier, ...domains.split(/[\s,]+/).filter(Boolean)],
    )
    .option('--no-wait', NO_WAIT)
    .action(async (name, flags) => (await commands()).createWorkspace(name, flags));

  withLimits(workspace.command('start'))
    .description('start one that is stopped, or try a failed one again; it keeps the limits that you give')
    .argument('<name>')
    .option('--no-wait', NO_WAIT)
    .action(async (name, flags) => (await commands()).startWorkspace(name, flags));

  workspace
    .command('stop')
    .description('stop one; its agents end, and its files stay')
    .argument('<name>')
    .option('--yes', 'do not ask before agents are ended')
    .option('--no-wait', NO_WAIT)
    .action(async (name, flags) => (await commands()).stopWorkspace(name, flags));

  workspace
    .command('destroy')
    .description('remove one with all its files; it asks for the name')
    .argument('<name>')
    .option('--confirm <name>', 'the name again, in place of being asked')
    .option('--discard', 'with --confirm: give up work that is not pushed')
    .action(async (name, flags) => (await commands()).destroyWorkspace(name, flags));

  workspace
    .command('firewall')
    .description('show the rules that confine every workspace, or apply them')
    .addOption(new Option('--apply', 'ask, and then add them through sudo').conflicts('remove'))
    .option('--remove', 'ask, and then take them out')
    .option('--yes', 'do not ask')
    .option('--script', 'change nothing, and print a shell script that does')
    .action(async (flags) => (await import('./workspace-firewall.ts')).workspaceFirewall(flags));
}

function withLimits(command: Command): Command {
  return command
    .option('--memory <size>', 'its limit on memory, such as 8g')
    .option('--cpus <number>', 'its limit on CPUs, such as 1.5')
    .option('--processes <number>', 'its limit on processes');
}
