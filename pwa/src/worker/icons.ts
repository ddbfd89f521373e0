import badge from '../../public/icons/badge-96.png?inline';
import icon from '../../public/icons/icon-192.png?inline';

/** As data URLs. A browser fetches an address past this worker, and shows nothing while that hangs. */
export const ICONS = { icon, badge };
