import { agreeTo, setCredentials } from '@/components/api/access-store'
import { asLines, FormDialog, nonEmptyLines, tryReading } from '@/components/setup/tools/form-dialog'
import { SECRETS_HINT } from '@/components/setup/tools/secret-words'
import { editScenario, useScenario } from '@/components/state/scenario/scenario-store'
import { actOnServer, takenSecrets } from '@/components/state/scenario/server-store'
import { useNavigate } from '@/components/state/tools-store'
import { bind } from '@/components/ui/fields/bind'
import { Switch, TextArea, TextField } from '@/components/ui/fields/fields'
import { Notice } from '@/components/ui/notice'
import { Fold, Section } from '@/components/ui/section'
import { useUnsent } from '@/components/ui/fields/use-unsent'
import type { McpServer } from '@/lib/scenario/tool'
import { addServers } from '@/lib/tools/config/add-servers'
import { isAddress, serverLineOf, type McpConfig, readMcpConfig, serverFrom } from '@/lib/tools/config/mcp-config'
import { serverUse } from '@/lib/tools/outside-uses'

const EXAMPLES = `npx -y @modelcontextprotocol/server-everything

https://mcp.example.com/mcp

{ "mcpServers": { "git": { "command": "uvx", "args": ["mcp-server-git"] } } }`

function formOf(text: string, name = '', server?: McpServer) {
  const program = server && 'command' in server ? server : undefined
  const address = server && 'url' in server ? server : undefined
  const { clientId = '', clientSecret = '', grant } = address?.oauth ?? {}
  return {
    text: server ? serverLineOf(server) : text,
    name,
    env: asLines(program?.env ?? {}, '='),
    cwd: program?.cwd ?? '',
    headers: asLines(address?.headers ?? {}, ': '),
    clientId,
    clientSecret,
    unattended: grant === 'client-credentials',
  }
}
type Form = ReturnType<typeof formOf>

const isConfig = (text: string) => /^\s*(\{|\/\/|\/\*|```|"[^"]*"\s*:)/.test(text)

function read({ text, name, env, cwd, headers, clientId, clientSecret, unattended }: Form): McpConfig {
  if (isConfig(text)) return readMcpConfig(text)
  const oauth = {
    clientId: clientId.trim(),
    ...(clientSecret && { clientSecret }),
    ...(unattended && { grant: 'client-credentials' as const }),
  }
  const typed = serverFrom(text, {
    env: nonEmptyLines(env),
    cwd: cwd.trim(),
    headers: nonEmptyLines(headers),
    oauth: oauth.clientId ? oauth : undefined,
  })
  return { servers: { [name.trim() || typed.name]: typed.server }, secrets: typed.secrets, notes: [] }
}

export function ServerDialog({ editing, dropped = '' }: { editing?: string; dropped?: string }) {
  const navigate = useNavigate()
  const scenario = useScenario()
  const { [editing ?? '']: edited, ...others } = scenario.servers
  const initial = formOf(dropped, editing, edited)
  const [form, setForm] = useUnsent(`server ${JSON.stringify(initial)}`, initial)
  const field = bind(form, setForm)

  const { value: plan, problem } = tryReading(() => {
    if (edited && isConfig(form.text))
      throw new Error('Give a command or an address. A configuration is added as a new server.')
    const config = read(form)
    return { ...addServers({ ...scenario, servers: others }, [config], takenSecrets()), notes: config.notes }
  })
  const uses = Object.entries(plan?.servers ?? {}).flatMap(([name, server]) =>
    plan?.names.includes(name) ? { name, use: serverUse(server) } : [],
  )
  const connect = async () => {
    if (!plan) throw new Error(problem)
    if (edited && editing && serverUse(edited) !== uses[0]?.use) await actOnServer(editing, { type: 'disconnect' })
    setCredentials({ secrets: plan.secrets })
    agreeTo(uses.map(({ use }) => use))
    editScenario({ servers: { ...scenario.servers, ...plan.servers } })
    navigate({ server: plan.names[0] })
    // The server's pane shows the progress and any error.
    for (const name of plan.names) actOnServer(name, { type: 'connect' }).catch(() => {})
  }
  const kind = !form.text.trim() || isConfig(form.text) ? undefined : isAddress(form.text) ? 'address' : 'command'
  return (
    <FormDialog
      title={edited ? `Edit ${editing}` : 'Add an MCP server'}
      verb="Connect"
      onSubmit={connect}
      onDone={() => setForm(undefined)}
    >
      <TextArea
        code
        rows={kind ? 2 : 7}
        label="Command, address or configuration"
        placeholder={EXAMPLES}
        {...field('text')}
        onKeyDown={(event) => {
          if (!kind || event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return
          event.preventDefault()
          event.currentTarget.form?.requestSubmit()
        }}
      />
      {kind === 'command' && (
        <TextArea code label="Environment" placeholder="NAME=value, one a line" hint={SECRETS_HINT} {...field('env')} />
      )}
      {kind === 'address' && (
        <TextArea
          code
          label="Headers"
          placeholder="Authorization: Bearer …, one a line"
          hint={`${SECRETS_HINT} A server that uses OAuth needs none: you are asked to sign in.`}
          {...field('headers')}
        />
      )}
      {kind && (
        <div className="grid gap-3 sm:grid-cols-2">
          {!edited && <TextField label="Name" placeholder={plan?.names[0]} {...field('name')} />}
          {kind === 'command' && (
            <TextField label="Working folder" placeholder="Where Turnscope was started" {...field('cwd')} />
          )}
        </div>
      )}
      {kind === 'address' && (
        <Fold
          title="A registered OAuth client"
          aside="where clients cannot register themselves"
          open={Boolean(form.clientId)}
        >
          <div className="grid gap-3 sm:grid-cols-2">
            <TextField label="Client id" {...field('clientId')} />
            <TextField label="Client secret" type="password" {...field('clientSecret')} />
          </div>
          <Switch label="Sign in as the client, with no person" {...field('unattended')} />
        </Fold>
      )}
      {plan && (
        <Section title="Connecting will">
          {uses.map(({ name, use }) => (
            <p key={name} className="code-box">
              <span className="text-muted">{name}: </span>
              {use}
            </p>
          ))}
        </Section>
      )}
      {plan?.notes.map((note) => (
        <Notice key={note}>{note}</Notice>
      ))}
      {problem && form.text.trim() && <Notice>{problem}</Notice>}
    </FormDialog>
  )
}
