/** The time of day, with the date when it is not today's. */
export function clockTime(at: number | string): string {
  const time = new Date(at);
  const today = time.toDateString() === new Date().toDateString();
  const day = today ? {} : ({ month: 'short', day: 'numeric' } as const);
  return time.toLocaleString([], { ...day, hour: 'numeric', minute: '2-digit' });
}
