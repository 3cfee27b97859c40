import type { Block } from './report-text'

/** Text for HTML or XML. Characters that XML forbids, such as a terminal's escapes, are left out. */
export const escapeMarkup = (text: string): string =>
  text.replace(/[^\P{Cc}\t\n\r]|[\p{Cs}\uFFFE\uFFFF]/gu, '').replace(/[&<>"']/g, (sign) => `&#${sign.codePointAt(0)};`)

export const element = (name: string, text: string, className?: string): string =>
  `<${name}${className ? ` class="${className}"` : ''}>${escapeMarkup(text)}</${name}>`

/** The cells are markup already. */
export const tableHtml = (headings: string[], rows: string[][], className = ''): string =>
  `<div class="table ${className}"><table><thead><tr>${headings.map((text) => element('th', text)).join('')}</tr></thead><tbody>${rows.map((cells) => `<tr>${cells.map((cell) => `<td>${cell}</td>`).join('')}</tr>`).join('\n')}</tbody></table></div>`

export const blockHtml = (block: Block): string =>
  typeof block === 'string'
    ? element('p', block)
    : tableHtml(
        block[0] ?? [],
        block.slice(1).map((cells) => cells.map(escapeMarkup)),
      )

const STYLE = `:root{color-scheme:light dark;background:Canvas;--line:#8884;--good:light-dark(#16703a,#6fd394);--bad:light-dark(#b3261e,#ff8a80);--warn:light-dark(#855600,#f0c060)}
body{font:14px/1.5 system-ui,sans-serif;max-width:68rem;margin:2rem auto;padding:0 1rem;overflow-wrap:break-word}
h1{font-size:1.15rem;margin:0}h2{font-size:1rem;margin:2rem 0 .5rem}p{white-space:pre-line}
.headline{font-size:1.6rem;font-weight:650;margin:1.25rem 0 .75rem}.muted{opacity:.72}
.warning{border-left:3px solid var(--warn);padding-left:.75rem}
.ship,.passed{color:var(--good)}.do-not-ship,.failed{color:var(--bad)}.undecided{color:var(--warn)}strong{white-space:nowrap}
.table{overflow-x:auto;margin:.75rem 0}table{border-collapse:collapse;width:100%;font-variant-numeric:tabular-nums}
.runs table{table-layout:fixed}th,td{text-align:left;vertical-align:top;padding:.4rem .6rem;border-bottom:1px solid var(--line)}
summary{cursor:pointer}details p{margin:.3rem 0;font-size:.9em}`

/** A page that loads nothing and runs no script. `body` is markup already. */
export const htmlPage = (title: string, body: string[]): string =>
  `<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
${element('title', title)}<style>${STYLE}</style></head>
<body><main>${element('h1', title)}
${body.join('\n')}
</main></body></html>
`
