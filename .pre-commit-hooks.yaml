# A finding may be in another file than the one that changed, so the whole repository is checked.
- id: faultsmith-check
  name: faultsmith check
  description: Find mistakes in ACTS models, seeded faults and state machines
  entry: faultsmith check --format short
  language: rust
  pass_filenames: false
  always_run: true

- id: faultsmith-fmt
  name: faultsmith fmt
  description: Lay out ACTS models and KISS2 files
  entry: faultsmith fmt
  language: rust
  files: (?i)\.(acts|kiss2?)$
