import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { strToU8, zipSync } from 'fflate';
import { build } from 'vite';
import { fromRoot, manifest } from './project.js';
import { filesIn } from './publish.js';

const CONTENT_TYPES = {
  cjs: 'application/javascript',
  json: 'application/json',
  md: 'text/markdown',
  png: 'image/png',
  txt: 'text/plain',
  vsixmanifest: 'text/xml',
};

/** Writes beckon.vsix: a zip of the bundled editor bridge, and the two files that describe it. */
export async function packEditorBridge(outDir) {
  const folder = join(outDir, 'extension');
  mkdirSync(folder);
  await build(bridgeBundle(folder));
  const own = {
    ...JSON.parse(readFileSync(fromRoot('extension/editor/package.json'), 'utf8')),
    version: manifest.version,
  };
  writeFileSync(join(folder, 'package.json'), JSON.stringify(own, null, 2));
  copyFileSync(fromRoot('LICENSE'), join(folder, 'LICENSE.txt'));
  copyFileSync(fromRoot('extension/editor/README.md'), join(folder, 'README.md'));
  copyFileSync(fromRoot('extension/assets/icon.png'), join(folder, 'icon.png'));

  const files = filesIn(folder).map((name) => [`extension/${name}`, readFileSync(join(folder, name))]);
  const described = {
    'extension.vsixmanifest': strToU8(packageManifest(own)),
    '[Content_Types].xml': strToU8(contentTypes()),
  };
  writeFileSync(join(outDir, 'beckon.vsix'), zipSync({ ...described, ...Object.fromEntries(files) }));
  rmSync(folder, { recursive: true });
}

function bridgeBundle(outDir) {
  return {
    configFile: false,
    root: fromRoot('extension/editor'),
    logLevel: 'warn',
    ssr: { noExternal: true },
    build: {
      ssr: fromRoot('extension/editor/src/extension.ts'),
      target: 'node20',
      outDir,
      emptyOutDir: true,
      license: { fileName: 'licenses.md' },
      rolldownOptions: { external: ['vscode'], output: { format: 'cjs', entryFileNames: 'extension.cjs' } },
    },
  };
}

function packageManifest({ name, version, publisher, displayName, description, engines, extensionKind }) {
  return `<?xml version="1.0" encoding="utf-8"?>
<PackageManifest Version="2.0.0" xmlns="http://schemas.microsoft.com/developer/vsx-schema/2011">
  <Metadata>
    <Identity Language="en-US" Id="${name}" Version="${version}" Publisher="${publisher}" />
    <DisplayName>${displayName}</DisplayName>
    <Description xml:space="preserve">${description}</Description>
    <Properties>
      <Property Id="Microsoft.VisualStudio.Code.Engine" Value="${engines.vscode}" />
      <Property Id="Microsoft.VisualStudio.Code.ExtensionKind" Value="${extensionKind.join()}" />
    </Properties>
    <License>extension/LICENSE.txt</License>
    <Icon>extension/icon.png</Icon>
  </Metadata>
  <Installation><InstallationTarget Id="Microsoft.VisualStudio.Code" /></Installation>
  <Dependencies />
  <Assets>
    <Asset Type="Microsoft.VisualStudio.Code.Manifest" Path="extension/package.json" Addressable="true" />
    <Asset Type="Microsoft.VisualStudio.Services.Content.Details" Path="extension/README.md" Addressable="true" />
  </Assets>
</PackageManifest>
`;
}

function contentTypes() {
  const types = Object.entries(CONTENT_TYPES).map(
    ([ending, type]) => `<Default Extension=".${ending}" ContentType="${type}" />`,
  );
  return `<?xml version="1.0" encoding="utf-8"?>
<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">${types.join('')}</Types>
`;
}
