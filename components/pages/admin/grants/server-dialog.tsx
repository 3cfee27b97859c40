import { useState } from 'react'
import { asLines, FormDialog, nonEmptyLines, tryReading } from '@/components/setup/tools/form-dialog'
import { SECRET_REFUSAL } from '@/components/setup/tools/secret-words'
import { bind } from '@/components/ui/fields/bind'
import { Switch, TextArea, TextField } from '@/components/ui/fields/fields'
import type { ServerGrant } from '@/lib/engine/grants/grants-schema'
import { isAddress, serverFrom, serverLineOf } from '@/lib/tools/config/mcp-config'
import { serverReferences, SIGN_IN_NAMES } from '@/lib/tools/config/secret-references'
import type { GrantDialogProps } from './grant-list'

const formOf = ({
  name = '',
  server,
  variables = [],
  signInAt = [],
  identityArgs = [],
}: Partial<ServerGrant> = {}) => ({
  name,
  line: server ? serverLineOf(server) : '',
  env: server && 'env' in server ? asLines(server.env, '=') : '',
  headers: server && 'headers' in server ? asLines(server.headers, ': ') : '',
  variables,
  signInAt: signInAt.join('\n'),
  identityArgs: identityArgs.join(', '),
})

export function ServerDialog({ editing, onSave, onClose }: GrantDialogProps<ServerGrant>) {
  const [form, setForm] = useState(formOf(editing))
  const field = bind(form, setForm)
  const { line, variables } = form
  const old = editing?.server
  const kept = old && ('url' in old ? { oauth: old.oauth } : { cwd: old.cwd })
  const { value: read, problem } = tryReading(() =>
    serverFrom(line, { ...kept, env: nonEmptyLines(form.env), headers: nonEmptyLines(form.headers) }),
  )
  const hasSecret = Object.keys(read?.secrets ?? {}).length > 0
  const named = read && !hasSecret ? serverReferences(read.server) : []
  const references = named.filter((name) => !Object.values(SIGN_IN_NAMES).includes(name))
  async function save(): Promise<void> {
    if (!read || hasSecret) throw new Error(problem ?? SECRET_REFUSAL)
    await onSave({
      name: form.name.trim() || read.name,
      server: read.server,
      variables: references.filter((name) => variables.includes(name)),
      signInAt: isAddress(line) ? nonEmptyLines(form.signInAt).map((url) => url.trim()) : [],
      identityArgs: form.identityArgs.split(/[\s,]+/).filter(Boolean),
    })
  }
  return (
    <FormDialog
      title={editing ? `Edit ${editing.name}` : 'Add an MCP server'}
      verb="Save"
      onSubmit={save}
      onClose={onClose}
    >
      <TextField label="Command or address" placeholder="https://mcp.example.com/mcp" required {...field('line')} />
      <TextField label="Name" placeholder={read?.name} {...field('name')} />
      {isAddress(line) ? (
        <>
          <TextArea
            code
            label="Headers"
            placeholder="Authorization: Bearer ${NAME}, one a line"
            {...field('headers')}
          />
          <TextArea
            code
            label="Where its OAuth sign-in is, if at another host"
            placeholder="One address a line"
            {...field('signInAt')}
          />
        </>
      ) : (
        <TextArea code label="Environment" placeholder="TOKEN=${NAME}, one a line" {...field('env')} />
      )}
      <TextField label="Arguments that must be the signed-in person" placeholder="user_id" {...field('identityArgs')} />
      {references.map((name) => (
        <Switch
          key={name}
          label={`Fill ${name} from this server’s environment`}
          hint={variables.includes(name) ? 'Everyone in the project acts with it.' : 'Each person gives their own.'}
          value={variables.includes(name)}
          onChange={(on) =>
            setForm({ ...form, variables: on ? [...variables, name] : variables.filter((other) => other !== name) })
          }
        />
      ))}
    </FormDialog>
  )
}
