// Netlify's own matcher, by lines of JSON: {rules} loads a file, and {url} gives that URL's match.
// Run it in the folder where the two packages are installed.
import { createRequire } from 'node:module'
import querystring from 'node:querystring'
import { createInterface } from 'node:readline'
import { pathToFileURL } from 'node:url'

const { resolve } = createRequire(`${process.cwd()}/`)
const { createMatcher } = await import(pathToFileURL(resolve('@netlify/redirect-matcher')))
const { parseAllRedirects } = await import(pathToFileURL(resolve('@netlify/redirect-parser')))

let matcher
for await (const line of createInterface({ input: process.stdin })) {
  const { rules, url } = JSON.parse(line)
  if (rules) {
    const { redirects, errors } = await parseAllRedirects({ redirectsFiles: [rules], minimal: false })
    matcher?.close()
    // The matcher reads a rule's query under the name that Netlify's command gives it.
    matcher = await createMatcher(redirects.map((rule) => ({ ...rule, params: rule.query })))
    console.log(JSON.stringify([...errors, ...matcher.parseErrors].map((error) => error.message)))
  } else {
    const { protocol, hostname: host, pathname, search } = new URL(url)
    const request = { scheme: protocol.slice(0, -1), host, path: querystring.unescape(pathname) }
    console.log(JSON.stringify(matcher.match({ ...request, query: search.slice(1) })))
  }
}
