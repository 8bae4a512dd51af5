"""The checks of `chunav doctor`. None creates or changes anything."""
