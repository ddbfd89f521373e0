import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { bold, green, grey, yellow } from './ink.ts';

/** Long enough to enjoy an empty inbox, short enough to see the next question come. */
const REST_MS = 20_000;
const STEP_MS = 700;

const TEST_FILES = [
  'auth/login',
  'auth/session',
  'auth/redirect',
  'cart/totals',
  'checkout/address',
  'ui/header',
];

/** Asks with the marker protocol, in each of its three types. */
export async function deploy(): Promise<void> {
  for (let patch = 2; ; patch++) {
    const release = `api-svc 1.8.${patch}`;
    console.log(`${bold(`Releasing ${release}`)}\n${green('✓')} Image built and scanned`);
    const targets = ['Staging', 'Canary, 5% of traffic', 'Production'];
    const menu = targets.map((target, index) => `${index + 1}) ${target}`);
    const choice = await askByMarker(
      'TYPE: choice',
      `PROMPT: Where should ${release} go?`,
      'OPTIONS:',
      ...menu,
    );
    const target = targets[Number(choice) - 1] ?? 'Staging';
    await steps('Checked the manifests', 'No migration is pending');

    if (isYes(await askByMarker('TYPE: confirm', `MESSAGE: Deploy ${release} to ${target}?`))) {
      await steps('Replica 1 of 2 is healthy', 'Replica 2 of 2 is healthy');
      const note = await askByMarker('TYPE: text', 'PROMPT: One line for the release notes:');
      await steps(`Released ${release}: ${note}`);
    } else {
      console.log('Cancelled. Nothing was deployed.');
    }
    await rest('Waiting for the next build');
  }
}

/** An ordinary script with a y/n prompt. */
export async function migrate(): Promise<void> {
  const changes = ['add_index_on_sessions', 'drop_legacy_tokens', 'backfill_time_zones'];
  for (let round = 0; ; round++) {
    const name = `0${142 + round}_${changes[round % changes.length]}`;
    console.log(`${bold('1 pending migration')}\n  ${yellow(name)}`);
    if (isYes(await readLine(`Apply ${name} to the staging database? [y/N] `))) {
      await steps('Took a snapshot', `Applied ${name}`);
    } else {
      console.log('Skipped.');
    }
    await rest('Watching for new migrations');
  }
}

/** Busy, and never asks. */
export async function watchTests(): Promise<void> {
  for (;;) {
    console.log(bold('\n RERUN  src/auth/redirect.ts'));
    for (const [index, file] of TEST_FILES.entries()) {
      await sleep(STEP_MS * 2);
      console.log(` ${green('✓')} src/${file}.test.ts ${grey(`(${4 + ((index * 7) % 11)} tests)`)}`);
    }
  }
}

function askByMarker(...lines: string[]): Promise<string> {
  return readLine(`${['[INPUT_REQUIRED]', ...lines].join('\n')}\n`);
}

/** Reads as a shell script does: the terminal edits the line. */
async function readLine(prompt: string): Promise<string> {
  process.stdout.write(prompt);
  for await (const line of createInterface({ input: process.stdin })) return line;
  process.exit(0);
}

function isYes(answer: string): boolean {
  return /^y(es)?$/i.test(answer.trim());
}

async function steps(...done: string[]): Promise<void> {
  for (const step of done) {
    await sleep(STEP_MS);
    console.log(`${green('✓')} ${step}`);
  }
}

async function rest(doing: string): Promise<void> {
  console.log(grey(`\n${doing}`));
  await sleep(REST_MS);
}
