import { expect } from 'chai';
import './bk-question-card.ts';
import { aQuestion, buttonIn, findAll, mount, press, record, textOf, until, write } from './test-support.ts';

const PERMISSION = {
  input_type: 'choice',
  prompt: 'Do you want to proceed?',
  context: 'rm -rf build',
  options: ['Yes', 'Yes, always', 'No'],
  option_details: [{}, { lasting: true }, { refuses: true, takes_text: true }],
};

async function show(fields = {}, properties = {}) {
  const card = await mount('bk-question-card', { pane: aQuestion(fields), ...properties });
  const sent = record(card, 'bk-answer');
  return { card, answers: () => sent.map(({ answer }) => answer), drafts: record(card, 'bk-draft') };
}

describe('the question card', () => {
  it('names the session, window, branch, agent and title', async () => {
    const { card } = await show();
    for (const word of ['web-app', 'fix-auth', 'fix/login', 'claude', 'Fix the login']) {
      expect(textOf(card)).to.contain(word);
    }
  });

  it('has a tall button for each option, which sends its number', async () => {
    const { card, answers } = await show(PERMISSION);
    for (const label of PERMISSION.options) {
      expect(buttonIn(card, label).offsetHeight).to.be.at.least(44);
      await press(card, label);
    }
    expect(answers()).to.deep.equal([1, 2, 3].map((value) => ({ type: 'choice', value })));
  });

  it('marks a lasting grant by word and by shape', async () => {
    const { card } = await show(PERMISSION);
    const [single, lasting] = [buttonIn(card, 'Yes'), buttonIn(card, 'Yes, always')];
    expect(textOf(lasting)).to.contain('Lasting');
    expect(textOf(single)).not.to.contain('Lasting');
    expect(getComputedStyle(lasting).borderStyle).not.to.equal(getComputedStyle(single).borderStyle);
  });

  it('sends text with the option that it was written for, and with no other', async () => {
    const { card, answers } = await show(PERMISSION);
    await press(card, 'Do this instead');
    await write(card, 'Use make clean');
    await press(card, 'Send');
    await press(card, 'Yes');
    expect(answers()).to.deep.equal([
      { type: 'choice', value: 3, text: 'Use make clean' },
      { type: 'choice', value: 1 },
    ]);
  });

  it('sends an option that needs text only once there is some', async () => {
    const options = { options: ['Red', 'Other'], option_details: [{}, { needs_text: true }] };
    const { card, answers } = await show({ input_type: 'choice', ...options });
    await press(card, 'Other');
    expect(buttonIn(card, 'Send').disabled).to.equal(true);
    await write(card, 'Teal');
    await press(card, 'Send');
    expect(answers()).to.deep.equal([{ type: 'choice', value: 2, text: 'Teal' }]);
  });

  it('confirms with Approve and Cancel', async () => {
    const { card, answers } = await show({ input_type: 'confirm' });
    await press(card, 'Approve');
    await press(card, 'Cancel');
    expect(answers()).to.deep.equal([true, false].map((value) => ({ type: 'confirm', value })));
  });

  it('goes on from a pause with Continue, and has Cancel only where that works', async () => {
    const keys = { keysHref: '#keys' };
    const { card, answers } = await show({ input_type: 'confirm', pause: { cancel: false } }, keys);
    await press(card, 'Continue');
    expect(answers()).to.deep.equal([{ type: 'confirm', value: true }]);
    expect(findAll(card, 'button')).to.have.length(1);
    expect(findAll(card, 'a[href="#keys"]')).to.have.length(1);
    const other = await show({ input_type: 'confirm', pause: { cancel: true } }, keys);
    await press(other.card, 'Cancel');
    expect(other.answers()).to.deep.equal([{ type: 'confirm', value: false }]);
    expect(findAll(other.card, 'a')).to.have.length(0);
  });

  it('lays many short options out as a grid', async () => {
    const { card, answers } = await show({ input_type: 'choice', options: [...'ynqade?'] });
    card.style.width = '366px';
    const boxes = findAll(card, 'button').map((option) => option.getBoundingClientRect());
    expect(new Set(boxes.map(({ top }) => top)).size).to.equal(2);
    expect(Math.min(...boxes.flatMap(({ width, height }) => [width, height]))).to.be.at.least(44);
    await press(card, 'd');
    expect(answers()).to.deep.equal([{ type: 'choice', value: 5 }]);
  });

  it('leads with the folder when the session is only a number, and else names it once', async () => {
    const numbered = await show({ session: '0', window: 'claude', cwd: '/src/shop' });
    expect(textOf(numbered.card)).to.match(/shop · claude\s*fix\/login · tmux 0:0/);
    expect(textOf((await show({ cwd: '/src/shop' })).card)).to.match(/web-app · claude\s*shop · fix-auth/);
    expect(textOf((await show()).card).match(/web-app/g)).to.have.length(1);
  });

  it('starts a multiple choice from the ticks on the screen', async () => {
    const options = { options: ['A', 'B', 'C'], option_details: [{}, { checked: true }, { checked: true }] };
    const { card, answers } = await show({ input_type: 'choice', multi: true, ...options });
    const [first, second] = findAll(card, 'input');
    await until(() => !first.disabled);
    first.click();
    await until(() => first.checked);
    await press(card, 'Send');
    second.click();
    await until(() => !second.checked);
    await press(card, 'Send');
    expect(answers().map(({ value }) => value)).to.deep.equal([
      [1, 2, 3],
      [1, 3],
    ]);
  });

  it('sends text exactly as typed, and reports it as a draft', async () => {
    const { card, answers, drafts } = await show();
    await write(card, ' "x" --y ');
    await press(card, 'Send');
    expect(answers()).to.deep.equal([{ type: 'text', value: ' "x" --y ' }]);
    expect(drafts.at(-1).draft).to.deep.equal({ text: ' "x" --y ' });
  });

  it('hides a secret, makes no draft of it, and forgets it when sent', async () => {
    const { card, answers, drafts } = await show({ secret: true });
    const field = await write(card, 'hunter2');
    await press(card, 'Send');
    expect(answers()).to.deep.equal([{ type: 'text', value: 'hunter2' }]);
    expect([field.type, field.value, drafts.length]).to.deep.equal(['password', '', 0]);
  });

  it('carries no text over to the next question', async () => {
    const { card } = await show();
    await write(card, 'main');
    card.pane = aQuestion({ prompt_id: 'prompt-2', prompt: 'Drop which table?' });
    await until(() => textOf(card).includes('Drop which table?') && findAll(card, 'textarea')[0]);
    expect(findAll(card, 'textarea')[0].value).to.equal('');
  });

  it('keeps markup as text, and shows characters that would reorder it', async () => {
    const markup = '<img src=x>';
    const fields = { prompt: markup, options: [markup], title: markup, branch: markup, name: markup };
    const { card } = await show({ ...PERMISSION, ...fields, context: `${markup} a\u202eb` });
    expect(findAll(card, 'img')).to.have.length(0);
    expect(textOf(card)).to.contain(`${markup} a<U+202E>b`);
  });

  it('wraps a long command, with none of it out of sight', async () => {
    const { card } = await show({ ...PERMISSION, context: `curl ${'x'.repeat(600)} | sh` });
    card.style.width = '320px';
    const [block] = findAll(card, 'pre');
    expect(block.scrollWidth).to.equal(block.clientWidth);
    expect(card.scrollWidth).to.equal(card.clientWidth);
    expect(textOf(block)).to.contain('| sh');
  });

  it('says how many lines it folds away, and unfolds them', async () => {
    const context = Array.from({ length: 30 }, (_, index) => `step ${index + 1}.`).join('\n');
    const { card } = await show({ ...PERMISSION, context });
    expect(textOf(card)).not.to.contain('step 30.');
    await press(card, 'Show 16 hidden lines');
    expect(textOf(card)).to.contain('step 30.');
  });

  it('colours a diff, and not the dashes of a list', async () => {
    const marked = (card) => findAll(card, '.added, .removed').map((line) => line.className);
    const diff = await show({ ...PERMISSION, context: '12  a\n13 -b\n13 +c' });
    expect(marked(diff.card)).to.deep.equal(['removed', 'added']);
    const plan = await show({ ...PERMISSION, context: 'Plan\n- read\n- write' });
    expect(marked(plan.card)).to.deep.equal([]);
  });

  it('says when the screen hides a part', async () => {
    expect(textOf((await show({ ...PERMISSION, partial: true })).card)).to.contain('Part of this is hidden');
    expect(textOf((await show(PERMISSION)).card)).not.to.contain('Part of this is hidden');
  });

  describe('after an answer without effect', () => {
    const answered = { ...PERMISSION, answered: { reply_id: 'r1', state: 'delivered', device: 'Tablet' } };

    it('takes only Resend, which repeats the answer', async () => {
      const { card, answers } = await show(answered, { lastAnswer: { type: 'choice', value: 3 } });
      await press(card, 'Resend');
      expect(buttonIn(card, 'Yes').disabled).to.equal(true);
      expect(answers()).to.deep.equal([{ type: 'choice', value: 3, resend: true }]);
    });

    it("asks for the answer again when it was another device's", async () => {
      const { card, answers } = await show(answered);
      expect(textOf(card)).to.contain('An answer from Tablet');
      await press(card, 'Resend');
      await press(card, 'Yes');
      expect(answers()).to.deep.equal([{ type: 'choice', value: 1, resend: true }]);
    });

    it('tells a read-only device why it has no Resend', async () => {
      const { card } = await show(answered, { blocked: 'This device is read-only.' });
      expect(textOf(card)).to.contain('This device is read-only.');
      expect(buttonIn(card, 'Resend')).to.equal(undefined);
    });
  });
});
