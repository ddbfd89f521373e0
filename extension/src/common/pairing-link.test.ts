import { parsePairingLink } from '@beckon/shared/client/pairing-link';
import { expect } from 'chai';
import { permissionFor } from './host-permission.ts';

describe('a pairing link', () => {
  for (const [pasted, base] of [
    ['http://127.0.0.1:4380/#pair=ABCD-2345', 'http://127.0.0.1:4380/'],
    ['  Link: https://nuc.example.net/beckon/#pair=ABCD-2345\r\n', 'https://nuc.example.net/beckon/'],
    ['<HTTPS://NUC.example.net/beckon#pair=ABCD-2345>', 'https://nuc.example.net/beckon/'],
    ['https://me:word@nuc.example.net/index.html?a=b#pair=ABCD-2345.', 'https://nuc.example.net/'],
    ['http://[::1]:4380/#pair=ABCD-2345', 'http://[::1]:4380/'],
  ]) {
    it(`is found in ${JSON.stringify(pasted)}`, () => {
      expect(parsePairingLink(pasted)).to.deep.equal({ base, code: 'ABCD-2345' });
    });
  }

  for (const [pasted, words] of [
    ['', 'whole link'],
    ['ABCD-2345', 'whole link'],
    ['file:///tmp/#pair=ABCD-2345', 'whole link'],
    ['https://nuc.example.net/#/settings', 'no pairing code'],
    ['https://*.example.net/#pair=ABCD-2345', 'not the name of a host'],
  ]) {
    it(`is not ${JSON.stringify(pasted)}`, () => expect(() => parsePairingLink(pasted)).to.throw(words));
  }

  it('needs one host, under one scheme', () => {
    expect(permissionFor('https://nuc.lan:8443/beckon/')).to.deep.equal({ origins: ['https://nuc.lan/*'] });
  });
});
