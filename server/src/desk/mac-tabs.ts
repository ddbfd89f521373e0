import { runProgram } from './programs.ts';

// A script that names an application compiles only where that is installed, so each has its own.

const ITERM = `on run argv
  if application id "com.googlecode.iterm2" is not running then return "absent"
  tell application id "com.googlecode.iterm2"
    repeat with aWindow in windows
      repeat with aTab in tabs of aWindow
        repeat with aSession in sessions of aTab
          if tty of aSession is (item 1 of argv) then
            select aSession
            select aTab
            select aWindow
            activate
            return "focused"
          end if
        end repeat
      end repeat
    end repeat
  end tell
  return "absent"
end run`;

const TERMINAL = `on run argv
  if application id "com.apple.Terminal" is not running then return "absent"
  tell application id "com.apple.Terminal"
    repeat with aWindow in windows
      repeat with aTab in tabs of aWindow
        if tty of aTab is (item 1 of argv) then
          set selected of aTab to true
          set miniaturized of aWindow to false
          set index of aWindow to 1
          activate
          return "focused"
        end if
      end repeat
    end repeat
  end tell
  return "absent"
end run`;

const APPLICATIONS = [
  { program: 'iTerm.app', name: 'iTerm2', script: ITERM },
  { program: 'Apple_Terminal', name: 'Terminal', script: TERMINAL },
];

export interface Focusing {
  /** The application that came forward. */
  readonly name?: string;
  readonly complaint?: string;
}

/** Focuses the tab that has this device. `program` is its TERM_PROGRAM; without one, each application is asked. */
export async function focusTab(
  tty: string,
  program: string | undefined,
  env: NodeJS.ProcessEnv,
): Promise<Focusing> {
  // Anything else could be read as an option.
  if (!tty.startsWith('/dev/')) return {};
  for (const { name, script, ...application } of APPLICATIONS) {
    if (program !== undefined && program !== application.program) continue;
    const { output, complaint } = await runProgram('osascript', ['-e', script, tty], env);
    if (output.trim() === 'focused') return { name };
    if (program !== undefined) return { complaint };
  }
  return {};
}
