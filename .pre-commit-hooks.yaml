# One process checks all the files, since each would otherwise read the whole project again.

- id: suspendlint
  name: suspendlint
  description: Finds bugs in Kotlin coroutines and lambdas. Builds suspendlint on first use.
  language: python
  entry: suspendlint check --force-exclude
  files: \.kts?$
  require_serial: true

- id: suspendlint-system
  name: suspendlint
  description: The same, with the suspendlint that is on the PATH.
  language: system
  entry: suspendlint check --force-exclude
  files: \.kts?$
  require_serial: true
