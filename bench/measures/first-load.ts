import { newPage } from '../support/browser'
import { PAGES, scriptBytesOf } from '../support/script-bytes'
import { atMost, type Row } from '../support/table'
import { startTurnscope } from '../support/turnscope'

export async function* firstLoad(): AsyncGenerator<Row> {
  const server = await startTurnscope()
  for (const path of PAGES) {
    const page = await newPage()
    const bytes = await scriptBytesOf(page, server.link.replace('/#', `${path}#`))
    yield atMost(`First-load JavaScript, \`${path}\``, bytes / 1000, 300, 'kB')
    await page.close()
  }
  await server.stop()
}
