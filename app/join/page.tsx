export { JoinPage as default } from '@/components/pages/join/join-page'

export const metadata = { title: 'Join' }
