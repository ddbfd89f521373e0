import { randomBytes } from 'node:crypto';
import type { FarShell } from '../../core.ts';
import { Child, complaintIn } from './child.ts';
import { quietCommand } from './prefix.ts';

/** A link that owes an answer and sends nothing for this long is dead, whether or not it ever closes. */
const SILENCE_MS = 10_000;
/** Logging in takes longer. */
const FIRST_SILENCE_MS = 20_000;
/** Nor may one answer trickle in for ever. */
const MAX_ANSWER_MS = 120_000;
const MAX_ERRORS_LENGTH = 2000;
/** Room for the exit code that follows a mark. */
const CODE_BYTES = 4;

/** Starts a line on standard error that is no complaint, but the name of a spool that has new output. */
export const RING = 'beckon-ring ';

export interface LinkOptions {
  readonly exec: readonly string[];
  readonly env: NodeJS.ProcessEnv;
  readonly maxAnswerBytes: number;
  rang(spool: string): void;
  /** Called once, before the scripts that wait are failed. */
  ended(reason: string): void;
}

type Answer = Awaited<ReturnType<FarShell['run']>>;

interface Job {
  /** Follows its output. It is new each time, so no file or pane can hold it. */
  readonly mark: string;
  resolve(answer: Answer): void;
  reject(error: Error): void;
}

/**
 * One `sh` behind a command prefix. Scripts go to it over standard input, which no prefix parses, and without
 * waiting for each other: those that are sent together cost one round trip. Answers come in the same order.
 */
export class Link implements FarShell {
  /** When it was last given a script. */
  usedAt = 0;

  readonly #options: LinkOptions;
  readonly #child: Child;
  readonly #jobs: Job[] = [];
  #chunks: Buffer[] = [];
  #length = 0;
  /** The end of what has come, in which a mark may have begun. */
  #tail: Buffer = Buffer.alloc(0);
  #errors = '';
  #errorLine = '';
  #timer: NodeJS.Timeout | undefined;
  #answerBegunAt = 0;
  #hasAnswered = false;
  #reason: string | undefined;

  constructor(options: LinkOptions) {
    this.#options = options;
    this.#child = new Child(quietCommand(options.exec, ['sh']), options.env, (how) => this.#exited(how));
    this.#child.process.stdout.on('data', (chunk: Buffer) => this.#receive(chunk));
    this.#child.process.stderr.setEncoding('utf8').on('data', (text: string) => this.#hear(text));
  }

  /** 9 is the shell's hold on its bell, which nothing that it starts may inherit. */
  run(script: string): Promise<Answer> {
    return this.runBare(`{ ${script}\n} </dev/null 2>/dev/null 9>&-`);
  }

  runBare(script: string): Promise<Answer> {
    return new Promise((resolve, reject) => {
      if (this.#reason !== undefined) return reject(new Error(this.#reason));
      const mark = randomBytes(12).toString('hex');
      this.#jobs.push({ mark, resolve, reject });
      if (this.#jobs.length === 1) this.#awaitAnswer();
      this.usedAt = performance.now();

      const { stdin } = this.#child.process;
      stdin.cork();
      process.nextTick(() => stdin.uncork());
      // In halves, so that a prefix that echoes its input does not seem to answer.
      stdin.write(`${script}; printf '%s%s%03d\\n' ${mark.slice(0, 12)} ${mark.slice(12)} $?\n`);
    });
  }

  end(reason: string): void {
    if (this.#reason !== undefined) return;
    this.#reason = reason;
    clearTimeout(this.#timer);
    this.#child.end();
    this.#chunks = [];
    this.#options.ended(reason);
    for (const job of this.#jobs.splice(0)) job.reject(new Error(reason));
  }

  #exited(how: number | string): void {
    const { program } = this.#child;
    if (typeof how === 'string') this.end(how);
    else if (how === 0 && !this.#hasAnswered)
      this.end(`${program} ended at once. It must pass on its input, as "docker exec -i" does`);
    else this.end(complaintIn(this.#errors + this.#errorLine) ?? `${program} ended with code ${how}`);
  }

  #awaitAnswer(): void {
    clearTimeout(this.#timer);
    if (this.#jobs.length === 0) return;
    this.#answerBegunAt = performance.now();
    const waitMs = this.#hasAnswered ? SILENCE_MS : FIRST_SILENCE_MS;
    this.#timer = setTimeout(() => this.end(`no answer came in ${waitMs / 1000} s`), waitMs);
  }

  #receive(chunk: Buffer): void {
    for (let rest = chunk; rest.length > 0; ) {
      const [job] = this.#jobs;
      if (job) rest = this.#take(job, rest);
      else return void this.end('it sent something that was not asked for');
    }
  }

  /** Gives what belongs to later jobs. */
  #take(job: Job, chunk: Buffer): Buffer {
    const recent = this.#tail.length > 0 ? Buffer.concat([this.#tail, chunk]) : chunk;
    const markAt = recent.indexOf(job.mark);
    const end = markAt + job.mark.length + CODE_BYTES;
    const isWhole = markAt >= 0 && end <= recent.length;
    const own = isWhole ? chunk.subarray(0, end - this.#tail.length) : chunk;
    this.#chunks.push(own);
    this.#length += own.length;

    if (this.#length > this.#options.maxAnswerBytes) this.end('it sent too much');
    else if (isWhole) this.#finish(job);
    else if (performance.now() - this.#answerBegunAt > MAX_ANSWER_MS) this.end('it answers too slowly');
    else {
      this.#tail = recent.subarray(-job.mark.length - CODE_BYTES);
      this.#timer?.refresh();
    }
    return chunk.subarray(own.length);
  }

  #finish(job: Job): void {
    const whole = Buffer.concat(this.#chunks.splice(0));
    this.#length = 0;
    this.#tail = Buffer.alloc(0);
    // A banner is no reason for what happens later.
    if (!this.#hasAnswered) this.#errors = '';
    this.#hasAnswered = true;
    this.#jobs.shift();
    this.#awaitAnswer();
    job.resolve({
      output: whole.subarray(0, -job.mark.length - CODE_BYTES),
      exitCode: Number(whole.subarray(-CODE_BYTES).toString()),
    });
  }

  #hear(text: string): void {
    const lines = (this.#errorLine + text).split('\n');
    this.#errorLine = (lines.pop() ?? '').slice(-MAX_ERRORS_LENGTH);
    for (const line of lines) {
      const ringAt = line.indexOf(RING);
      if (ringAt >= 0) this.#options.rang(line.slice(ringAt + RING.length));
      else this.#errors = `${this.#errors}${line}\n`.slice(-MAX_ERRORS_LENGTH);
    }
  }
}
