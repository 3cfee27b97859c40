import { Playground } from '@/components/workbench/playground'

export default function PlaygroundPage() {
  return <Playground />
}
