import { buttonIn, findAll, mount, nextFrame, press, textOf, until } from '@beckon/shared/ui/test-support';
import { expect } from 'chai';
import { MAX_LINES, PAGE_LINES, PaneLog } from '../data/pane-log.ts';
import './bk-terminal.ts';

const numbered = (from, to) => Array.from({ length: to - from }, (_, index) => `line ${from + index}`);

/** A terminal on a log of `end` lines, each of which says its number. */
async function show(end, gaps = []) {
  const page = (from, next) => {
    return { log_id: 'log', first: 0, next, end, lines: numbered(from, next), gaps, screen: ['$'], cols: 80 };
  };
  const log = new PaneLog(async ({ limit, from = Math.max(0, end - limit) }) =>
    page(from, Math.min(end, from + limit)),
  );
  const terminal = await mount('bk-terminal', { log });
  terminal.style.height = '300px';
  /** The event carries only the last ten lines, as the relay's does for a client that is behind. */
  const print = async (count) => {
    end += count;
    log.take(page(end - Math.min(count, 10), end));
    await until(() => log.loaded && (log.below === 0 || !log.following));
    await nextFrame();
  };
  await print(0);
  const [scroller] = findAll(terminal, '.scroll');
  const toEnd = () => scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight;
  const topOf = (line) => findAll(terminal, `[data-line="${line}"]`)[0].getBoundingClientRect().top;
  const scrollTo = async (top) => {
    scroller.scrollTop = top;
    await until(() => buttonIn(terminal, 'Latest'));
  };
  return { terminal, log, print, toEnd, topOf, scrollTo };
}

describe('the terminal', () => {
  it('follows the end, and fetches the lines that an event skipped', async () => {
    const { terminal, print, toEnd } = await show(100);
    await print(200);
    expect(terminal.text).to.equal([...numbered(0, 300), '$'].join('\n'));
    expect(toEnd()).to.be.below(2);
  });

  it('holds its place once scrolled, until Latest is pressed', async () => {
    const { terminal, log, print, toEnd, topOf, scrollTo } = await show(100);
    await scrollTo(200);
    const before = topOf(20);
    await print(MAX_LINES * 2);
    expect(topOf(20)).to.equal(before);
    await press(terminal, 'Latest');
    await until(() => log.below === 0 && toEnd() < 2);
    expect(terminal.text).to.contain(`line ${MAX_LINES * 2 + 99}`);
  });

  for (const height of ['200px', '300px']) {
    it(`keeps following when its view is taller for an instant, and then ${height}`, async () => {
      const { terminal, log, print, toEnd } = await show(100);
      terminal.style.height = '500px';
      // Measuring forces the layout, as a card's tap guard does.
      expect(toEnd()).to.be.below(2);
      terminal.style.height = height;
      await nextFrame();
      await nextFrame();
      expect(log.following).to.equal(true);
      await print(5);
      expect(toEnd()).to.be.below(2);
    });
  }

  it('stops following at a short turn of the wheel', async () => {
    const { terminal, log, scrollTo } = await show(100);
    const [scroller] = findAll(terminal, '.scroll');
    scroller.dispatchEvent(new WheelEvent('wheel', { deltaY: -40 }));
    await scrollTo(scroller.scrollTop - 40);
    expect(log.following).to.equal(false);
  });

  it('counts the lines above, and loads them without moving what is read', async () => {
    const { terminal, log, topOf, scrollTo } = await show(PAGE_LINES + 500);
    await scrollTo(0);
    const before = topOf(500);
    await press(terminal, '500 more lines above');
    await until(() => buttonIn(terminal, `${500 - PAGE_LINES} more lines above`));
    expect(topOf(500)).to.be.closeTo(before, 1);
    expect(log.lines).to.deep.equal(numbered(500 - PAGE_LINES, PAGE_LINES + 500));
  });

  it('holds a bounded stretch of a growing log', async () => {
    const { log, print } = await show(100);
    await print(MAX_LINES - 50);
    expect(log.lines).to.deep.equal(numbered(50, MAX_LINES + 50));
  });

  it('marks where output was lost', async () => {
    const { terminal } = await show(3, [{ before: 2, reason: 'Too fast.' }]);
    expect(textOf(terminal)).to.match(/line 1\s*Output is missing here\. Too fast\.\s*line 2/);
  });
});
