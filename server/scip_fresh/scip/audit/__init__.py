"""The audit, which can prove that an index with no stamp is stale.

`fit.fits` applies the rules to one document, and `running.RunningAudit` to a whole index.
"""
