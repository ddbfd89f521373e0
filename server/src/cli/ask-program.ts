import { type Command, Option } from 'commander';
import { collect } from './collect.ts';

/** The commands that a workspace has too. */
export function addAskCommands(program: Command): void {
  program
    .command('ask')
    .description('ask a question from a script, and print the answer')
    .argument('<question>', 'answered with text, unless a flag says otherwise')
    .addOption(new Option('--confirm', 'ask for yes or no').conflicts(['choice', 'secret']))
    .addOption(
      new Option('--choice <label>', 'offer this option; repeatable').argParser(collect).conflicts('secret'),
    )
    .option('--secret', 'hide the text as it is typed, and never store it')
    .option('--context <text>', 'what is being approved; "-" reads it from standard input')
    .option('--timeout <time>', 'give up after so many seconds, or a time such as 10m or 2h')
    .option('--title <text>', 'a line that tells its card from others')
    .addHelpText(
      'after',
      '\nExits with 0 on an answer or yes, 1 on no, 2 on a fault, 3 with no relay, and 124 on a time-out.',
    )
    // A mistyped flag must not pass for a "no".
    .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2))
    .action(async (question, flags) => (await import('../ask/command.ts')).askCommand(question, flags));

  program
    .command('mcp')
    .description('serve the tool ask_human to an agent, over MCP on standard input and output')
    .action(async () => (await import('../ask/mcp.ts')).serveMcp());
}
