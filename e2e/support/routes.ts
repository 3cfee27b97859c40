import { readdirSync } from 'node:fs'
import { ROUTES as TABLE } from '../../lib/http/routes'

const files = readdirSync('app', { recursive: true, encoding: 'utf8' }).map((file) => `/${file.replaceAll('\\', '/')}`)

/** Every route of the table, with `{id}` and the like left in its path, and a path that the table lacks. */
export const ROUTES = [...Object.keys(TABLE), 'GET /api/unknown'].map((key) => {
  const [method, path] = key.split(' ')
  return { path, methods: [method] }
})

export const PAGES = files
  .filter((file) => file.endsWith('/page.tsx'))
  .map((file) => file.replace('/page.tsx', '') || '/')

export const filled = (path: string, id = '0', seq = 0) => path.replace('{seq}', String(seq)).replace(/\{\w+\}/g, id)
