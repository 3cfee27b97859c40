import { useState } from 'react'
import { setToken, useAccess } from '@/components/api/access-store'
import { Button } from '@/components/ui/button'
import { TextField } from '@/components/ui/fields/fields'
import { Empty, Notice } from '@/components/ui/notice'

export function TokenGate() {
  const refused = useAccess((state) => state.refused)
  const [pasted, setPasted] = useState('')
  const token = (new URLSearchParams(pasted.split('#')[1]).get('token') ?? pasted).trim()
  return (
    <Empty title="Open the link from your terminal">
      <p>
        Turnscope can start programs and spend money, so it answers only a browser that has its token. The token is in
        the link that it printed when it started. To see the link again, run <code>npx turnscope</code>.
      </p>
      {refused && <Notice bad>The token in this browser is not the one that this server uses.</Notice>}
      <form action={() => setToken(token)} className="mt-2 flex w-full gap-2">
        <TextField
          bare
          label="Link or token"
          placeholder="Or paste the link here"
          className="flex-1"
          value={pasted}
          onChange={setPasted}
        />
        <Button type="submit" look="primary" disabled={!/^[!-~]+$/.test(token)}>
          Open
        </Button>
      </form>
    </Empty>
  )
}
