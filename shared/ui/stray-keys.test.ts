import { expect } from 'chai';
import { StrayKeys } from './stray-keys.ts';

/** Types `last` into a field, which then vanishes. Gives whether keys at these later times count as text. */
function afterField(last, times, { vanishes = true } = {}) {
  const keys = new StrayKeys();
  const field = document.body.appendChild(document.createElement('textarea'));
  const at = (timeStamp, key, target) => keys.isText({ key, timeStamp, composedPath: () => [target] });
  expect(at(0, last, field)).to.equal(true);
  if (vanishes) field.remove();
  const found = times.map((time) => at(time, '1', document.body));
  field.remove();
  return found;
}

describe('keys after a field has vanished', () => {
  it('are text until the typing pauses', () => {
    expect(afterField('a', [200, 1400, 2600, 6000])).to.deep.equal([true, true, true, false]);
  });

  it('are shortcuts at once if the person had finished', () => {
    expect([...afterField('Enter', [200]), ...afterField('a', [200], { vanishes: false })]).to.deep.equal([
      false,
      false,
    ]);
  });
});
