import { expect } from 'chai';
import { aPane, aQuestion, findAll, mount, textOf } from '../../../shared/ui/test-support.ts';
import '../components/bk-notices.ts';
import { drafts, replies } from './index.ts';
import { Replies } from './replies.ts';

const TEXT = 'use the other branch';
const holding = (draft) => aPane({ draft });

/** Replies to a relay that ends each with the next of `states`. */
function ending(...states) {
  const client = { send: async () => ({ state: states.shift() }) };
  return new Replies({ client: () => client, drafts, report() {} });
}

async function partlySent(...later) {
  const sent = ending('incomplete', ...later);
  drafts.writeAnswer(aQuestion(), { text: TEXT });
  await sent.answer(aQuestion(), { type: 'text', value: TEXT });
  return sent;
}

describe('a reply whose text stands in the pane', () => {
  afterEach(() => {
    replies.clear();
    drafts.clear();
    localStorage.clear();
  });

  it('is told from text typed at the desk', async () => {
    const sent = await partlySent();
    const origins = [TEXT, 'use the', 'mine'].map((draft) => sent.draftOrigin(holding(draft)));
    expect(origins).to.deep.equal(['unfinished', 'unfinished', 'desk']);
  });

  it('leaves no notice and no draft once all of it has gone through', async () => {
    const sent = await partlySent('confirmed', 'confirmed');
    await sent.message(holding('use the'), 'use the', { send_draft: true });
    expect(drafts.list()).to.have.length(1);
    await sent.message(holding(TEXT), 'use the\nother branch', { send_draft: true });
    expect([sent.all().map(({ fate }) => fate.state), drafts.list()]).to.deep.equal([['confirmed'], []]);
  });

  it('is remembered as delivered while it stands', async () => {
    const sent = ending('delivered');
    await sent.message(aPane(), TEXT);
    sent.prune(new Map([['pane-1', holding(TEXT)]]));
    expect(sent.draftOrigin(holding(TEXT))).to.equal('delivered');
  });

  it('has a notice that folds to one line', async () => {
    const [sent] = (await partlySent()).all();
    replies.set(sent.id, sent);
    const notices = await mount('bk-notices', { folded: true });
    const [line] = findAll(notices, 'summary');
    expect([textOf(line), notices.offsetHeight]).to.deep.equal(['Partly sent', 44]);
    line.click();
    expect(notices.offsetHeight).to.be.above(100);
  });
});
