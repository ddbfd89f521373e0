import { expect } from 'chai';
import { html, render } from 'lit';
import { repeat } from 'lit/directives/repeat.js';

// lit-html 3.3.1 to 3.3.3 leave a comment behind for each item that goes, so the root pins 3.3.0.
it('a keyed list does not grow as its items come and go', () => {
  const list = document.createElement('div');
  const nodesWith = (key) => {
    render(
      repeat(
        [key],
        (item) => item,
        (item) => html`<p>${item}</p>`,
      ),
      list,
    );
    return list.childNodes.length;
  };
  expect(new Set([1, 2, 3].map(nodesWith)).size).to.equal(1);
});
