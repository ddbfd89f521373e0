import type { Command } from 'commander';

const commands = () => import('./conductor.ts');

export function addConductorCommands(program: Command): void {
  const conductor = program
    .command('conductor')
    .description('run the agent that minds the others while you are away');

  conductor
    .command('status', { isDefault: true })
    .description('show its state, and what it may do')
    .allowExcessArguments()
    .option('--json', 'print it as JSON')
    .action(async (flags, { args: [word] }: Command) => {
      if (word) conductor.error(`error: unknown command '${word}'`);
      await (await commands()).showConductor(flags);
    });

  conductor
    .command('start')
    .description('start it, with its earlier conversation')
    .option('--fresh', 'begin a new conversation; its notes stay')
    .action(async (flags) => (await commands()).startConductor(flags));

  conductor
    .command('stop')
    .description('stop it')
    .action(async () => (await commands()).stopConductor());

  conductor
    .command('check')
    .description('have a heartbeat now')
    .action(async () => (await commands()).checkNow());

  conductor
    .command('say')
    .description('send it a message, and print its reply')
    .argument('[message...]', 'default: standard input')
    .option('--no-wait', 'do not wait for the reply')
    .action(async (words, flags) => (await commands()).say(words, flags));

  conductor
    .command('log')
    .description('show the latest entries of its log')
    .option('--json', 'print them as JSON, newest first')
    .action(async (flags) => (await commands()).showLog(flags));

  conductor
    .command('tools', { hidden: true })
    .action(async () => (await import('../conductor/tools/bridge.ts')).serveTools());
}
