- id: chapterverse-check
  name: check citations
  description: Check that each cited file, line, quote, figure and identifier is really there.
  entry: chapterverse check --model none --allow-uncited
  language: python
  types: [markdown]
  require_serial: true
