import { Learn } from '@/components/pages/learn/learn-page'

export const metadata = { title: 'Learn' }

export default function LearnPage() {
  return <Learn />
}
