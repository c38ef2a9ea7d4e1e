"""What runs inside Node, beside an indexer.

A language's adapter drives the indexer's own code, and `protocol.d.ts` says what an adapter must
do. `harness.js` runs one, either once or warm, and `launch.py` plans that process. `trace.js`
records what the process reads.
"""
