#!/usr/bin/env python3
from taxonomy_app.__main__ import main

if __name__ == "__main__":
    main()
