import { expect } from 'chai';
import { Selection } from './selection.ts';

const list = (...keys) => keys.map((key) => ({ kind: 'question', key, pane: { prompt_id: key } }));

function openedOn(...keys) {
  const selection = new Selection();
  selection.follow(list(...keys), true);
  return selection;
}

describe("the popup's selection", () => {
  it('starts on the first question, or on that of the notification', () => {
    const selection = new Selection();
    selection.follow(list('a', 'b'), false);
    expect(selection.key).to.equal('a');
    selection.follow(list('a', 'b'), true, 'b');
    expect(selection.key).to.equal('b');
  });

  it('does not pass from a stored question to the one that has replaced it', () => {
    const selection = new Selection();
    selection.follow(list('a'), false);
    selection.follow(list('b'), true);
    selection.follow(list('b'), true);
    expect(selection.key).to.equal(undefined);
  });

  it('takes no question that comes later, nor one after an answer from elsewhere', () => {
    const [empty, two] = [openedOn(), openedOn('a', 'b')];
    for (const selection of [empty, two]) selection.follow(list('b'), true);
    expect([empty.key, two.key]).to.deep.equal([undefined, undefined]);
  });

  it('goes on from an answer that was queued', () => {
    const selection = openedOn('a', 'b');
    selection.answered(list('a', 'b'), 'a');
    selection.follow([{ ...list('a')[0], isQueued: true }, ...list('b')], true);
    expect(selection.key).to.equal('b');
  });

  it('goes on after an own answer, to a question that was listed, and is not steady at once', () => {
    const selection = openedOn('a', 'b');
    selection.answered(list('a', 'b'), 'a');
    selection.follow(list('c', 'b'), true);
    expect([selection.key, selection.isSteady]).to.deep.equal(['b', false]);
    selection.follow(list('c'), true);
    expect(selection.key).to.equal(undefined);
  });
});
