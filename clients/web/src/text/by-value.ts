/** Words for an enum's values. A newer server may send a value that has none. */
export function byValue(words: Record<number, string>): Record<number, string | undefined> {
  return words;
}
