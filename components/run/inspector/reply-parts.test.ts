import { createElement } from 'react'
import { renderToStaticMarkup } from 'react-dom/server'
import { expect, test } from 'vitest'
import { ReplyParts } from './reply-parts'

test.for([
  ['cut', 'cut off'],
  ['secret', 'a secret was removed'],
  ['unrecorded', 'arguments not recorded'],
])('a call with the damage %s says so', ([damage, words]) => {
  const parts = [{ type: 'call', id: '', name: 'find', rawArgs: '', damage }]
  expect(renderToStaticMarkup(createElement(ReplyParts, { parts }))).toContain(`>${words}<`)
})
