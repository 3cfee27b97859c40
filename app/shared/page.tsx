export { SharedPage as default } from '@/components/pages/shared/shared-page'

export const metadata = { title: 'Shared' }
