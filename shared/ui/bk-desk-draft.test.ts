import { expect } from 'chai';
import './bk-question-card.ts';
import { aQuestion, buttonIn, mount, nextFrame, press, record, textOf } from './test-support.ts';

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
  it('offers its keys only where keys can be pressed', async () => {
    const reveal = { label: 'Show more options', keys: ['Down'] };
    expect(buttonIn((await show({ reveal })).card, reveal.label)).to.equal(undefined);
    const { card } = await show({ reveal }, { keysHref: '#keys' });
    const asked = record(card, 'bk-reveal');
    await press(card, reveal.label);
    expect(asked.map((pane) => pane.screen_id)).to.deep.equal(['screen-1']);
  });
});
