/** What a terminal sends by itself: answers to a program's queries, a change of focus, and the mouse passing over. */
const REPORT =
  /\x1b(?:\[(?:[?>=][\d;]*(?:[cnu]|\$y)|\d+;\d+R|[\d;]+(?:[nt]|\$y)|[IO]|<35;\d+;\d+M)|[\]P_][^\x07\x1b]*(?:\x07|\x1b\\))/g;

/** Whether a person made this input. In doubt one did. */
export function isFromPerson(input: Buffer): boolean {
  return input[0] !== 0x1b || input.toString('latin1').replace(REPORT, '') !== '';
}
