import { preview } from '../../base/format'

const PAGE = /<(?:!doctype html|html|head|body)\b|content type: "?text\/html/i
const CHECK_PATH = "Check the address's path: most end in /mcp or /sse"

/** The first words that a page shows. */
const gistOf = (page: string): string =>
  preview(
    (/<pre>([^<]+)/i.exec(page) ?? /<title>([^<]+)/i.exec(page) ?? /<h1>([^<]+)/i.exec(page))?.[1]?.trim() ?? '',
    80,
  )

/** Why an HTTP request failed, with a web page's markup left out and a hint where the path is the likely cause. */
export function httpReason(status: number | undefined, reason: string): string {
  const code = status ? `HTTP ${status}: ` : ''
  const isPath = status === undefined || status === 404 || status === 405
  if (!PAGE.test(reason)) return code + reason
  const gist = gistOf(reason)
  return `${code}it answered with a web page${gist && ` ("${gist}")`}, not with MCP${isPath ? `. ${CHECK_PATH}` : ''}`
}
