import { expect, test } from 'vitest'
import { argumentParts } from './argument-parts'

const PATCH = '*** Begin Patch\n*** Add File: a.py\n+x\n*** End Patch'
const edit = { kind: 'edit', before: 'a', after: 'b' }

test.each([
  [{ command: 'ls', description: 'List' }, [{ kind: 'command', text: 'ls' }], { description: 'List' }],
  [{ command: ['bash', '-lc', 'ls'] }, [{ kind: 'command', text: 'ls' }], {}],
  [{ command: ['apply_patch', PATCH] }, [{ kind: 'patch', text: PATCH }], {}],
  [{ patchText: PATCH }, [{ kind: 'patch', text: PATCH }], {}],
  [{ file_path: 'f', old_string: 'a', new_string: 'b' }, [edit], { file_path: 'f' }],
  [{ filePath: 'f', oldString: 'a', newString: 'b' }, [edit], { filePath: 'f' }],
  [{ command: 'str_replace', path: 'f', old_str: 'a', new_str: 'b' }, [edit], { command: 'str_replace', path: 'f' }],
  [
    {
      edits: [
        { oldText: 'a', newText: 'b' },
        { oldText: 'a', newText: 'b' },
      ],
    },
    [edit, edit],
    {},
  ],
  [{ diff: '------- SEARCH\na\n=======\nb\n+++++++ REPLACE' }, [edit], {}],
  [{ path: 'f', content: 'x' }, [{ kind: 'source', text: 'x' }], { path: 'f' }],
  [{ content: 'x', code: 'SUMMER', edits: [1] }, [], { content: 'x', code: 'SUMMER', edits: [1] }],
])('%j', (args, parts, rest) => expect(argumentParts(args)).toEqual({ parts, rest }))
