# Codex CLI's wording and keys. docs/adapters.md explains each field.
name: codex

recognise:
  command: '^codex(\.js|-[\w-]+)?$'
  title: '^\[ [!.] \] Action Required\b'
  screen:
    - ">_ (OpenAI Codex|You are using OpenAI Codex)"
    - '\bWelcome to Codex\b'
    - '^› Ask Codex\b'
    - '\b(tell Codex what|Codex can read)\b'
    - '^ {2}Would you like to (run the|make the)\b'
    - '^ {2}(Select Model and Effort|Implement this plan\?|Update Model Permissions|Hooks need review|Folder access)$'
    - '^ {2}Question \d+/\d+'
    - '^ {2}(gpt|GPT|o\d|codex)[\w.-]* \w+( \w+)? ·'
    - '^ {2}\d+% context left\b'
    - '^[•◦] \S.* \(\d+[ms].* • esc to'
    - "^ {2}Press enter to confirm or esc to (cancel|go)"
    - "^ ?⏎ send "
    - '^■ Conversation interrupted\b'
    - "^• Queued follow-up"
title:
  # What is left is the thread's name.
  decoration: '^[\u2800-\u28ff] |^\[ . \] Action Required \| |(^| \| )[^|]*$'
  running: '^[\u2800-\u28ff] '

composer:
  signs: ["›", "▌"]
  mode_signs: ["!"]
  paste: '^!?(\[(Pasted Content|Image)[^\]]*\]\s*)+$'

footer:
  running: '\besc to interrupt\b'
  permission_mode: '\b(Plan) mode\b'
  model: '(?:^|\n) {2}((?:gpt|GPT|o\d|codex)[\w.-]*) '

transcript:
  user: "^› "
  agent: "^[•?>] "
  spinner:
    - '^[•◦] (.+?) \((?:\d+[hms] ?)+(?:•|…|$)'
    - '^ {1,2}(\S.*?) \(\d+s • Esc to interrupt\)$'
  tool_running: '^\s*[▸•◦] Running '
  turn_end: "^( {2}|[▸─] )Worked for "
  notice: '^(⚠|• (Queued follow-up|Messages to be submitted)| {2}(└ )?Tip: | +\d+ background terminal)'
  error: "^■ (?!Conversation interrupted)"
  usage_limit: "usage limit|Quota exceeded"
  may_wait:
    - { when: 'shift ?\+ ?← to answer', label: Open the question, key: S-Left }

dialog:
  pointers: ["›", ">"]
  edge: gap
  settle_ms: 200
  digits_act: true
  # The options that trust something take their digit only as a move of the cursor.
  no_digits: '^(Trust|Yes, (continue|allow Codex))\b'
  fields: opened
  pastes: true
  keys: { note: Tab }
  title: '^ {2}(Would you like to (run|make|grant)|Implement this plan\?|Choose how you want)'
  about_above: '^ {2}(Would you like to make|Implement this plan\?)'
  hidden: '^\s*(\[… \d+ lines\]|… \+\d+ lines)'
  tabs: '^ {2}Question \d+/\d+'
  note: { hint: '\btab to add notes\b', options: "." }
  needs_text: "^Other$"
  then_message: "^No, and tell Codex what"
  lasting: '^(Trust|Full Access|Yes, (and (allow|don)|allow Codex))\b'
  preamble: '^(Environment: local\n\n)?(Reason: .+(\n(?!\$ |[\w ]+: ).+){0,3}\n\n)?\$ '

# The lines of `codex exec --json`.
events:
  - { when: type=thread.started thread_id, means: thinking, session: thread_id }
  - { when: type=turn.started, means: thinking }
  - { when: type=item.started item.type=command_execution, means: tool, text: [item.command] }
  - { when: type=item.started item.type=mcp_tool_call, means: tool, tool: item.server, text: [item.tool] }
  - { when: type=item.started item.type=web_search, means: tool, text: [item.query, item.type] }
  - { when: type=item.started item.type=file_change, means: tool, text: [item.changes.0.path] }
  - { when: type=item.completed item.type=agent_message, means: words, text: [item.text] }
  - { when: type=item.completed item.id item.type, means: thinking }
  - { when: type=turn.completed usage, means: done }
  - { when: type=turn.failed error, means: error, text: [error.message] }
