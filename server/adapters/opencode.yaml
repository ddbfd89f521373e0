# OpenCode's wording and keys. docs/adapters.md explains each field.
name: opencode

recognise:
  command: '^\.?opencode(\.exe)?$'
  title: '^(OC \| |OpenCode$)'
  screen:
    - '^ +▣ +\S+ · '
    - "^ +╹▀{8}"
    - "^ +△ (Permission required|Always allow|Reject permission)"
    - '\bType your own answer$'
title:
  decoration: '^(OC \| |OpenCode$)'

interrupt_keys: [Escape, Escape]

composer:
  shape: barred
  placeholder: '^Ask anything(…|\.\.\.) "'
  paste: '^(\[(Pasted|Image)[^\]]*\]\s*)+$'

footer:
  running:
    - '\[(retrying) '
    - "[⬝■]{3}|⬝"
    - '\besc (again to )?interrupt'
  permission_mode: '^ +(\w+) (?:·| \S)'
  model: '^ +\w+ (?:· | )(\S.*?)(?: {2}|\n|$)'

transcript:
  user_tag: "^ *QUEUED$"
  tool_running: '^ +[\u2800-\u28ff~] '
  turn_end: "^ +▣ "
  notice: '^ +● Tip\b'
  usage_limit: "[Uu]sage limit|[Qq]uota|usage exceeded"

dialog:
  settle_ms: 200
  digits_act: true
  fields: opened
  pastes: true
  keys: { leave_field: Enter, submit: Tab }
  title: "^ +(△ (Permission required|Always allow)|Tell OpenCode what|Review$)"
  # A permission grows no taller, and gives no sign of what it cuts off.
  most_rows: 15
  needs_text: "^Type your own answer$"
  then_message: "^Reject$"
  reason_field: "^Tell OpenCode what"
  lasting: "^Confirm$"
  preamble: '^ *# .+\n\n\$ '

# The lines of `opencode run --format json`. It tells of a tool only once that has finished.
events:
  - { when: type=step_start sessionID, means: thinking, session: sessionID }
  - {
      when: type=tool_use sessionID,
      means: tool,
      session: sessionID,
      tool: part.tool,
      text: [part.state.title],
    }
  - { when: type=text sessionID, means: words, session: sessionID, text: [part.text] }
  - { when: type=step_finish sessionID part.reason=tool-calls, means: thinking, session: sessionID }
  - { when: type=step_finish sessionID, means: done, session: sessionID }
  - { when: type=error sessionID, means: error, session: sessionID, text: [error.data.message, error.name] }
