import { iconOf } from '@beckon/shared/ui/icons';

const SPEAKER = 'M4 9.5h3.5L12 6v12l-4.5-3.5H4z';

export const icons = {
  pin: iconOf('M8 4h8M9.5 4v6L6.5 14.5h11L14.5 10V4M12 14.5V21'),
  enlarge: iconOf('M14 4h6v6M20 4l-6.5 6.5M10 20H4v-6M4 20l6.5-6.5'),
  shrink: iconOf('M19.5 10.5h-6v-6M20 4l-6.5 6.5M4.5 13.5h6v6M4 20l6.5-6.5'),
  sound: iconOf(`${SPEAKER}M15.5 9.5a3.5 3.5 0 0 1 0 5M18 7a7 7 0 0 1 0 10`),
  silence: iconOf(`${SPEAKER}M16 9.5l5 5m0-5-5 5`),
};
