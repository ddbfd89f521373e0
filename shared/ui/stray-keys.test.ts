import { expect } from 'chai';
import { StrayKeys } from './stray-keys.ts';

const field = document.createElement('textarea');
const press = (key, timeStamp, target = document.body) => ({ key, timeStamp, composedPath: () => [target] });

describe('a digit outside any field', () => {
  it('is text after a field has vanished, until the typing pauses', () => {
    const keys = new StrayKeys();
    expect(keys.isText(press('a', 0, field))).to.equal(true);
    expect([200, 1400, 2600, 6000].map((time) => keys.isText(press('1', time)))).to.deep.equal([
      true,
      true,
      true,
      false,
    ]);
  });

  it('is a shortcut at once after the field was sent or left', () => {
    for (const last of ['Enter', 'Escape', 'Tab']) {
      const keys = new StrayKeys();
      for (const key of ['a', last]) keys.isText(press(key, 0, field));
      expect(keys.isText(press('1', 100)), last).to.equal(false);
    }
  });

  it('is text after a letter or a space that meant nothing, but not after a digit or an arrow', () => {
    const isTextAfter = (key) => {
      const keys = new StrayKeys();
      keys.meantNothing(press(key, 0));
      return keys.isText(press('1', 100));
    };
    expect(['u', ' ', '7', 'ArrowLeft'].map(isTextAfter)).to.deep.equal([true, true, false, false]);
  });
});
