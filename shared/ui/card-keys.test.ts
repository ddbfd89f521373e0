import { expect } from 'chai';
import './bk-question-card.ts';
import { CardKeys, isTyping } from './card-keys.ts';
import { aQuestion, findAll, mount, nextFrame, record, until } from './test-support.ts';

const PERMISSION = aQuestion({
  input_type: 'choice',
  options: ['Yes', 'Always', 'No'],
  option_details: [{}, { lasting: true }, { refuses: true }],
});

const isReady = (card) => !card.shadowRoot.querySelector('bk-answer-form').disabled;

async function keyed(pane) {
  const card = await mount('bk-question-card', { pane });
  const events = record(card, 'bk-answer');
  const keys = new CardKeys(() => {});
  const press = (key, repeat = false) => keys.press(card, { key, repeat });
  const values = () => events.map(({ answer }) => answer.value);
  return { card, keys, press, values, ready: () => until(() => isReady(card)) };
}

describe('the keys of a card', () => {
  it('choose an option once the card has settled, and never by repeating', async () => {
    const { press, values, ready } = await keyed(PERMISSION);
    expect(press('1')).to.equal('ignored');
    await ready();
    expect([press('1', true), press('4'), press('0'), press('Enter')]).to.deep.equal(
      Array(4).fill('ignored'),
    );
    expect([press('3'), values()]).to.deep.equal(['taken', [3]]);
  });

  it('give a lasting grant at a second press, which is no bounce and not for the next question', async () => {
    const { card, keys, press, values, ready } = await keyed(PERMISSION);
    await ready();
    expect([press('2'), press('2'), keys.awaitedKey]).to.deep.equal(['again', 'again', '2']);

    card.pane = { ...PERMISSION, prompt_id: 'prompt-2' };
    await nextFrame();
    await ready();
    expect([keys.awaitedKey, press('2'), values()]).to.deep.equal([undefined, 'again', []]);
    await until(() => press('2') === 'taken');
    expect([keys.awaitedKey, values()]).to.deep.equal([undefined, [2]]);
  });

  it('tick the options of a multi-select, and send them with Enter', async () => {
    const { press, values, ready } = await keyed(
      aQuestion({ input_type: 'choice', multi: true, options: ['A', 'B', 'C'] }),
    );
    await ready();
    for (const key of ['1', '3', '2', '1', 'Enter']) {
      press(key);
      await nextFrame();
    }
    expect(values()).to.deep.equal([[2, 3]]);
  });

  it('open “Do this instead” with Enter, and never the note of a yes', async () => {
    const option_details = [{ takes_text: true }, { refuses: true, takes_text: true }];
    const { card, press, values, ready } = await keyed(
      aQuestion({ input_type: 'choice', options: ['Yes', 'No'], option_details }),
    );
    await ready();
    expect(press('Enter')).to.equal('taken');
    await until(() => findAll(card, '.field:focus').length > 0);
    expect([findAll(card, '.field')[0].ariaLabel, values()]).to.deep.equal(['Say what to do instead', []]);
  });

  it('lead into the field of a text question, where keys are typing', async () => {
    const { card, press } = await keyed(aQuestion());
    const [field] = findAll(card, '.field');
    expect(press('Enter')).to.equal('taken');
    await until(() => field.matches(':focus'));
    const typing = [];
    card.addEventListener('keydown', (event) => typing.push(isTyping(event)));
    for (const target of [field, card])
      target.dispatchEvent(new KeyboardEvent('keydown', { key: '1', composed: true }));
    expect(typing).to.deep.equal([true, false]);
  });
});
