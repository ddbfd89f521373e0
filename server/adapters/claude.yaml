# Claude Code's wording and keys. A pattern is a regular expression, or a list of which any may match.
name: claude

# The command is enough. A title or a row of the screen counts only beside a composer or a dialog.
recognise:
  command: '^claude(\.exe)?$'
  title: "^[✳⠂⠐] "
  screen:
    - 'Claude Code v\d'
    - "Welcome to Claude Code"
    - '^ {2}(⏸|⏵⏵) [a-z ]+ on\b'
    - "^ {2}⎿ "
    - '^[✢✳✶✻✽] \p{Lu}\S+(…| for \d)'
    - '\b[Tt]ab to amend\b'
    - '\b[Tt]ell Claude what\b'
    - '\bYes, I trust this folder\b'
    - '\bClaude Code running in\b'
    - "^ {2}Ask( · | {2})"
title:
  decoration: "^[✳⠂⠐] +"
  running: "^[⠂⠐] "

interrupt_keys: [Escape]

composer:
  shape: ruled
  signs: ["❯", ">"]
  # Typed first, these replace the sign and change what Enter does, so they count as a draft.
  mode_signs: ["!", "#"]
  # What stands in for a long paste.
  paste: '^!?(\[(Pasted text|Image)[^\]]*\]\s*)+$'
  stash_key: C-s

# The rows below the composer.
footer:
  running: '\b[Ee]sc to interrupt\b'
  permission_mode: '(?:⏸|⏵⏵) ([a-z ]+?)(?: mode)? on\b'

# The rows above the composer. `user`, `agent` and `result` match the sign that starts an entry.
transcript:
  user: '^[❯>]\s'
  agent: '^[●⏺]\s'
  result: '^ {2}⎿\s+'
  # The first group that matches says what it is doing.
  spinner:
    - "^[·✢✳✶✻✽*∗] ([^…]+…)"
    - '^[·✢✳✶✻✽*∗] (.*\b[Rr]etrying) in\b'
  tool_running:
    - '^\s*⎿\s+(Running|Waiting)…'
    - '\bctrl\+b\b.* to run in'
  turn_end: '^[✢✳✶✻✽*] \S+ for \d'
  # Tried on the last entry and its last result, without their signs.
  error:
    - '^API Error\b'
    - "^(Invalid API key|Credit balance (is )?too low|Prompt is too long|Request timed out|Not logged in)"
    - "^(Please run /login|OAuth token (has )?(expired|revoked))"
    - '^(Claude (AI )?usage|\S+( weekly)?) limit reached\b'
    - "^You.ve (hit|reached) your .{0,30}limit"
    - "^(You.re|Your org(anization)? is) out of (extra )?usage"
  usage_limit:
    - '^(Claude (AI )?usage|\S+( weekly)?) limit reached\b'
    - "^You.ve (hit|reached) your .{0,30}limit"
    - "^(You.re|Your org(anization)? is) out of (extra )?usage"
  model:
    - '^[ ▐▛█▜▌▝▀▘]+ ((?:Opus|Sonnet|Haiku|Fable) [\d.]+)'
    - '^ {2}⎿\s+(?:Set model to|Kept model as) (\w+ [\d.]+)'

dialog:
  pointers: ["❯", ">"]
  # A new dialog drops keys for its first 100 to 200 ms.
  settle_ms: 300
  # A digit answers at once, so an Enter after it would reach the next dialog.
  digits_act: true
  pastes: true
  keys: { note: Tab, leave_field: Down }
  # Shown under a dialog while the composer still has the keys.
  behind_composer: '^\s*(Send or clear your message|You can answer in a moment)'
  # Part of the command, the diff or the options is out of sight.
  hidden:
    - '^\s*(([↑↓…+] ?)+\d+ (more|lines)\b|…$)'
    - '\(value cannot be shown\b'
  # The header of the agent's own questions, whose ticks change as they are answered.
  tabs: '^\s*(Ask( ·| {2})|←\s|[☐☒] )'
  # The key opens a note on these options. The hint shows while the cursor is on one of them.
  note:
    hint: '\b[Tt]ab to (amend|add)\b'
    options: "^(Yes|No)$"
  # Options that are text fields.
  needs_text:
    - '^Type something( else)?\.?$'
    - "^Tell Claude what to change$"
    - '^Type here to tell Claude\b'
  then_message: "^No, and tell Claude what"
  refuses:
    - '^(Type here to t|T)ell Claude what to\b'
  lasting:
    - "^Yes,? (and switch to|(and )?(use auto|auto-accept|allow|bypass|clear context))"
    - '^Yes, I (trust|accept)\b'
  # The heading and the model's description, which a rule passes over. Where that follows the command, it counts.
  preamble: '^Bash command(\n.+)?\n\n'

# The lines of `claude -p --output-format stream-json --verbose`. The first that fits counts.
events:
  - { when: type=system subtype=init session_id, means: thinking, session: session_id, model: model }
  - when: type=assistant session_id message.content.last.type=tool_use
    means: tool
    session: session_id
    tool: message.content.last.name
    text:
      - message.content.last.input.command
      - message.content.last.input.file_path
      - message.content.last.input.url
      - message.content.last.input.pattern
      - message.content.last.input.description
  - when: type=assistant session_id message.content.last.type=text
    means: words
    session: session_id
    text: [message.content.last.text]
  - { when: type=assistant session_id message, means: thinking, session: session_id }
  - { when: type=user session_id message, means: thinking, session: session_id }
  - {
      when: type=result session_id is_error=true,
      means: error,
      session: session_id,
      text: [result, errors.0, subtype],
    }
  - { when: type=result session_id subtype=success, means: done, session: session_id, text: [result] }
  - { when: type=result session_id subtype, means: error, session: session_id, text: [errors.0, subtype] }
