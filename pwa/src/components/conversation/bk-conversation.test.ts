import {
  aPane,
  buttonIn,
  findAll,
  mount,
  nextFrame,
  press,
  textOf,
  until,
} from '@beckon/shared/ui/test-support';
import { expect } from 'chai';
import { MAX_ENTRIES, PAGE_ENTRIES, PaneConversation } from '../../data/pane-conversation.ts';
import './bk-conversation.ts';

const numbered = (count) => Array.from({ length: count }, (_, n) => ({ text: `message ${n}` }));

/** A view of these entries, on a relay that pages them as the real one does. */
async function show(given, state = 'found') {
  const held = [];
  const hold = (added) => {
    for (const entry of added)
      held.push({ kind: 'assistant', id: `e${held.length}`, position: held.length, ...entry });
  };
  hold(given);
  const conversation = new PaneConversation(
    crypto.randomUUID(),
    async ({ before = held.length, after, limit }) => {
      const entries =
        after === undefined ? held.slice(0, before).slice(-limit) : held.slice(after, after + limit);
      const cursor = after === undefined ? held.length : after + entries.length;
      const earlier = (after === undefined && entries[0]?.position) || null;
      return { state, conversation_id: 'c', entries, earlier, cursor, more: cursor < held.length, facts: {} };
    },
  );
  const view = await mount('bk-conversation', { conversation, pane: aPane({ cwd: '/work' }) });
  view.style.height = '300px';
  const add = async (added) => {
    hold(added);
    await conversation.sync();
    await nextFrame();
    await nextFrame();
  };
  await add([]);
  const [scroller] = findAll(view, '.scroll');
  const toEnd = () => scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight;
  return { view, conversation, scroller, add, toEnd };
}

describe('the conversation', () => {
  it('draws Markdown', async () => {
    const text = '# Title\n\n**a** &amp; `<b>&amp;`\n\n3. x\n\n- [x] y\n\n|h|\n|-|\n|c|\n\n```sh\nls *\n```';
    const { view } = await show([{ text }]);
    const texts = (selector) => findAll(view, selector).map((element) => element.textContent.trim());
    expect(texts('.markdown :is(h2, p, td, pre)')).to.deep.equal(['Title', 'a & <b>&amp;', 'c', 'ls *']);
    expect(findAll(view, 'ol')[0].start).to.equal(3);
    expect(texts('li')).to.deep.equal(['x', '✓y']);
    expect(buttonIn(view, 'Copy')).to.be.instanceOf(HTMLButtonElement);
  });

  it('shows HTML as text, fetches no picture, and links only to the web and to mail', async () => {
    const links = '[a](javascript:alert(1)) [b](#/settings) [c](//x.test) [d](data:text/html,x) <me@x.test>';
    const text = `<script>alert(1)</script>\n\n<img src=x> &lt;i&gt; ![p](https://x.test/p.png) ${links} \u202e`;
    const { view } = await show([{ text }, { text: `${'>'.repeat(20_000)} deep` }]);
    expect(findAll(view, 'script, img, i')).to.deep.equal([]);
    expect(findAll(view, 'a').map(({ href }) => href)).to.deep.equal([
      'https://x.test/p.png',
      'mailto:me@x.test',
    ]);
    for (const part of ['<script>alert(1)</script>', '<img src=x> <i>', '<U+202E>', 'deep']) {
      expect(findAll(view, '.column')[0].textContent).to.contain(part);
    }
  });

  it('folds a call, and unfolds it in place with its diff in colour', async () => {
    const tool = { name: 'Edit', summary: '/work/a.js', format: 'diff', state: 'done', output: 'Saved' };
    const text = `@@ -1 +1 @@\n--- old\n${'+new\n'.repeat(40)}`;
    const { view } = await show([...numbered(20), { kind: 'tool', text, tool }]);
    const [fold] = findAll(view, '.fold');
    expect(fold.textContent.replace(/\s+/g, ' ').trim()).to.equal('Edit a.js +40 −1');
    expect(textOf(view)).not.to.contain('Saved');

    const { top } = fold.getBoundingClientRect();
    fold.click();
    await until(() => textOf(view).includes('Saved'));
    await nextFrame();
    expect(fold.getBoundingClientRect().top).to.equal(top);
    expect(findAll(view, '.removed').map(({ textContent }) => textContent)).to.deep.equal(['--- old\n']);
  });

  it('follows the end until scrolled, and holds its place as entries come below and above', async () => {
    const { view, scroller, add, toEnd } = await show(numbered(PAGE_ENTRIES + 10));
    await add(numbered(3));
    expect(toEnd()).to.be.below(2);

    scroller.scrollTop = 0;
    await until(() => buttonIn(view, 'Latest'));
    const [first] = findAll(view, '.entry');
    const { top } = first.getBoundingClientRect();
    await add(numbered(3));
    await press(view, 'Earlier');
    await until(() => findAll(view, '.entry')[0] !== first);
    expect(first.getBoundingClientRect().top).to.be.closeTo(top, 1);

    await press(view, 'Latest');
    await until(() => toEnd() < 2);
  });

  it('holds a limited stretch, with no gap in it', async () => {
    const { conversation, add } = await show(numbered(MAX_ENTRIES + 200));
    while (conversation.hasEarlier) await conversation.earlier();
    await add([{ text: 'newest' }]);
    expect(conversation.entries.map(({ text }) => ({ text }))).to.deep.equal(numbered(MAX_ENTRIES));
    await conversation.follow();
    expect(conversation.entries.at(-1).text).to.equal('newest');
  });

  it('says when the relay is unsure, and leads to the screen', async () => {
    const { view } = await show([], 'unsure');
    expect(textOf(view)).to.contain('Not sure which conversation this is').and.contain('Show the screen');
  });
});
