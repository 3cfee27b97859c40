export { ClassPage as default } from '@/components/pages/class/class-page'

export const metadata = { title: 'Class' }
