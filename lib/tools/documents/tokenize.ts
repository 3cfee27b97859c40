/** Words; in scripts that put no spaces between them, overlapping pairs of characters. */
export const tokenize = (text: string): string[] =>
  text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .replace(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]+/gu, (run) =>
      [...run].map((character, at, all) => ` ${character}${all[at + 1] ?? ''} `).join(''),
    )
    .match(/[\p{L}\p{M}\p{N}]+/gu) ?? []
