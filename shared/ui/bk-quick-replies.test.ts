import { expect } from 'chai';
import './bk-quick-replies.ts';
import { buttonIn, mount, press, record, textOf, until } from './test-support.ts';

async function show(properties = {}) {
  const row = await mount('bk-quick-replies', {
    replies: ['go on', '<b>test</b>'],
    subject: 't1',
    ...properties,
  });
  const settled = () => until(() => !buttonIn(row, 'go on').disabled);
  return { row, settled, sent: record(row, 'bk-quick-reply') };
}

describe('quick replies', () => {
  it('are text, and a tap gives that text', async () => {
    const { row, sent } = await show();
    expect(textOf(row)).to.contain('<b>test</b>');
    await press(row, '<b>test</b>');
    expect(sent).to.deep.equal(['<b>test</b>']);
  });

  it('take no tap just after they appeared or changed, and one of a double tap', async () => {
    const { row, settled, sent } = await show();
    for (const change of [{}, { subject: 't2' }, { replies: ['new', 'go on'] }]) {
      await Object.assign(row, change).updateComplete;
      buttonIn(row, 'go on').click();
      await settled();
    }
    expect(sent).to.deep.equal([]);
    buttonIn(row, 'go on').click();
    buttonIn(row, 'go on').click();
    await row.updateComplete;
    buttonIn(row, 'go on').click();
    expect(sent).to.deep.equal(['go on']);
  });

  it('take no press that began on an earlier turn', async () => {
    const { row, settled, sent } = await show();
    const fire = (type) =>
      buttonIn(row, 'go on').dispatchEvent(new PointerEvent(type, { bubbles: true, detail: 1 }));
    await settled();
    fire('pointerdown');
    await Object.assign(row, { subject: 't2' }).updateComplete;
    await settled();
    fire('click');
    expect(sent).to.deep.equal([]);
    fire('pointerdown');
    fire('click');
    expect(sent).to.deep.equal(['go on']);
  });

  it('can be disabled', async () => {
    const { row, settled } = await show();
    await settled();
    await Object.assign(row, { disabled: true }).updateComplete;
    expect(buttonIn(row, 'go on').disabled).to.equal(true);
  });
});
