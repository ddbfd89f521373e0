import { expect } from 'chai';
import { contrast, DARK, LIGHT, legible } from './colours.ts';
import { drawLine } from './draw-line.ts';
import { findLinks } from './links.ts';
import { plainText, runsOf } from './runs.ts';

const draw = (line, found) => drawLine(line, findLinks([plainText(line)], 80)[0], found);
const hrefs = (lines, cols) => findLinks(lines, cols).map((links) => links.map(({ href }) => href));

describe('terminal text', () => {
  it('stays text', () => {
    const text = '<img src=x onerror=alert(1)> &amp; <b>';
    const line = draw(`\x1b[31m${text}\x1b[0m${text}`);
    expect(line.textContent).to.equal(text + text);
    expect(line.querySelector('img, b')).to.equal(null);
  });

  it('keeps named, indexed and exact colours', () => {
    const runs = runsOf('\x1b[1;31ma\x1b[0;38;5;196mb\x1b[38;2;1;2;3;44mc\x1b[0md');
    expect(runs.map(({ foreground }) => foreground)).to.deep.equal([
      'red',
      [255, 0, 0],
      [1, 2, 3],
      undefined,
    ]);
    expect(runs.map(({ bold }) => bold)).to.deep.equal([true, false, false, false]);
    expect(runs[2].background).to.equal('blue');
  });

  it('lets no colour run on into the next line', () => {
    runsOf('\x1b[31mred');
    expect(runsOf('\x1b[1mbold')[0].foreground).to.equal(undefined);
  });

  it('tells inverse video from a 7 inside a colour', () => {
    const runs = runsOf('\x1b[7ma\x1b[27mb\x1b[38;5;7mc');
    expect(runs.map(({ inverse }) => inverse)).to.deep.equal([true, false, false]);
  });

  it('can be read in both themes, whatever colours the program chose', () => {
    const colours = [undefined, ...Object.keys(DARK.named), [0, 0, 0], [120, 120, 120], [255, 255, 255]];
    const inks = colours.flatMap((foreground) => colours.map((background) => ({ foreground, background })));
    for (const palette of [DARK, LIGHT]) {
      for (const ink of inks.flatMap((ink) => [ink, { ...ink, faint: true }, { ...ink, inverse: true }])) {
        const { foreground, background = palette.page } = legible(ink, palette);
        expect(contrast(foreground, background), JSON.stringify(ink)).to.be.at.least(4.5);
      }
    }
  });

  it('highlights found text across a change of colour', () => {
    const marks = draw('an \x1b[31mEr\x1b[0mror here', 'error').querySelectorAll('mark');
    expect([...marks].map((mark) => mark.textContent).join('')).to.equal('Error');
  });
});

describe('links', () => {
  it('are one anchor across a change of colour, and tell the site nothing', () => {
    const anchors = draw('see https://example.com/\x1b[1mdocs\x1b[0m now').querySelectorAll('a');
    expect([...anchors].map(({ href, textContent, rel }) => [href, textContent, rel])).to.deep.equal([
      ['https://example.com/docs', 'https://example.com/docs', 'noopener noreferrer'],
    ]);
  });

  it('are only http and https', () => {
    expect(hrefs(['javascript:alert(1) file:///etc/passwd data:text/html,x'], 80)).to.deep.equal([[]]);
  });

  it("leave out the sentence's punctuation", () => {
    const lines = ['(see https://a.test/x).', 'https://a.test/x_(y)'];
    expect(hrefs(lines, 80)).to.deep.equal([['https://a.test/x'], ['https://a.test/x_(y)']]);
  });

  it('lead to the whole address from each row that it was broken into', () => {
    const whole = 'https://a.test/login?code=0123456789abcdefgh';
    const rows = [whole.slice(0, 20), whole.slice(20, 40), whole.slice(40), 'next'];
    expect(hrefs(rows, 20)).to.deep.equal([[whole], [whole], [whole], []]);
  });

  it('do not swallow the next row when they end short of the edge, or it is a sentence', () => {
    expect(hrefs(['https://a.test/x', 'done'], 20)).to.deep.equal([['https://a.test/x'], []]);
    expect(hrefs(['https://a.test/login', 'Press Enter'], 20)).to.deep.equal([['https://a.test/login'], []]);
  });
});
