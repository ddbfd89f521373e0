import { beaconOf, beaconSvg } from '@beckon/shared/ui/beacon';
import { live } from '../data/index.ts';

/** Shows the state of all panes in the tab's icon, until the returned function is called. It waits for no timer or frame. */
export function showBeacon(): () => void {
  const link = document.querySelector<HTMLLinkElement>('link[rel=icon]');
  if (!link) return () => {};
  const plain = link.href;
  const draw = (): void => {
    const svg = beaconSvg(beaconOf(live.panes.values(), live.link === 'live'));
    const href = `data:image/svg+xml,${encodeURIComponent(svg)}`;
    if (link.href !== href) link.href = href;
  };
  // A frozen tab hears nothing, and would keep its count and its colour for hours.
  const doubt = () => live.doubt();

  const unsubscribe = live.subscribe(draw);
  document.addEventListener('freeze', doubt);
  live.setVigilant(true);
  draw();
  return () => {
    unsubscribe();
    document.removeEventListener('freeze', doubt);
    live.setVigilant(false);
    link.href = plain;
  };
}
