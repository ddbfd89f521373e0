import { expect } from 'chai';
import './bk-question-card.ts';
import { noticeShifts } from './tap-guard.ts';
import { aQuestion, buttonIn, mount, nextFrame, record, textOf, until } from './test-support.ts';

const FIRST = aQuestion({ input_type: 'confirm', prompt: 'Run the tests?' });
const SECOND = aQuestion({ input_type: 'confirm', prompt: 'Drop the table?', prompt_id: 'prompt-2' });

const approve = (card) => buttonIn(card, 'Approve');

async function settledCard() {
  const card = await mount('bk-question-card', { pane: FIRST });
  await until(() => !approve(card).disabled);
  return card;
}

/** Waits for the card and its form to be drawn, which lets no timer run. */
async function drawn(card) {
  await card.updateComplete;
  await card.shadowRoot.querySelector('bk-answer-form').updateComplete;
}

describe('a card under a thumb', () => {
  it('is disabled when it has just appeared', async () => {
    const card = Object.assign(document.createElement('bk-question-card'), { pane: FIRST });
    const answers = record(card, 'bk-answer');
    document.body.replaceChildren(card);
    await drawn(card);
    approve(card).click();
    expect([approve(card).disabled, answers.length]).to.deep.equal([true, 0]);
    await until(() => !approve(card).disabled);
  });

  it('is disabled when its question is replaced', async () => {
    const card = await settledCard();
    card.pane = SECOND;
    await drawn(card);
    expect(approve(card).disabled).to.equal(true);
  });

  it('is disabled when something pushes it down', async () => {
    const card = await settledCard();
    card.before(Object.assign(document.createElement('p'), { textContent: 'A notice' }));
    await until(() => approve(card).disabled);
    await until(() => !approve(card).disabled);
  });

  it('is disabled when a grid moves it sideways', async () => {
    const card = await settledCard();
    card.style.translate = '40px';
    noticeShifts();
    await until(() => approve(card).disabled);
    await until(() => !approve(card).disabled);
  });

  it('stays ready through a shift that is never painted', async () => {
    const card = await settledCard();
    const neighbour = Object.assign(document.createElement('p'), { textContent: 'Being redrawn' });
    card.before(neighbour);
    noticeShifts();
    neighbour.remove();
    noticeShifts();
    await nextFrame();
    await drawn(card);
    expect(approve(card).disabled).to.equal(false);
  });

  it('stays ready through an update of the same question, and through scrolling', async () => {
    const card = await settledCard();
    document.body.append(Object.assign(document.createElement('pre'), { textContent: '\n'.repeat(200) }));
    await nextFrame();
    scrollTo(0, 40);
    await nextFrame();
    card.pane = { ...FIRST, screen_id: 'screen-2' };
    await drawn(card);
    expect([scrollY, approve(card).disabled]).to.deep.equal([40, false]);
    scrollTo(0, 0);
  });

  it('does not change while pressed, and answers the question that was shown', async () => {
    const card = await settledCard();
    const answers = record(card, 'bk-answer');
    const touch = (type) => approve(card).dispatchEvent(new PointerEvent(type, { composed: true }));
    touch('pointerdown');
    card.pane = SECOND;
    await drawn(card);
    expect(textOf(card)).to.contain('Run the tests?');
    touch('pointerup');
    approve(card).click();
    expect(answers.map(({ pane }) => pane.prompt_id)).to.deep.equal(['prompt-1']);
    await until(() => textOf(card).includes('Drop the table?'));
  });

  it('takes no second tap while the first is on its way', async () => {
    const card = await settledCard();
    const answers = record(card, 'bk-answer');
    card.addEventListener('bk-answer', () => Object.assign(card, { fate: { state: 'sending' } }));
    approve(card).click();
    approve(card).click();
    expect(answers).to.have.length(1);
  });
});
