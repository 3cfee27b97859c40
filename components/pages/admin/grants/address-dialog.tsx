import { useState } from 'react'
import { asLines, FormDialog, nonEmptyLines } from '@/components/setup/tools/form-dialog'
import { SECRET_REFUSAL } from '@/components/setup/tools/secret-words'
import { TextArea, TextField } from '@/components/ui/fields/fields'
import type { AddressGrant } from '@/lib/engine/grants/grants-schema'
import { isAddress, serverFrom } from '@/lib/tools/config/mcp-config'
import type { GrantDialogProps } from './grant-list'

export function AddressDialog({ editing, onSave, onClose }: GrantDialogProps<AddressGrant>) {
  const [url, setUrl] = useState(editing?.url ?? '')
  const [headers, setHeaders] = useState(asLines(editing?.headers ?? {}, ': '))
  async function save(): Promise<void> {
    if (!isAddress(url)) throw new Error('Begin the address with http:// or https://.')
    // An address with its headers is written, and searched for secrets, as a server's is.
    const { server, secrets } = serverFrom(url, { headers: nonEmptyLines(headers) })
    if (Object.keys(secrets).length > 0) throw new Error(SECRET_REFUSAL)
    if ('url' in server) await onSave({ url: server.url, headers: server.headers })
  }
  return (
    <FormDialog title={editing ? 'Edit the address' : 'Add an address'} verb="Save" onSubmit={save} onClose={onClose}>
      <TextField label="Address" placeholder="https://api.example.com/v1" required value={url} onChange={setUrl} />
      <TextArea
        code
        label="Headers to add"
        placeholder="Authorization: Bearer ${NAME}, one a line"
        hint="${NAME} is filled from this server’s environment, and people never see it."
        value={headers}
        onChange={setHeaders}
      />
    </FormDialog>
  )
}
