- id: scip-fresh-check
  name: SCIP index is fresh
  entry: scip-fresh check
  language: python
  pass_filenames: false
  always_run: true
  require_serial: true

- id: scip-fresh-reindex
  name: Rebuild stale SCIP indexes
  entry: scip-fresh reindex --if-approved
  language: python
  pass_filenames: false
  always_run: true
  require_serial: true
