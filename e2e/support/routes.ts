import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

const files = readdirSync('app', { recursive: true, encoding: 'utf8' }).map((file) => `/${file.replaceAll('\\', '/')}`)

/** Every handler under app/, with `[id]` and the like left in its path. */
export const ROUTES = files
  .filter((file) => file.endsWith('/route.ts'))
  .map((file) => ({
    path: file.replace('/route.ts', ''),
    methods: [
      ...new Set(readFileSync(join('app', file), 'utf8').match(/\b(GET|POST|PUT|PATCH|DELETE|OPTIONS|HEAD)\b/g)),
    ],
  }))

export const PAGES = files
  .filter((file) => file.endsWith('/page.tsx'))
  .map((file) => file.replace('/page.tsx', '') || '/')

export const filled = (path: string, id = '0', seq = 0) => path.replace('[seq]', String(seq)).replace(/\[[^/]+\]/g, id)
