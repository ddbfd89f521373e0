# Gemini CLI's wording and keys. docs/adapters.md explains each field.
name: gemini

recognise:
  command: '^gemini(\.js)?$'
  title: "^(◇ +Ready|✦ +Working|✋ +Action Required|Gemini - )"
  screen:
    - '\b(Gemini CLI|GEMINI\.md|Gemini API Key|Sign in with Google)\b'
    - '\bType your message or @path'
    - '\bno sandbox\b'
    - '^\s+(Allow execution of|Answer Questions$|Apply this change\?)'
    - '\bNo, suggest changes\b'
  # A fork that draws much the same.
  unless: '^[Qq]wen\b'
title:
  # Its title tells only its state and its folder.
  decoration: "^.*$"
  running: "^✦ +Working"

composer:
  signs: [">", "*"]
  mode_signs: ["!"]
  mode_stays: true
  placeholder: '^Type your (message|shell command)\b'
  paste: '^!?(\[(Pasted Text|Image)[^\]]*\]\s*)+$'
  enter_pause_ms: 100

footer:
  permission_mode: '(?:^|\n) (auto-accept edits|plan|YOLO)\b|(accepting edits|YOLO mode)'
  model: '\b(gemini-[\w.-]+)'

transcript:
  user: "^ ?> "
  agent: "^✦ "
  spinner:
    - '^ ?[\u2800-\u28ff] (.+?)(?: \(esc\b.*| {2,}.*)?$'
    - '\(esc to cancel, \d'
  tool_running: "^ {2}[⊶⊷] "
  notice: '^(ℹ (?!Request cancelled)|⚠ | ?Press Ctrl\+| ?Using:| +\? for shortcuts$)'
  error: "^✕ "
  usage_limit: "[Qq]uota|[Uu]sage limit|exhausted your capacity"

dialog:
  pointers: ["●"]
  settle_ms: 200
  digits_act: true
  pastes: true
  keys: { leave_field: Down }
  title: '^\s+(Usage limit reached|Review your answers|Enter Gemini API Key)'
  hidden: '^\s*\.\.\. (first |last )?\d+ (lines? )?hidden'
  tabs: '^\s*(Answer Questions$|← )'
  needs_text: "^(Enter a custom value$|Type your feedback)"
  then_message: "^No, suggest changes"
  refuses: "^(Don.t trust|Stop$)"
  lasting: '^(Trust|Allow (for|all|tool for)|Yes, automatically)\b'
  # Only a heading that repeats the command is passed over: any other may name a folder.
  preamble: '^\? Shell {2}(?<command>.+?)( {2,}\d+ of \d+)?\n\n(?=\k<command>$)'

# The lines of `gemini -p … -o stream-json`.
events:
  - { when: type=init timestamp session_id model, means: thinking, session: session_id, model: model }
  - { when: type=message timestamp role=assistant delta=true, means: more_words, text: [content] }
  - when: type=tool_use timestamp tool_name tool_id
    means: tool
    tool: tool_name
    text: [parameters.command, parameters.file_path, parameters.pattern, parameters.query]
  - { when: type=tool_result timestamp tool_id status, means: thinking }
  - { when: type=result timestamp status=success stats, means: done }
  - { when: type=result timestamp status=error stats, means: error, text: [error.message] }

# A running command's own terminal.
command_box:
  focused: '\((Shift\+Tab to unfocus|Focused)\)$'
  unfocused:
    - { when: '\([Tt]ab to focus\)$', key: Tab }
    - { when: '\(ctrl\+f to focus\)$', key: C-f }
