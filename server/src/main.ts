const [command, separator, ...words] = process.argv.slice(2);

try {
  // Its start is felt, so it loads no parser.
  if (command === 'run' && separator === '--' && words.length > 0)
    await (await import('./run/run.ts')).run(words);
  else await (await import('./cli/program.ts')).program.parseAsync();
} catch (error) {
  (await import('./cli/output.ts')).warn(error instanceof Error ? error.message : String(error));
  process.exit(1);
}

export {};
