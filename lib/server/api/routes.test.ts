import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { z } from 'zod'
import { ROUTES } from './routes'

test.for(Object.entries(ROUTES))('%s has its handler, and schemas that can be published', ([key, spec]) => {
  const [method, path] = key.split(' ')
  const source = readFileSync(`app${path.replace(/\{(\w+)\}/g, '[$1]')}/route.ts`, 'utf8')
  expect(source.replace(/\(\s+/g, '(')).toContain(`export const ${method} = handler('${key}'`)
  expect(Object.keys(spec.params?.shape ?? {})).toEqual(path.match(/(?<=\{)\w+/g) ?? [])
  for (const schema of [spec.params, spec.query, spec.body, spec.answer].filter((part) => part instanceof z.ZodType))
    expect(z.toJSONSchema(schema, { io: 'input' }).type).toBe('object')
})
