import { expect } from 'chai';
import './bk-reply-field.ts';
import { mount, record, write } from './test-support.ts';

async function filled(properties = {}, text = 'hello') {
  const element = await mount('bk-reply-field', properties);
  const field = await write(element, text);
  const enter = (init = {}) => field.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', ...init }));
  return { element, field, enter, sent: record(element, 'bk-send') };
}

describe('the reply field', () => {
  it('sends on Enter', async () => {
    const { enter, sent } = await filled();
    enter();
    expect(sent).to.deep.equal(['hello']);
  });

  const silentEnters = {
    'during IME composition': { isComposing: true },
    'that ends a composition in Safari': { keyCode: 229 },
    'with Shift': { shiftKey: true },
    'that is held down': { repeat: true },
  };
  for (const [name, init] of Object.entries(silentEnters)) {
    it(`sends nothing on an Enter ${name}`, async () => {
      const { enter, sent } = await filled();
      enter(init);
      expect(sent).to.deep.equal([]);
    });
  }

  it('sends nothing when blank, disabled or locked', async () => {
    for (const [properties, text] of [[{}, ' '], [{ disabled: true }], [{ locked: true }]]) {
      const { enter, sent } = await filled(properties, text);
      enter();
      expect(sent).to.deep.equal([]);
    }
  });

  it('gets corrections for prose only', async () => {
    const help = ({ field }) =>
      ['autocorrect', 'autocapitalize', 'spellcheck'].map((name) => field.getAttribute(name));
    expect(help(await filled())).to.deep.equal(['off', 'off', 'false']);
    expect(help(await filled({ kind: 'prose' }))).to.deep.equal(['on', 'sentences', 'true']);
  });

  it('has 16 px text and grows with it, up to a limit', async () => {
    const { element, field } = await filled();
    expect(getComputedStyle(field).fontSize).to.equal('16px');
    const oneLine = field.offsetHeight;
    await write(element, 'a\nb\nc');
    expect(field.offsetHeight).to.be.above(oneLine);
    await write(element, 'a\n'.repeat(100));
    expect(field.offsetHeight).to.be.below(200);
  });
});
