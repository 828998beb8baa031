"""llama.cpp, as it runs in the child process."""

from webhand.inference.processor import check_processor

check_processor()  # before any module here loads the library
