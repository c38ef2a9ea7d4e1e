"""What a user can do next. Each front words these for its own user, as a command or a button."""

from typing import Literal

Step = Literal[
    "reindex",
    "stamp",
    "stamp_commit",
    "stamp_anyway",
    "forget",
    "trust",
    "edit_config",
    "run_tool",
]
