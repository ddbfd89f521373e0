function style(on: string, off: string): (text: string) => string {
  return (text) => `\x1b[${on}m${text}\x1b[${off}m`;
}

function colour(index: number): (text: string) => string {
  return style(`38;5;${index}`, '39');
}

export const bold = style('1', '22');
export const dim = style('2', '22');
export const italic = style('3', '23');
export const inverse = style('7', '27');
export const shaded = style('48;5;236', '49');
export const grey = colour(248);
export const faint = colour(239);
export const green = colour(114);
export const red = colour(174);
export const blue = colour(153);
export const yellow = colour(221);
