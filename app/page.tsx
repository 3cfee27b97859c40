export { PlaygroundPage as default } from '@/components/pages/playground/playground-page'
