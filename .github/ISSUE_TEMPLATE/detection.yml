name: Missed or wrong detection
description: An agent was not noticed or was misnamed, or a person was taken for an agent
body:
  - type: dropdown
    id: kind
    attributes:
      label: What went wrong
      options:
        - A person was taken for an agent
        - An agent was not noticed
        - The wrong agent or session was named
    validations:
      required: true
  - type: input
    id: caller
    attributes:
      label: Who really ran the command
      description: The agent and its version, or your terminal or editor. Add the operating system.
    validations:
      required: true
  - type: textarea
    id: explain
    attributes:
      label: The output of `is-ai-agent explain`
      description: >-
        Run `npx is-ai-agent explain` in the same way as the command that went wrong. It shows only
        variables that detection reads, and hides every value that is not known to be harmless.
      render: text
    validations:
      required: true
