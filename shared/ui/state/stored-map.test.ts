import { expect } from 'chai';
import { StoredMap } from './stored-map.ts';

describe('a stored map', () => {
  beforeEach(() => localStorage.clear());

  it("outlives the page, with each tab's entries", () => {
    const [one, other] = [new StoredMap('test', 5), new StoredMap('test', 5)];
    one.set('a', 1);
    other.set('b', 2);
    expect(Object.fromEntries(new StoredMap('test', 5).list())).to.deep.equal({ a: 1, b: 2 });
  });

  it('lets the oldest entry go at its limit', () => {
    const map = new StoredMap('test', 2);
    for (const key of 'abc') map.set(key, key);
    expect(map.list().map(([key]) => key)).to.deep.equal(['b', 'c']);
    expect(localStorage.length).to.equal(2);
  });

  it('passes over an entry that it cannot read', () => {
    new StoredMap('test', 5).set('a', 1);
    localStorage.setItem(localStorage.key(0), '{broken');
    expect(new StoredMap('test', 5).list()).to.deep.equal([]);
  });

  it('works from memory, and says so, when storage is full', () => {
    const map = new StoredMap('test', 5);
    map.set('large', 'x'.repeat(12_000_000));
    expect([map.get('large').length, map.unsaved]).to.deep.equal([12_000_000, true]);
  });
});
