import { useCaller } from '@/components/api/access-store'
import { ListedServersDialog } from '@/components/setup/servers/listed-servers-dialog'
import { ServerDialog } from '@/components/setup/servers/server-dialog'
import { BuiltinsDialog } from '@/components/setup/tools/builtins-dialog'
import { CatalogDialog } from '@/components/setup/tools/catalog-dialog'
import { ExportDialog } from '@/components/setup/tools/export-dialog'
import { ToolDialog } from '@/components/setup/tools/tool-dialog'
import type { ToolsDialog } from '@/components/state/tools-store'

/** The dialogs and the readers behind them load when the first is opened. A dropped file starts one afresh. */
export function OpenDialog({ dialog }: { dialog: ToolsDialog }) {
  const caller = useCaller()
  switch (dialog.kind) {
    case 'server':
      if (caller) return <ListedServersDialog />
      return <ServerDialog key={dialog.text} editing={dialog.name} dropped={dialog.text} />
    case 'catalog':
      return <CatalogDialog key={dialog.text} dropped={dialog.text} />
    case 'tool':
      return <ToolDialog editing={dialog.tool} />
    case 'builtins':
      return <BuiltinsDialog />
    case 'export':
      return <ExportDialog />
  }
}
