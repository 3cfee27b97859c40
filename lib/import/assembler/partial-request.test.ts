import { expect, test } from 'vitest'
import { contentKeyOf } from './history'
import { readMessages } from '../messages/messages'
import { newInPartial } from './partial-request'

const user = (content) => ({ role: 'user', content })
const said = (content) => ({ role: 'assistant', content })
const call = (id) => ({ role: 'assistant', tool_calls: [{ id, function: { name: 'read', arguments: '{}' } }] })
const result = (id, content = `page ${id}`) => ({ role: 'tool', tool_call_id: id, content })
const calling = [user('Go'), call('a'), result('a'), call('b')]
const answered = [user('Go'), said('One'), user('More'), said('Two')]

test.each([
  ['nothing is known yet', [], [user('Go')], [user('Go')]],
  ['its end is lost', calling, calling.slice(0, 3), []],
  ['its end is lost, after an old message', answered, answered.slice(0, 3), []],
  ['its last result is empty', calling, [...calling, result('b', null)], []],
  ['only other attributes are lost', calling, [...calling, result('b')], [result('b')]],
  ['its start is lost', calling, [call('b'), result('b')], [result('b')]],
  ['only an old result is left', calling, [call('a'), result('a')], []],
  ['it is sent again after a failure', [...calling, result('b')], [call('b'), result('b')], []],
  ['the person says the same again', answered, [user('Go')], [user('Go')]],
])('what is new in a partial request when %s', (_, context, sent, added) => {
  expect(newInPartial(readMessages(context), readMessages(sent), contentKeyOf)).toEqual(readMessages(added))
})
