// The page that a run is exported into: the workbench with its script, styles and Latin fonts all inside one file.
import { createHash } from 'node:crypto'
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { root } from './run.js'

function stylesOf(app) {
  const folder = join(app, '.next', 'static')
  const sheets = readdirSync(folder, { recursive: true }).filter((path) => path.endsWith('.css'))
  const inline = (sheet) => (face) =>
    face.includes('-latin-wght-')
      ? face.replace(
          /url\((.*?)\)/,
          (_, url) => `url(data:font/woff2;base64,${readFileSync(join(folder, dirname(sheet), url), 'base64')})`,
        )
      : ''
  return sheets
    .map((sheet) => readFileSync(join(folder, sheet), 'utf8').replace(/@font-face\{.*?\}/g, inline(sheet)))
    .join('')
}

export async function buildViewer(app) {
  const { build } = await import('esbuild')
  const { outputFiles } = await build({
    absWorkingDir: root,
    entryPoints: ['components/pages/viewer/main.tsx'],
    bundle: true,
    minify: true,
    write: false,
    define: { 'process.env.NODE_ENV': '"production"', 'process.env.IS_EXPORTED_PAGE': 'true' },
  })
  // In a script element, "<!--" would change how the end of the element is found.
  const script = outputFiles[0].text.replaceAll('<!--', '\\x3C!--')
  const hash = createHash('sha256').update(script).digest('base64')
  const policy = `default-src 'none'; script-src 'sha256-${hash}'; style-src 'unsafe-inline'; img-src data:; font-src data:`
  const page = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<title>A run · Turnscope</title>
<style>${stylesOf(app)}</style>
<div id="root"></div>
<!--run-->
<script>${script}</script>
</html>
`
  writeFileSync(join(app, 'public', 'viewer.html'), page)
}
