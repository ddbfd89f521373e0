import { join } from 'node:path';
import type { ConductorRight } from '@beckon/shared/protocol/conductor';
import { readConfigFile } from '../config/config-file.ts';
import type { Config } from '../config/schema.ts';
import type { Projects } from '../projects/projects.ts';
import { isSameName } from '../projects/projects-file.ts';
import { versionOf } from '../rules/watch-file.ts';

const HEARTBEAT_MINUTES = 15;

type Written = NonNullable<Config['conductor']>;

/** The conductor's part of config.yaml, as the file is at this moment: a right that is taken away goes at once. */
export class ConductorSettings {
  readonly path: string;
  readonly #projects: Pick<Projects, 'list' | 'find'>;
  #version: string | undefined;
  #written: Written = {};
  #fault: string | undefined;

  constructor(home: string, projects: Pick<Projects, 'list' | 'find'>) {
    this.path = join(home, 'config.yaml');
    this.#projects = projects;
  }

  get agent(): string {
    return this.#current().agent ?? 'claude';
  }

  get model(): string | undefined {
    return this.#current().model;
  }

  get heartbeatMinutes(): number {
    return this.#current().heartbeat_minutes ?? HEARTBEAT_MINUTES;
  }

  rightsIn(project: string | null | undefined): ConductorRight[] {
    const entries = Object.entries(this.#current().may ?? {});
    return [
      ...new Set(entries.flatMap(([name, rights]) => (project && isSameName(name, project) ? rights : []))),
    ];
  }

  /** By project, for every project. */
  rights(): Record<string, ConductorRight[]> {
    return Object.fromEntries(this.#projects.list().map(({ name }) => [name, this.rightsIn(name)]));
  }

  warnings(): string[] {
    const names = Object.keys(this.#current().may ?? {});
    if (this.#fault) return [`It may only read and escalate until this is mended. ${this.#fault}`];
    return names
      .filter((name) => !this.#projects.find(name))
      .map((name) => `conductor.may in config.yaml names ${JSON.stringify(name)}, which is no project.`);
  }

  #current(): Written {
    const version = versionOf(this.path);
    if (version === this.#version) return this.#written;
    this.#version = version;
    try {
      this.#written = readConfigFile(this.path).config.conductor ?? {};
      this.#fault = undefined;
    } catch (error) {
      // The faulty edit may be the one that took a right away.
      this.#written = { ...this.#written, may: {} };
      this.#fault = (error as Error).message;
    }
    return this.#written;
  }
}
