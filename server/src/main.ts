import { warn } from './cli/output.ts';
import { program } from './cli/program.ts';

try {
  await program.parseAsync();
} catch (error) {
  warn(error instanceof Error ? error.message : String(error));
  process.exit(1);
}
