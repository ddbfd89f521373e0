import { DESK_LABELS, deskButtonsBeside, openAtDesk } from '@beckon/shared/client/desk';
import { questionWords, quickAnswers } from '@beckon/shared/notify/question';
import { composeAnswer } from '@beckon/shared/outbox/compose';
import type { DeskTarget } from '@beckon/shared/protocol/desk';
import type { Pane } from '@beckon/shared/protocol/pane';
import { readOnlyReason } from '../common/relay-view.ts';
import { read, type Told, write } from '../common/storage.ts';
import type { Pages } from './pages.ts';
import type { Relay } from './relay.ts';
import type { Relays } from './relays.ts';
import { HAS_BUTTONS, showNotification } from './show-notification.ts';

const PREFIX = 'question:';
/** A slow answer must not hold the notification back: two are better than none. */
const NEIGHBOUR_MS = 1500;

/** One notification for each question, cleared when the question closes. */
export class QuestionNotifications {
  private readonly relays: Relays;
  private readonly pages: Pages;
  private readonly told = read('told').then((stored) => new Map(Object.entries(stored ?? {})));
  private work: Promise<void> = Promise.resolve();

  constructor(relays: Relays, pages: Pages) {
    this.relays = relays;
    this.pages = pages;
  }

  start(): void {
    this.relays.subscribe(() => this.inTurn(() => this.review()));
    chrome.notifications.onClicked.addListener((id) => id.startsWith(PREFIX) && this.press(id));
    chrome.notifications.onButtonClicked?.addListener((id, index) => this.press(id, index));
  }

  /** A notification must be on show before it can be cleared. */
  private inTurn(step: () => Promise<void>): void {
    this.work = this.work.then(step).catch(console.error);
  }

  private async review(): Promise<void> {
    const told = await this.told;
    const closed = [...told].filter(([, question]) => this.hasClosed(question));
    for (const [id] of closed) {
      told.delete(id);
      await chrome.notifications.clear(id);
    }
    if (closed.length > 0) await write('told', Object.fromEntries(told));

    for (const relay of this.relays.all().filter(({ watch }) => watch.link === 'live')) {
      const untold = [...relay.watch.panes.values()].filter(
        (pane) => isDue(pane) && !told.has(idOf(relay, pane)),
      );
      if (untold.length > 0) await this.tell(relay, untold, told);
    }
  }

  /** Out of reach, a question may still stand, and its buttons still work: they go through the outbox. */
  private hasClosed({ relayId, promptId }: Told): boolean {
    const watch = this.relays.all().find(({ paired }) => paired.id === relayId)?.watch;
    if (!watch || watch.link === 'revoked') return true;
    return watch.link === 'live' && ![...watch.panes.values()].some((pane) => pane.prompt_id === promptId);
  }

  private async tell(relay: Relay, panes: readonly Pane[], told: Map<string, Told>): Promise<void> {
    const isSilent = await this.isToldOtherwise(relay);
    const offersButtons = HAS_BUTTONS && readOnlyReason(relay.heard) === undefined;
    for (const pane of panes) {
      const id = idOf(relay, pane);
      const quick = offersButtons && !isSilent ? quickAnswers(pane) : undefined;
      told.set(id, { relayId: relay.paired.id, promptId: pane.prompt_id ?? '', answers: quick?.answers });
      await write('told', Object.fromEntries(told));
      if (isSilent || relay.watch.panes.get(pane.uid)?.prompt_id !== pane.prompt_id) continue;
      const { title, body } = questionWords(pane);
      const buttons = quick?.answers.buttons.map(({ label }) => label) ?? [];
      if (offersButtons)
        buttons.push(...deskButtonsBeside(buttons.length).map((target) => DESK_LABELS[target]));
      await showNotification(id, { title, message: quick?.body ?? body, buttons, stays: true });
    }
  }

  private async isToldOtherwise({ client, paired }: Relay): Promise<boolean> {
    if ((await read('notifies')) === false || this.pages.isPopupOpen) return true;
    const front = await chrome.windows.getLastFocused({ populate: true }).catch(() => undefined);
    const shown = front?.focused ? front.tabs?.find(({ active }) => active)?.url : undefined;
    if (shown?.startsWith(`${paired.base}#/`)) return true;
    const neighbour = client.until(AbortSignal.timeout(NEIGHBOUR_MS)).neighbour();
    return (await neighbour.catch(() => undefined))?.app_notifies === true;
  }

  /** A button answers the question that it was shown with, or leads to the desk. Anything else opens the popup on it. */
  private async press(id: string, index = -1): Promise<void> {
    const { relayId = '', promptId, answers } = (await this.told).get(id) ?? {};
    const button = answers?.buttons[index];
    void chrome.notifications.clear(id);
    const taken = answers?.buttons.length ?? 0;
    const target = deskButtonsBeside(taken)[index - taken];
    if (target && (await this.openDesk(relayId, promptId, target).catch(() => false))) return;
    if (!answers || !button) return this.pages.openPopup(promptId);
    const composed = composeAnswer(answers.pane, answers.pane.label, {
      type: button.type,
      value: button.value,
    });
    await (await this.relays.get(relayId)).dispatcher.submit(composed, answers.pane);
  }

  private async openDesk(
    relayId: string,
    promptId: string | undefined,
    target: DeskTarget,
  ): Promise<boolean> {
    const { client, watch } = await this.relays.get(relayId);
    const pane = [...watch.panes.values()].find(({ prompt_id }) => prompt_id === promptId);
    return pane !== undefined && (await openAtDesk(client, pane.uid, target)).opened;
  }
}

function idOf({ paired }: Relay, pane: Pane): string {
  return `${PREFIX}${paired.id}:${pane.prompt_id}`;
}

/** The relay sends the pane again when its snooze ends. */
function isDue({ status, muted, snoozed_until: snoozedUntil }: Pane): boolean {
  return status === 'waiting_input' && !muted && !(snoozedUntil && Date.parse(snoozedUntil) > Date.now());
}
