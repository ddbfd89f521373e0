import type { Command } from 'commander';

const keys = () => import('./proxy-keys.ts');

export function addProxyCommands(program: Command): void {
  const proxy = program.command('proxy').description('list, make or revoke the keys that open the API proxy');

  proxy
    .command('list', { isDefault: true })
    .description('list the keys')
    .option('--json', 'print them as JSON')
    .action(async (flags) => (await keys()).listKeys(flags));

  proxy
    .command('key')
    .description('make a key for agents that you start, and print the shell lines that hand it over')
    .argument('<name>', 'to tell it from others')
    .option(
      '-p, --project <name>',
      "count its calls towards this project, and refuse them at that project's budget",
    )
    .option('--json', 'print it as JSON')
    .addHelpText('after', '\nFor this shell: eval "$(beckon proxy key NAME)"')
    .action(async (name, flags) => (await keys()).makeKey(name, flags));

  proxy
    .command('revoke')
    .description('end a key at once, with its calls under way')
    .argument('<key>', 'its id or its name')
    .action(async (key) => (await keys()).revokeKey(key));
}
