import { Tabs } from '@/components/ui/tabs'
import { AuditTable } from './audit-table'

export function BottomPane() {
  return <Tabs label="Totals" tabs={[{ name: 'Audit', content: <AuditTable /> }]} />
}
