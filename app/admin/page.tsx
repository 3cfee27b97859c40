export { AdminPage as default } from '@/components/pages/admin/admin-page'

export const metadata = { title: 'Admin' }
