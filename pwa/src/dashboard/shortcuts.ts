import type { Pane } from '@beckon/shared/protocol/pane';
import { isInSight, isTyping } from '@beckon/shared/ui/card-keys';
import { StrayKeys } from '@beckon/shared/ui/stray-keys';
import { openDesk } from '../components/desk-buttons.ts';
import { choices, enlarged, FACETS, pinned } from '../data/dashboard-choices.ts';
import { paneHref } from '../router.ts';
import { matches } from './arrange.ts';
import type { DashboardBar } from './bk-dashboard-bar.ts';
import { Tile } from './bk-tile.ts';
import type { TileGrid } from './bk-tile-grid.ts';
import { toggleSound } from './chime.ts';
import { markSeen, toggleMute } from './tile-actions.ts';

interface Parts {
  readonly bar: DashboardBar;
  readonly grid: TileGrid;
  readonly scroller: Element;
}

/** The dashboard's keys. `bk-key-help` lists them. */
export class Shortcuts {
  private readonly parts: Parts;
  private readonly strayKeys = new StrayKeys();

  constructor(parts: Parts) {
    this.parts = parts;
  }

  /** Listens until the returned function is called. */
  listen(): () => void {
    const listening = new AbortController();
    const { signal } = listening;
    addEventListener('keydown', (event) => this.press(event), { signal });
    addEventListener('keyup', (event) => this.followTab(event), { signal });
    addEventListener('pointerdown', () => this.strayKeys.end(), { signal });
    return () => listening.abort();
  }

  private press(event: KeyboardEvent): void {
    const { key } = event;
    const isChord = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState('AltGraph');
    // Some layouts need Shift for each digit.
    if (isChord || event.isComposing || key === 'Shift' || isWithin(event, 'dialog')) return;
    const { selection } = this.parts.grid;
    if (key !== selection.keys.awaitedKey) selection.keys.disarm();

    const isText = this.strayKeys.isText(event);
    if (key === 'Escape') this.escape(event);
    else if (key === 'Enter' && isWithin(event, '[type=search]')) this.leaveSearch();
    else if (isText) return;
    else if (this.act(event)) event.preventDefault();
    // A space presses the button that has the focus.
    else if (key !== ' ' || !isWithin(event, 'button, input')) this.strayKeys.meantNothing(event);
  }

  /** Gives whether the key was one of the dashboard's. */
  private act(event: KeyboardEvent): boolean {
    const { key } = event;
    const move = this.moves()[key];
    if (move) {
      this.goTo(move());
      return true;
    }
    if (event.repeat) return false;
    const tile = this.parts.grid.tileOf(this.parts.grid.selection.uid);
    const command = this.commands()[key] ?? (tile && this.tileCommands(tile)[key]);
    command?.();
    if (command) return true;
    const isForCard = /^[1-9]$/.test(key) || (key === 'Enter' && !isWithin(event, 'a, button, summary'));
    if (tile && isForCard) this.answer(tile, event);
    return tile !== undefined && isForCard;
  }

  private moves(): Record<string, () => Pane | undefined> {
    const { selection, tiles } = this.parts.grid;
    const panes = tiles.map(({ pane }) => pane);
    return {
      j: () => selection.neighbour(panes, 1),
      k: () => selection.neighbour(panes, -1),
      n: () => selection.nextQuestion(panes),
    };
  }

  private commands(): Record<string, () => unknown> {
    const { bar } = this.parts;
    return {
      '/': () => bar.focusOn('input'),
      '?': () => bar.showKeys(),
      f: () => bar.focusOn('select'),
      c: () => bar.clear(),
      g: groupByNext,
      s: toggleSound,
    };
  }

  private tileCommands(tile: Tile): Record<string, () => unknown> {
    const { pane } = tile;
    const andFollow = (change: () => void) => () => {
      change();
      requestAnimationFrame(() => tile.scrollIntoView({ block: 'nearest' }));
    };
    return {
      r: () => tile.write(),
      o: () => location.assign(paneHref(pane.uid)),
      t: () => openDesk(pane, 'terminal'),
      v: () => openDesk(pane, 'editor'),
      p: andFollow(() => pinned.toggle(pane.uid)),
      e: andFollow(() => enlarged.toggle(pane.uid)),
      m: () => toggleMute(pane),
      x: () => markSeen(pane),
    };
  }

  private answer(tile: Tile, event: KeyboardEvent): void {
    const { selection } = this.parts.grid;
    const { card, pane } = tile;
    if (card && selection.arms(card.pane)) {
      // What has been scrolled away is shown first, and answered by the next press.
      if (isInSight(card, this.parts.scroller)) selection.keys.press(card, event);
      else this.goTo(card.pane);
    } else if (event.key === 'Enter') {
      this.goTo(pane);
      if (!card) void tile.write();
    }
  }

  private goTo(pane: Pane | undefined): void {
    const tile = this.parts.grid.tileOf(pane?.uid);
    if (!tile) return;
    this.parts.grid.selection.select(pane);
    tile.focus();
    tile.scrollIntoView({ block: 'nearest' });
  }

  /** A field is left for its tile. A question that came meanwhile is not selected by that. */
  private escape(event: KeyboardEvent): void {
    const { selection } = this.parts.grid;
    const tile = tileAround(event);
    if (tile && isTyping(event)) {
      if (tile.pane.uid !== selection.uid) selection.select({ uid: tile.pane.uid });
      tile.focus();
    } else if (isTyping(event)) {
      (event.composedPath()[0] as HTMLElement).blur();
    } else {
      selection.select(undefined);
    }
  }

  private leaveSearch(): void {
    const { bar, grid } = this.parts;
    const wishes = { filters: choices.values, search: bar.search };
    this.goTo(grid.tiles.map(({ pane }) => pane).find((pane) => matches(pane, wishes)));
  }

  private followTab(event: KeyboardEvent): void {
    const { selection } = this.parts.grid;
    const pane = tileAround(event)?.pane;
    if (event.key === 'Tab' && pane?.uid !== selection.uid) selection.select(pane);
  }
}

function groupByNext(): void {
  const { groupBy } = choices.values;
  choices.choose('groupBy', FACETS[groupBy ? FACETS.indexOf(groupBy) + 1 : 0] ?? '');
}

function tileAround(event: Event): Tile | undefined {
  return event.composedPath().find((target) => target instanceof Tile);
}

function isWithin(event: Event, selector: string): boolean {
  return event.composedPath().some((target) => target instanceof Element && target.matches(selector));
}
