import { findAll, mount, nextFrame, record, textOf, write } from '@beckon/shared/ui/test-support';
import { expect } from 'chai';
import './bk-command-field.ts';
import { commandsFor, forAgent, matching, parseOwn } from './commands.ts';
import { BY_KEYWORD, TargetKeeper } from './target.ts';

const custom = (text: string) => ({
  name: text.slice(1),
  text,
  kind: 'skill' as const,
  origin: 'user' as const,
  description: '',
});

describe('slash commands', () => {
  it('are told from paths and prose', () => {
    for (const text of [
      '/etc/hosts is wrong',
      '/new/file.ts',
      '/diff.txt',
      '/newer',
      'see /diff',
      '/constructor',
    ])
      expect(parseOwn(text), text).to.equal(undefined);
    expect(parseOwn('/Reject too slow\nand wrong')).to.include({
      name: 'reject',
      rest: 'too slow\nand wrong',
    });
    expect(['//status', '// a comment', '//host/share'].map((text) => forAgent(text))).to.eql([
      '/status',
      '// a comment',
      '//host/share',
    ]);
  });

  it("end in a space only where that keeps the agent's palette from taking the Enter", () => {
    const sent = ['/compact ', '/ship', '/compact the tests '].map((text) =>
      forAgent(text, [custom('/ship')]),
    );
    expect(sent).to.eql(['/compact', '/ship ', '/compact the tests ']);
  });

  it("are each agent's own, and a custom one is never hidden", () => {
    const offered = (agent: string, typed: string) =>
      matching(commandsFor(agent, ['/git:sync', '/diff', '$ship'].map(custom)), typed).map(
        ({ text }) => text,
      );
    expect([offered('claude', '/comp'), offered('gemini', '/comp')]).to.eql([['/compact'], ['/compress']]);
    expect(offered('codex', '/diff')).to.eql(['/diff', '//diff']);
    expect([offered('codex', '$'), offered('codex', '/sh'), offered('codex', '/sync')]).to.eql([
      ['$ship'],
      ['$ship'],
      ['/git:sync'],
    ]);
    expect([offered('claude', '/etc/'), offered('claude', '/diff x'), offered('claude', '$HOME')]).to.eql([
      [],
      [],
      [],
    ]);
  });

  it('are chosen with the keyboard, which sends only what is written out', async () => {
    const view = await mount('bk-command-field', { commands: commandsFor('claude', []) });
    const sent = record(view, 'bk-send');
    await view.focus();
    const field = await write(view, '/c');
    const hit = (key: string) => {
      field.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true, composed: true }));
      return nextFrame();
    };
    // Past /conductor and /compact.
    await hit('ArrowDown');
    await hit('ArrowDown');
    expect(field.parentElement?.role).to.equal('combobox');
    expect(
      findAll(view, `#${field.getAttribute('aria-activedescendant')}`)
        .map(textOf)
        .join(),
    ).to.contain('/clear');
    await hit('Enter');
    expect([field.value, field.parentElement?.role, sent]).to.eql(['/clear ', null, []]);
    await write(view, '/co');
    await hit('Escape');
    await hit('Enter');
    expect(sent).to.eql(['/co']);
  });
});

describe("the chat bar's target", () => {
  const pane = { kind: 'pane', id: 'one' } as const;
  const empty = { hasText: () => false, exists: () => true };
  afterEach(() => sessionStorage.clear());

  it('follows the view only while there is no text', () => {
    const keeper = new TargetKeeper();
    keeper.resolve('task', pane, empty);
    expect(keeper.resolve('task', BY_KEYWORD, { hasText: () => true, exists: () => false })).to.eql(pane);
    expect(keeper.resolve('task', BY_KEYWORD, empty)).to.eql(BY_KEYWORD);
  });

  it('stays as chosen over a reload, until the user navigates', () => {
    new TargetKeeper().keep('inbox', pane, true);
    const keeper = new TargetKeeper();
    expect(keeper.resolve('inbox', BY_KEYWORD, empty)).to.eql(pane);
    keeper.resolve('board', BY_KEYWORD, empty);
    expect(keeper.resolve('inbox', BY_KEYWORD, empty)).to.eql(BY_KEYWORD);
  });
});
