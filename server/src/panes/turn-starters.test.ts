import { expect, test } from 'vitest';
import { advance } from './activity.ts';
import { withStarter } from './turn-starters.ts';

const typed = (replyId, text, afterReply) => ({ replyId, text, afterReply });
const working = (lastMessage) => ({ status: 'running', lastMessage });
const idle = (lastMessage) => ({ status: 'idle', lastMessage });

/** Gives the messages after which another may still be sent. A number lets that many milliseconds pass. */
function runAfter(...steps) {
  let now = 0;
  let activity = advance(undefined, { agent: 'claude', summary: '', ...idle('earlier') }, now);
  for (const step of steps) {
    if (typeof step === 'number') now += step;
    else if (step.replyId) activity = { ...activity, starters: withStarter(activity.starters, step, now) };
    else activity = advance(activity, { agent: 'claude', summary: '', ...step }, now);
  }
  return (activity.starters ?? []).map(({ replyId }) => replyId);
}

test('a message accounts for its turn, whether it shows before, with or after the work', () => {
  const message = typed('a', 'run the\ntests\n\nand more');
  expect(runAfter(message, working('run the tests'), idle('run the tests'))).toEqual(['a']);
  expect(runAfter(message, working('earlier'), working('run the tests'))).toEqual(['a']);
  expect(runAfter(message, working(undefined))).toEqual(['a']);
  expect(runAfter(message, idle('[Pasted text #1 +3 lines]'))).toEqual(['a']);
});

test('a message that the agent takes up much later still does', () => {
  const steps = [typed('a', 'one'), working('one'), typed('b', 'two', 'a'), 600_000, working('two')];
  expect(runAfter(...steps)).toEqual(['a', 'b']);
});

test('a turn that anyone else starts ends the run', () => {
  const message = typed('a', 'one');
  expect(runAfter(message, working('one'), working('from the desk'))).toEqual([]);
  expect(runAfter(message, working('one'), idle('one'), working('one'))).toEqual([]);
  expect(runAfter(typed('a', '/model'), 60_000, working(undefined))).toEqual([]);
  expect(runAfter(message, working('one'), typed('other', 'two'))).toEqual(['other']);
});
