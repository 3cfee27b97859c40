import { BuiltinsDialog } from './builtins-dialog'
import { CatalogDialog } from './catalog-dialog'
import { ExportDialog } from './export-dialog'
import { ServerDialog } from './server-dialog'
import { ToolDialog } from './tool-dialog'
import type { ToolsDialog } from './tools-store'

/** The dialogs and the readers behind them load when the first is opened. A dropped file starts one afresh. */
export default function OpenDialog({ dialog }: { dialog: ToolsDialog }) {
  switch (dialog.kind) {
    case 'server':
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
