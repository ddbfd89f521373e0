// Both move work from each start of the relay to its build.
import { parse } from 'yaml';

/** Lets a YAML file be imported as its data. */
export const yamlModules = {
  name: 'yaml-modules',
  transform: {
    filter: { id: /\.yaml$/ },
    handler: (text) => ({ code: `export default ${JSON.stringify(parse(text))};`, map: null }),
  },
};

/** The OpenAPI router passes on the whole of zod, which would bring its messages in every language. */
export const zodInEnglish = {
  name: 'zod-in-english',
  enforce: 'pre',
  load: {
    filter: { id: /\/zod\/v4\/locales\/index\.js$/ },
    handler: () => "export { default as en } from './en.js';",
  },
};
