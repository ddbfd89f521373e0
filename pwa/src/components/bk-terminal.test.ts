import { buttonIn, findAll, mount, nextFrame, press, textOf, until } from '@beckon/shared/ui/test-support';
import { expect } from 'chai';
import { clearCache } from '../data/cache/db.ts';
import { headOf, stretchOf } from '../data/cache/log-head.ts';
import { saveLog } from '../data/cache/logs.ts';
import { emptyCache, numbered, StandInLog } from '../data/cache/test-support.ts';
import { MAX_LINES, PaneLog } from '../data/pane-log.ts';
import './bk-terminal.ts';

const cache = (relay, from, to) =>
  saveLog('pane', headOf(relay.page(), Date.now()), [stretchOf(relay.page(from, to))]);
const logs = [];

async function show(relay, { offline = false, found } = {}) {
  const log = new PaneLog('pane', relay.read);
  logs.push(log);
  log.offline = offline;
  const terminal = await mount('bk-terminal', { log, found });
  Object.assign(terminal.style, { height: '300px', width: '390px' });
  const [scroller] = findAll(terminal, '.scroll');
  const settled = async () => {
    await nextFrame();
    await until(() => log.restored && log.head && findAll(terminal, '.pending').length === 0);
    await nextFrame();
  };
  /** The event carries only the last ten lines, as the relay's does for a client that is behind. */
  const print = async (count) => {
    relay.end += count;
    log.take(relay.page(relay.end - Math.min(count, 10)));
    await settled();
  };
  await (offline ? settled() : print(0));
  const toEnd = () => scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight;
  const offsetOf = (row) => row.getBoundingClientRect().top - scroller.getBoundingClientRect().top;
  const topOf = (line) => offsetOf(findAll(terminal, `[data-line="${line}"]`)[0]);
  const topLine = () =>
    Number(findAll(terminal, '[data-line]').find((row) => offsetOf(row) >= 0).dataset.line);
  const scrollTo = async (top) => {
    scroller.dispatchEvent(new WheelEvent('wheel'));
    scroller.scrollTop = top;
    await until(() => buttonIn(terminal, 'Latest'));
    await settled();
  };
  const jumpTo = async (line) => {
    terminal.found = { line, text: 'line' };
    await settled();
  };
  return { terminal, log, scroller, print, settled, toEnd, topOf, topLine, scrollTo, jumpTo };
}

describe('the terminal', () => {
  beforeEach(emptyCache);
  afterEach(() => logs.pop().discardUnsaved());

  it('follows the end, and fetches the lines that an event skipped', async () => {
    const { terminal, print, toEnd } = await show(new StandInLog(100));
    await print(200);
    expect(terminal.text).to.equal([...numbered(0, 300), '$'].join('\n'));
    expect(toEnd()).to.be.below(2);
  });

  it('holds its place once scrolled, until Latest is pressed', async () => {
    const { terminal, print, toEnd, topOf, scrollTo } = await show(new StandInLog(100));
    await scrollTo(200);
    const before = topOf(20);
    await print(4000);
    expect(topOf(20)).to.equal(before);
    await press(terminal, 'Latest');
    await until(() => textOf(terminal).includes('line 4099') && toEnd() < 2);
  });

  for (const height of ['200px', '300px']) {
    it(`keeps following when its view is taller for an instant, and then ${height}`, async () => {
      const { terminal, log, print, toEnd } = await show(new StandInLog(100));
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
    const { log, scroller, scrollTo } = await show(new StandInLog(100));
    await scrollTo(scroller.scrollTop - 40);
    expect(log.following).to.equal(false);
  });

  it('counts the lines above, and goes to the first', async () => {
    const { terminal, topLine, scrollTo, settled } = await show(new StandInLog(900));
    await scrollTo(5000);
    await press(terminal, `${topLine()} more lines above`);
    await settled();
    expect(topLine()).to.equal(0);
  });

  it('moves wrapped lines by just what is scrolled, all the way to the first', async () => {
    const relay = new StandInLog(220);
    relay.textOf = (number) => `line ${number} ${'word '.repeat((number * 7) % 23)}`;
    const { scroller, topOf, topLine, scrollTo } = await show(relay);
    while (scroller.scrollTop > 0) {
      const line = topLine();
      const step = Math.min(450, scroller.scrollTop);
      const expected = topOf(line) + step;
      await scrollTo(scroller.scrollTop - step);
      expect(topOf(line)).to.be.closeTo(expected, 1);
    }
    expect(topLine()).to.equal(0);
  });

  it('reaches every part of a log that is taller than an element can be', async () => {
    const relay = new StandInLog(3_000_000);
    const { terminal, log, scroller, toEnd, topOf, topLine, scrollTo, jumpTo } = await show(relay);
    expect(toEnd()).to.be.below(2);
    expect(topOf(2_999_999)).to.be.within(0, 300);
    await scrollTo(scroller.scrollHeight / 2);
    expect(topLine()).to.be.closeTo(1_500_000, 1000);
    for (let line = 100_000; line < 1_400_000; line += 100_000) {
      await jumpTo(line);
      expect(topOf(line)).to.be.closeTo(150, 1);
    }
    expect(findAll(terminal, '[data-line]').length).to.be.below(150);
    expect(log.held.size).to.be.at.most(MAX_LINES);
    await scrollTo(0);
    expect(topLine()).to.equal(0);
  });

  it('opens at a match, and keeps the top line through a change of text size and of wrapping', async () => {
    const relay = new StandInLog(5000);
    relay.textOf = (number) => `line ${number} ${'word '.repeat(20)}`;
    const { terminal, topOf, topLine, settled } = await show(relay, { found: { line: 777, text: 'line' } });
    expect(topOf(777)).to.be.within(0, 300);
    const before = topLine();
    Object.assign(terminal, { textSize: 20, wrap: false });
    await settled();
    expect(topLine()).to.be.closeTo(before, 2);
  });

  it('marks where output was lost', async () => {
    const relay = Object.assign(new StandInLog(3), { gaps: [{ before: 2, reason: 'Too fast.' }] });
    const { terminal } = await show(relay);
    expect(textOf(terminal)).to.match(/line 1\s*Output is missing here\. Too fast\.\s*line 2/);
  });

  it('shows the cache offline with its holes marked, and then fetches only those', async () => {
    const relay = new StandInLog(30);
    await cache(relay, 5, 10);
    await cache(relay, 20, 25);
    const { terminal, log, print } = await show(relay, { offline: true });
    const hole = (count) => `Not on this device: ${count} lines[^$]*?reached.\\s*`;
    expect(textOf(terminal)).to.match(
      new RegExp(`${hole(5)}line 5.*line 9\\s*${hole(10)}line 20.*line 24\\s*${hole(5)}\\$`),
    );
    expect(relay.requests).to.deep.equal([]);

    log.offline = false;
    await print(3);
    expect(terminal.text).to.equal([...numbered(0, 33), '$'].join('\n'));
    expect(textOf(terminal)).not.to.contain('Not on this device');
    expect(relay.requests.map(({ from }) => from)).to.deep.equal([0, 10, 25]);
  });

  it('marks lines that were evicted while it was open', async () => {
    const relay = new StandInLog(5000);
    await cache(relay, 0, 5000);
    const { terminal, jumpTo } = await show(relay, { offline: true });
    await clearCache();
    await jumpTo(100);
    expect(textOf(terminal)).to.match(/Not on this device: 4,\d00 lines/);
  });

  it('says that lines expired on the relay meanwhile, and shows none of them', async () => {
    const relay = new StandInLog(10);
    await cache(relay, 0, 10);
    const { terminal } = await show(Object.assign(relay, { first: 25, end: 30 }));
    expect(textOf(terminal)).to.match(/15 lines came and expired on the relay.*away\.\s*line 25/);
    expect(textOf(terminal)).not.to.contain('line 9');
  });

  it('says that a log is a new one, and mixes in no line of the old', async () => {
    const relay = new StandInLog(10);
    await cache(relay, 0, 10);
    const { terminal, log, print } = await show(relay, { offline: true });
    Object.assign(relay, { id: 'other', end: 4, textOf: (number) => `new ${number}` });
    log.offline = false;
    await print(0);
    expect(textOf(terminal)).to.contain('begun a new log');
    expect(terminal.text).to.equal([...numbered(0, 4, 'new'), '$'].join('\n'));
  });
});
