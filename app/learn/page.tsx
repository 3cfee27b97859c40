export { LearnPage as default } from '@/components/pages/learn/learn-page'

export const metadata = { title: 'Learn' }
