import { emitKeypressEvents, type Interface, type Key } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { bold, green, grey, italic, red, shaded } from '../ink.ts';
import { Composer } from './composer.ts';
import { type Decision, Dialog } from './dialog.ts';
import { Display, hanging } from './display.ts';
import type { Story, Tool, Turn } from './stories.ts';

const SPINNER = ['·', '✢', '✳', '✶', '✻', '✽'];
const FRAME_MS = 200;
const THINK_MS = 3000;
const TOOL_MS = 2500;
const HIDE_CURSOR = '\x1b[?25l';
const BRACKET_PASTES = '\x1b[?2004h';

/** Plays a story in the likeness of Claude Code, for ever. */
export async function playClaude(story: Story): Promise<void> {
  process.stdout.write(`\x1b]2;✳ ${story.title}\x07${HIDE_CURSOR}${BRACKET_PASTES}`);
  console.log(`${red('✻')} ${bold('Claude Code')} ${grey("· a scripted stand-in from Beckon's demo")}\n`);

  const session = new Session();
  // Node otherwise holds an Escape back for half a second, in case more follows.
  emitKeypressEvents(process.stdin, { escapeCodeTimeout: 30 } as unknown as Interface);
  process.stdin.setRawMode(true).on('keypress', (_, key: Key) => session.press(key));
  process.stdout.on('resize', () => session.redrawAll());

  // The newcomer should not have to wait for the first question.
  const [opening, ...later] = story.turns;
  await session.play(opening, opening.request, opening.tool ? 0 : THINK_MS);
  for (;;) {
    for (const turn of [...later, opening]) {
      await session.play(turn, (await session.nextMessage(story.restMs)) ?? turn.request, THINK_MS);
    }
  }
}

class Session {
  readonly #display = new Display();
  readonly #composer = new Composer();
  readonly #messages: string[] = [];
  #turn: { startedAt: number; interrupt: AbortController } | undefined;
  #asking: { dialog: Dialog; decide(decision: Decision): void } | undefined;

  press(key: Key): void {
    if (this.#asking) {
      const decision = this.#asking.dialog.press(key);
      if (decision) this.#asking.decide(decision);
    } else if (key.name === 'escape') {
      this.#turn?.interrupt.abort();
    } else {
      const message = this.#composer.press(key);
      if (message) this.#messages.push(message);
    }
    this.#draw();
  }

  redrawAll(): void {
    this.#display.clear();
    this.#draw();
  }

  /** Undefined when nobody has typed anything for so long. */
  async nextMessage(patienceMs: number): Promise<string | undefined> {
    const deadline = Date.now() + patienceMs;
    while (this.#messages.length === 0 && (Date.now() < deadline || this.#composer.draft)) await sleep(50);
    return this.#messages.shift();
  }

  async play({ plan, tool, conclusion }: Turn, message: string, thinkMs: number): Promise<void> {
    const startedAt = Date.now();
    this.#turn = { startedAt, interrupt: new AbortController() };
    this.#draw(...hanging('❯ ', 2, message).map(shaded), '');
    let ending: string[];
    try {
      await this.#work(thinkMs);
      this.#draw(...said(plan), '');
      const lastWords = (tool && (await this.#use(tool))) ?? conclusion;
      ending = [...said(lastWords), '', grey(`✻ Worked for ${secondsSince(startedAt)}s`)];
    } catch (error) {
      if ((error as Error).name !== 'AbortError') throw error;
      ending = [italic(grey('∷ Interrupted · What should Claude do instead?'))];
    }
    this.#turn = undefined;
    this.#draw(...ending, '');
  }

  /** Gives other last words than the story's, when the user has asked for something else. */
  async #use(tool: Tool): Promise<string | undefined> {
    const { allowed, note } = await this.#ask(tool);
    const call =
      tool.kind === 'command' ? `${bold('Bash')}(${tool.command})` : `${bold('Update')}(${tool.file})`;
    this.#draw(`${(allowed ? green : red)('●')} ${call}`);
    if (!allowed && !note) this.#turn?.interrupt.abort();
    await this.#work(TOOL_MS);
    this.#draw(...hanging(grey('  ⎿  '), 5, grey(allowed ? tool.result : 'Refused')), '');
    return allowed ? undefined : `Understood: "${note}". I have left things as they were.`;
  }

  async #ask(tool: Tool): Promise<Decision> {
    // What is being typed must not land in a dialog.
    while (this.#composer.draft) await this.#work(FRAME_MS);
    const decision = await new Promise<Decision>((decide) => {
      this.#asking = { dialog: new Dialog(tool), decide };
      this.#draw();
    });
    this.#asking = undefined;
    return decision;
  }

  /** Shows the spinner for a while. Throws when the turn is interrupted. */
  async #work(ms: number): Promise<void> {
    for (let worked = 0; worked < ms; worked += FRAME_MS) {
      await sleep(FRAME_MS, undefined, { signal: this.#turn?.interrupt.signal });
      this.#draw();
    }
  }

  #draw(...finished: string[]): void {
    const live = this.#asking?.dialog.rows() ?? [
      ...this.#progressRows(),
      ...this.#composer.rows({ isWorking: this.#turn !== undefined }),
    ];
    this.#display.draw(finished, live);
  }

  #progressRows(): string[] {
    if (!this.#turn) return [];
    const { startedAt } = this.#turn;
    const frame = SPINNER[Math.floor(Date.now() / FRAME_MS) % SPINNER.length];
    const queued = this.#messages
      .slice(-1)
      .flatMap((message) => [...hanging('❯ ', 2, message).slice(0, 3), grey('  ⎿  Queued'), '']);
    return [...queued, `${red(`${frame} Thinking…`)} ${grey(`(${secondsSince(startedAt)}s)`)}`, ''];
  }
}

function said(words: string): string[] {
  return hanging('● ', 2, words);
}

function secondsSince(time: number): number {
  return Math.floor((Date.now() - time) / 1000);
}
