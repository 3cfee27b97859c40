import { expect, test } from 'vitest'
import { withTaskJoined } from './dropped-files'

const textsOf = (...names) =>
  Promise.all(withTaskJoined(names.map((name) => new File([name], name))).map((file) => file.text()))

test('the two files of a Cline task are sent as one, the history first', async () => {
  expect(await textsOf('ui_messages.json', 'other.json', 'api_conversation_history.json')).toEqual([
    'other.json',
    'api_conversation_history.json\nui_messages.json',
  ])
  expect(await textsOf('ui_messages.json', 'other.json')).toEqual(['ui_messages.json', 'other.json'])
})
