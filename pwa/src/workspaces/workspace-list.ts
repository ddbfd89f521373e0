import { messageOf } from '@beckon/shared/client/errors';
import type { Workspace } from '@beckon/shared/protocol/workspaces';
import type { ReactiveController, ReactiveControllerHost } from 'lit';
import { featureNews } from '../data/index.ts';
import { keep, readKept } from '../data/kept.ts';
import { requests } from './requests.ts';

/** The relay announces new figures only for as long as it is asked, so a lost event would end them. */
const ASK_EVERY_MS = 10_000;
/** While one is provisioned, news comes with every line. */
const REST_MS = 300;

/** Keeps the list fresh while its host is shown: a request at a time, and none in a hidden tab. */
export class WorkspaceList implements ReactiveController {
  known: { readonly list: readonly Workspace[]; readonly at: number } | undefined;
  /** Whether `known` is the answer to the last request. */
  isFresh = false;
  error = '';
  private readonly host: ReactiveControllerHost;
  private listening: AbortController | undefined;
  private timer: number | undefined;
  private isUnderWay = false;
  private isDue = false;

  constructor(host: ReactiveControllerHost) {
    this.host = host;
    host.addController(this);
  }

  hostConnected(): void {
    this.listening = new AbortController();
    const { signal } = this.listening;
    const refresh = () => void this.refresh();
    signal.addEventListener('abort', featureNews.workspaces.subscribe(refresh));
    document.addEventListener('visibilitychange', refresh, { signal });
    void this.recall();
    refresh();
  }

  hostDisconnected(): void {
    this.listening?.abort();
    clearTimeout(this.timer);
  }

  async refresh(): Promise<void> {
    this.isDue = true;
    if (this.isUnderWay || document.hidden || this.listening?.signal.aborted) return;
    clearTimeout(this.timer);
    this.isDue = false;
    this.isUnderWay = true;
    await this.load();
    this.isUnderWay = false;
    const isLive = !this.isFresh || this.known?.list.some(({ status }) => status === 'running');
    if (this.isDue || isLive)
      this.timer = window.setTimeout(() => this.refresh(), this.isDue ? REST_MS : ASK_EVERY_MS);
  }

  private async load(): Promise<void> {
    try {
      this.known = { list: await requests.list(), at: Date.now() };
      this.error = '';
      keep({ workspaces: this.known }).catch(() => {});
    } catch (error) {
      this.error = messageOf(error);
    }
    this.isFresh = this.error === '';
    this.host.requestUpdate();
  }

  private async recall(): Promise<void> {
    const { workspaces } = await readKept('workspaces');
    this.known ??= workspaces;
    this.host.requestUpdate();
  }
}
