"""Opens the chat page: the same as `postcheck serve`."""

import sys

from assistant.cli import main

if __name__ == "__main__":
    main(["serve", *sys.argv[1:]])
