import { createHash } from 'node:crypto'

/** Adds a policy to a prerendered page under which its own inline scripts run, and no others. */
export function pinScripts(html) {
  const hashes = [...html.matchAll(/<script\b[^>]*>(.*?)<\/script>/gs)]
    .filter(([, code]) => code)
    .map(([, code]) => `'sha256-${createHash('sha256').update(code).digest('base64')}'`)
  const policy = ["script-src 'self'", ...new Set(hashes)].join(' ')
  return html.replace('<head>', `<head><meta http-equiv="Content-Security-Policy" content="${policy}"/>`)
}
