import { expect } from 'chai';
import './bk-question-card.ts';
import {
  aQuestion,
  buttonIn,
  findAll,
  mount,
  nextFrame,
  press,
  record,
  textOf,
  until,
} from './test-support.ts';

const CHOICE = { input_type: 'choice', options: ['Yes', 'No'], draft: 'half' };

async function show(fields, properties = {}) {
  const card = await mount('bk-question-card', { pane: aQuestion(fields), ...properties });
  const sent = record(card, 'bk-answer');
  return { card, answers: () => sent.map(({ answer }) => answer) };
}

describe('a question with text typed at the desk', () => {
  it('is answered with that text, or with what was written here in its place', async () => {
    const { card, answers } = await show({ draft: '<b>half</b>' }, { draft: { text: 'mine' } });
    expect(textOf(card)).to.contain('<b>half</b>');
    await press(card, 'Send it');
    await press(card, 'Replace it');
    expect(answers()).to.deep.equal([
      { type: 'text', value: '<b>half</b>' },
      { type: 'text', value: 'mine', replace_draft: '<b>half</b>' },
    ]);
  });

  it('replaces only the text that was agreed to', async () => {
    const { card, answers } = await show(CHOICE);
    expect(buttonIn(card, 'Send it')).to.equal(undefined);
    await press(card, 'Yes');
    await press(card, 'Replace it');
    await press(card, 'Yes');
    card.pane = aQuestion({ ...CHOICE, draft: 'half and more' });
    await nextFrame();
    await press(card, 'Yes');
    expect(answers().map((answer) => answer.replace_draft)).to.deep.equal([undefined, 'half', undefined]);
  });
});

describe('a question with more to show', () => {
  const LIST = {
    input_type: 'choice',
    options: ['A', 'B'],
    partial: true,
    reveal: { label: 'More options', keys: ['Down'] },
  };

  it('takes the ticks along when a multi-select scrolls', async () => {
    const { card, answers } = await show({ ...LIST, multi: true }, { keysHref: '#keys' });
    const keys = record(card, 'bk-reveal');
    (await until(() => findAll(card, 'input:enabled')[1])).click();
    await press(card, 'More options');
    expect([answers(), keys]).to.deep.equal([[{ type: 'choice', value: [2], scroll: true }], []]);
    expect(textOf(card)).to.contain('Ticks out of sight stay ticked');
  });

  it('names its step, and points to the log only for hidden text', async () => {
    const { card } = await show({ ...LIST, step: 'Database, 1 of 3' }, { logHref: '#log' });
    expect(textOf(card)).to.contain('Database, 1 of 3').and.not.contain('Read the log');
    expect(textOf((await show({ ...LIST, context: 'rm' }, { logHref: '#log' })).card)).to.contain(
      'Read the log',
    );
  });

  it('offers its keys only where keys can be pressed', async () => {
    const reveal = { label: 'Show more options', keys: ['Down'] };
    expect(buttonIn((await show({ reveal })).card, reveal.label)).to.equal(undefined);
    const { card } = await show({ reveal }, { keysHref: '#keys' });
    const asked = record(card, 'bk-reveal');
    await press(card, reveal.label);
    expect(asked.map((pane) => pane.screen_id)).to.deep.equal(['screen-1']);
  });
});
