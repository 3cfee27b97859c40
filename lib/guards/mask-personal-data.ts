const digitsOf = (text: string) => text.replace(/\D/g, '')

function passesLuhn(text: string): boolean {
  const digits = Array.from(digitsOf(text), Number).toReversed()
  const sum = digits.reduce((total, digit, at) => total + (at % 2 ? digit * 2 - (digit > 4 ? 9 : 0) : digit), 0)
  return sum % 10 === 0
}

function isIban(text: string): boolean {
  const plain = text.replaceAll(' ', '')
  const number = (plain.slice(4) + plain.slice(0, 4)).replace(/[A-Z]/g, (letter) => `${parseInt(letter, 36)}`)
  return BigInt(number) % 97n === 1n
}

/** Not inside a word, a decimal or a longer id. An escaped line end in JSON text is an edge too. */
const whole = (pattern: string) =>
  new RegExp(String.raw`(?:(?<![\w\\+-]|\d\.)|(?<=\\[nrt]))(?:${pattern})(?![\w]|[.-]\d)`, 'g')

const KINDS: { kind: string; pattern: RegExp; accept?: (text: string) => boolean }[] = [
  {
    kind: 'email address',
    pattern: whole(String.raw`\w[\w.%+-]{0,63}(?<!\bgit)@(?:[A-Za-z0-9-]{1,63}\.){1,8}[A-Za-z]{2,24}`),
    accept: (text) => !/\.(?:png|jpe?g|gif|svg|webp|js|css)$/.test(text),
  },
  {
    kind: 'bank account',
    pattern: whole(String.raw`[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){3,7}(?: ?[A-Z\d]{1,3})?`),
    accept: isIban,
  },
  {
    kind: 'card number',
    pattern: whole(
      String.raw`(?:4\d{3}|5[1-5]\d\d|2[2-7]\d\d|6[0245]\d\d|35\d\d)([ -]?)\d{4}\1\d{4}\1\d{4}|3[47]\d\d([ -]?)\d{6}\2\d{5}`,
    ),
    accept: passesLuhn,
  },
  {
    // A US Social Security number or a UK National Insurance number.
    kind: 'national id',
    pattern: whole(String.raw`(?!000|666)\d{3}-\d\d-\d{4}|[A-CEGHJ-PR-TW-Z]{2}( ?)\d\d\1\d\d\1\d\d\1[A-D]`),
  },
  {
    kind: 'phone number',
    pattern: whole(
      String.raw`\+[1-9]\d{0,2}(?:[ .-]?\(\d{1,4}\))?(?:[ .-]?\d){6,12}|(?:1[ -])?(?:\(\d{3}\) ?\d{3}[ .-]|[2-9]\d\d([.-])\d{3}\1)\d{4}|0\d{2,4} \d{3,4} ?\d{3,4}`,
    ),
    accept: (text) => digitsOf(text).length >= 10 && !/^\+\d+\.\d+$/.test(text),
  },
]

/** Replaces personal data that has a recognisable form. Names and street addresses have none. */
export function maskPersonalData(text: string): { text: string; masked: string[] } {
  const masked: string[] = []
  for (const { kind, pattern, accept } of KINDS)
    text = text.replace(pattern, (match) => {
      if (accept && !accept(match)) return match
      masked.push(kind)
      return `[masked: ${kind}]`
    })
  return { text, masked }
}
