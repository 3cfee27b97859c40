import { Learn } from '@/components/learn/learn'

export const metadata = { title: 'Learn' }

export default function LearnPage() {
  return <Learn />
}
