/** What a command has to say: `json` under `--json`, else `text`. Status 1 is a failed check or an unanswered turn, and 2 is input of which only some was good. */
export interface Printed {
  json: unknown
  text: string
  status?: 0 | 1 | 2
}

/** Text from a model, a tool or a file must not steer the terminal, so control characters are shown as escapes. */
export const harmless = (text: string): string =>
  text
    .replaceAll('\r\n', '\n')
    .replace(
      /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu,
      (code) => `\\u${code.charCodeAt(0).toString(16).padStart(4, '0')}`,
    )

export const note = (text: string): void => void process.stderr.write(`${harmless(text)}\n`)

export function print({ json, text, status = 0 }: Printed, asJson: boolean): void {
  process.stdout.write(`${harmless(asJson ? JSON.stringify(json, null, 2) : text)}\n`)
  process.exitCode = status
}
