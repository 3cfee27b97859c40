import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import YAML from 'yaml'
import { answersOf } from './case'
import { grade } from './grade'
import { readCases } from './read-cases'

const read = (name, text) => readCases([{ name, text }])
const CASES = [
  { prompt: 'Rain in Rome, today?', tool: 'weather', args: { city: 'Rome' } },
  { prompt: 'Hello', tool: '' },
]
const lines = CASES.map((given) => JSON.stringify(given))

test.each([
  ['a.yaml', YAML.stringify(CASES)],
  [
    'a.yml',
    'cases:\n- {Prompt: "Rain in Rome, today?", tool: [weather], arguments: {city: Rome}, note: x}\n- prompt: Hello\n  tool:',
  ],
  ['a.json', JSON.stringify({ cases: CASES }, null, 2)],
  ['a.jsonl', `\uFEFF${lines.join('\r\n\r\n')}\r\n`],
  ['a.json', lines.join('\n')],
  ['a.jsonl', ['```json', '# Mine', ...lines, '```'].join('\n')],
  ['a.csv', 'prompt,tool,args\n"Rain in Rome, today?",weather,"{""city"":""Rome""}"\nHello,,'],
  [
    'a.CSV',
    '\uFEFFMy cases\r\n\r\nPrompt; Expected tool ;Args;Notes\r\nRain in Rome, today?;weather;{"city":"Rome"};x\r\n;;;\r\nHello\r\n',
  ],
  [
    'notes.csv',
    'id,prompt,tool,args,Context,catalog,system\n,"Rain in Rome, today?",weather,{"city":"Rome"},chat,v2,CRM\n,Hello\n3,,,,,,\n4,,,,later',
  ],
  ['a.tsv', 'tool\tprompt\targs\nweather\tRain in Rome, today?\t{"city":"Rome"}\n\tHello\t\n'],
])('%s %# gives the same cases', (name, text) => expect(read(name, text)).toEqual(CASES))

test('a list under tool is any of them, and under tools all of them', () => {
  const cases = read('a.yaml', '- {prompt: p, tool: [a, b]}\n- {prompt: p, tools: [a, b]}')
  expect(cases.map(({ tool }) => tool)).toEqual(['a | b', 'a + b'])
})

test.each([
  ['a.yaml', '', 'holds no cases'],
  ['a.yaml', '- {prompt: p, tol: a}', 'has "tol" but no "tool"'],
  ['a.yaml', '- {tool: a}', 'Case 1 of a.yaml is not valid. prompt'],
  ['a.yaml', '- just words', 'Give it a prompt and a tool'],
  ['a.jsonl', `${lines[0]}\n\n{"prompt":`, 'line 3 of a.jsonl'],
  ['a.csv', 'question,tool\np,a', 'no "prompt" column'],
  ['a.csv', 'prompt,answer\np,a', 'no "tool" column'],
  ['a.csv', 'prompt,tool\nOne, two,a', 'Row 2 of a.csv has more cells'],
  ['a.csv', 'prompt,tool,args\np,a,city=Rome', 'args of row 2'],
  ['a.csv', 'My cases\n\nprompt,tool\n"Two\nlines",a\n\n,,\n,b', 'Row 7 of a.csv is not valid. prompt'],
  ['a.csv', '"My\ncases"\nprompt,tool\n,b', 'Row 3 of a.csv is not valid. prompt'],
  ['a.jsonl', `${lines[0]}\n\n{"tool":"a"}`, 'Line 3 of a.jsonl is not valid. prompt'],
  ['a.csv', `prompt,tool\n${'p,a\n'.repeat(10_001)}`, 'the most is 10,000'],
  ['a.json', '{"id":"simple_0","question":[[{"role":"user","content":"p"}]],"function":[]}', 'has no answer'],
])('bad file %# names its cause', (name, text, cause) => expect(() => read(name, text)).toThrow(cause))

/** The arguments that an answer lists first, leaving out those that may be. */
function example(check) {
  if (Array.isArray(check)) return check.map(example)
  if (typeof check !== 'object' || check === null) return check
  if (check.$any) return example(check.$any.find((option) => option !== ''))
  return Object.fromEntries(
    Object.entries(check).flatMap(([key, inner]) => (key[0] === '$' ? [] : [[key, example(inner)]])),
  )
}

const folder = join(process.env.TURNSCOPE_CORPUS ?? '', 'bfcl')
test.skipIf(!existsSync(folder)).each(['simple_python', 'multiple', 'parallel', 'irrelevance'])(
  "BFCL's %s answers pass their own cases, and fail with an argument more",
  (set) => {
    const names = ['', 'possible_answer'].map((inner) => join(folder, inner, `BFCL_v4_${set}.json`)).filter(existsSync)
    const cases = readCases(names.map((name) => ({ name, text: readFileSync(name, 'utf8') })))
    const misses = (more) =>
      cases.flatMap((given) => {
        const calls = answersOf(given)[0]
          .toReversed()
          .map(({ name, args }) => ({
            name,
            rawArgs: JSON.stringify({ ...example(args), ...more }),
            tool: { ...given.catalog.find((tool) => tool.name === name), identity: {} },
          }))
        const { why } = grade(given, calls)
        return why ? `${given.id}: ${why}` : []
      })
    expect([cases.length, misses({})]).toEqual([60, []])
    expect(misses({ more: 1 })).toHaveLength(set === 'irrelevance' ? 0 : 60)
  },
)
