export type Rgb = readonly [red: number, green: number, blue: number];

/** A program's colour: one of the sixteen that the theme decides, or an exact one. */
export type Colour = string | Rgb;

export interface Ink {
  readonly foreground?: Colour;
  readonly background?: Colour;
  readonly faint?: boolean;
  readonly inverse?: boolean;
}

export interface Palette {
  /** As `--background` and `--text` in theme.css. */
  readonly page: Rgb;
  readonly text: Rgb;
  readonly named: Readonly<Record<string, Rgb>>;
}

const BLACK: Rgb = [0, 0, 0];
const WHITE: Rgb = [255, 255, 255];
/** WCAG AA, and a little for rounding. */
const MIN_CONTRAST = 4.6;

export const DARK: Palette = {
  page: [14, 17, 23],
  text: [230, 237, 243],
  named: {
    black: [48, 54, 61],
    red: [244, 114, 114],
    green: [74, 210, 149],
    yellow: [232, 190, 90],
    blue: [110, 170, 255],
    magenta: [208, 150, 255],
    cyan: [86, 205, 220],
    white: [215, 222, 230],
  },
};

export const LIGHT: Palette = {
  page: [246, 247, 249],
  text: [26, 32, 41],
  named: {
    black: [26, 32, 41],
    red: [185, 38, 38],
    green: [6, 112, 60],
    yellow: [135, 89, 0],
    blue: [11, 92, 196],
    magenta: [130, 55, 190],
    cyan: [10, 108, 125],
    white: [215, 222, 230],
  },
};

/** The colours to draw with: the program's own, moved just far enough to be read on this theme. */
export function legible(ink: Ink, palette: Palette): { foreground: Rgb; background: Rgb | undefined } {
  let foreground = resolve(ink.foreground, palette) ?? palette.text;
  let background = resolve(ink.background, palette);
  // Programs assume a dark terminal. On a light page their dark bands become tints, and white text is plain text.
  if (palette === LIGHT && (!background || luminance(background) < 0.08)) {
    background &&= mix(background, palette.page, 0.86);
    if (luminance(foreground) > 0.7 && isGrey(foreground)) foreground = palette.text;
  }
  if (ink.inverse) [foreground, background] = [background ?? palette.page, foreground];

  const behind = background ?? palette.page;
  if (ink.faint) foreground = mix(foreground, behind, 0.4);
  return { foreground: withContrast(foreground, behind), background };
}

export function contrast(a: Rgb, b: Rgb): number {
  const ratio = (luminance(a) + 0.05) / (luminance(b) + 0.05);
  return Math.max(ratio, 1 / ratio);
}

function resolve(colour: Colour | undefined, palette: Palette): Rgb | undefined {
  return typeof colour === 'string' ? palette.named[colour.replace('bright-', '')] : colour;
}

function withContrast(colour: Rgb, behind: Rgb): Rgb {
  const extreme = contrast(WHITE, behind) > contrast(BLACK, behind) ? WHITE : BLACK;
  for (let share = 0; share < 1; share += 0.05) {
    const moved = mix(colour, extreme, share);
    if (contrast(moved, behind) >= MIN_CONTRAST) return moved;
  }
  return extreme;
}

function mix(from: Rgb, to: Rgb, share: number): Rgb {
  const channel = (index: 0 | 1 | 2) => Math.round(from[index] + (to[index] - from[index]) * share);
  return [channel(0), channel(1), channel(2)];
}

function isGrey(colour: Rgb): boolean {
  return Math.max(...colour) - Math.min(...colour) < 24;
}

function luminance([red, green, blue]: Rgb): number {
  return 0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue);
}

function linear(channel: number): number {
  const share = channel / 255;
  return share <= 0.04045 ? share / 12.92 : ((share + 0.055) / 1.055) ** 2.4;
}
