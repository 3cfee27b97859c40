import { call } from '@/components/api/call'
import { refetch, useApi } from '@/components/api/queries'
import { useAction } from '@/components/api/use-action'
import { Part } from '@/components/setup/team/part'
import { Chip } from '@/components/ui/chip'
import { NumberField } from '@/components/ui/fields/fields'
import { Notice, Pending } from '@/components/ui/notice'
import { ratesWords } from '@/lib/cost/prices/price-words'
import type { AddressGrant, Grants as Granted, ModelGrant, ServerGrant } from '@/lib/engine/grants/grants-schema'
import { PROVIDERS } from '@/lib/models/providers'
import { serverLineOf } from '@/lib/tools/config/mcp-config'
import { AddressDialog } from './address-dialog'
import { GrantList } from './grant-list'
import { ModelDialog } from './model-dialog'
import { ServerDialog } from './server-dialog'

const joined = (...parts: (string | false | undefined)[]) => parts.filter(Boolean).join(' · ')

const describeModel = ({ provider, id, baseUrl, keyVariable, price }: ModelGrant) => ({
  name: id === '*' ? 'Any model' : id,
  detail: joined(baseUrl ?? PROVIDERS[provider].label, keyVariable, price && `${ratesWords(price)} per million`),
  chip: keyVariable && <Chip tone="good">key lent</Chip>,
})

const describeServer = ({ name, server, variables }: ServerGrant) => ({
  name,
  detail: joined(serverLineOf(server), variables.length > 0 && `with the server’s ${variables.join(', ')}`),
})

const describeAddress = ({ url, headers }: AddressGrant) => ({ name: url, detail: joined(...Object.keys(headers)) })

export function Grants({ project }: { project: string }) {
  const { data, error } = useApi('GET /api/grants', {})
  const budget = useAction()
  if (!data) return <Pending error={error} />
  const { grants, version, unset } = data
  async function save(change: Partial<Granted>): Promise<void> {
    await call('PUT /api/grants', { body: { grants: { ...grants, ...change }, version } }).finally(() =>
      refetch('GET /api/grants'),
    )
  }
  return (
    <>
      {unset.length > 0 && (
        <Notice bad>
          This server has no value for {unset.join(', ')}. Set it in the server’s environment, and start the server
          again.
        </Notice>
      )}
      <Part
        title="Models"
        about={`People in ${project} can call only these, and the scripted model. Lend a key, and they need none.`}
      >
        <GrantList
          add="Add a model"
          grants={grants.models}
          describe={describeModel}
          Editor={ModelDialog}
          onChange={(models) => save({ models })}
        />
      </Part>
      <Part
        title="Daily budget"
        about="What each person may spend on lent keys. A day ends at midnight UTC. Press Enter to save it."
      >
        <NumberField
          label="US dollars a person"
          className="w-40"
          unit="usd"
          max={100_000}
          value={grants.dailyUsd}
          onChange={(dailyUsd) => budget.attempt(() => save({ dailyUsd }))}
        />
        {budget.error && <Notice bad>{budget.error}</Notice>}
      </Part>
      <Part
        title="MCP servers"
        about="People can connect only to these. A command is started on this server, with its rights."
      >
        <GrantList
          add="Add a server"
          grants={grants.servers}
          describe={describeServer}
          Editor={ServerDialog}
          onChange={(servers) => save({ servers })}
        />
      </Part>
      <Part title="Addresses" about="HTTP tools and trace exports can reach only these, and the paths below them.">
        <GrantList
          add="Add an address"
          grants={grants.addresses}
          describe={describeAddress}
          Editor={AddressDialog}
          onChange={(addresses) => save({ addresses })}
        />
      </Part>
    </>
  )
}
